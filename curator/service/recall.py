"""Ask the record about a message or a claim."""

from datetime import date

from curator.checks.scan.scanner import with_index
from curator.context.novelty import earlier_records
from curator.context.prompt.host_view import loaded_text
from curator.context.recall import calibration
from curator.context.recall import notes as recalling
from curator.context.recall.threshold import Calibration
from curator.retrieval.index import Index
from curator.retrieval.passage import Citation
from curator.service.scan import Folder, Paths, open_workspace
from curator.text.credentials import mask
from curator.workspace.loading import load_document


def recall(
    message: str, workspace: Folder = None, *, audience: str = "private", transcripts: Paths = ()
) -> list[Citation]:
    """At most three notes that bear on the message and that the prompt lacks. Usually none."""
    found = open_workspace(workspace, transcripts)
    if audience != "private":
        return []

    def ask(index: Index) -> list[Citation]:
        threshold = calibration.current_calibration(index, found.cache_dir).threshold
        return recalling.recall(index, message, threshold, lambda: loaded_text(found))

    return with_index(found, date.today(), ask)


def novelty(
    text: str, workspace: Folder = None, *, memory_only: bool = False, transcripts: Paths = ()
) -> list[Citation]:
    """The earlier records of a claim; none when it is new.

    With `memory_only` the diaries do not count, as when a fact is being promoted from them.
    """
    found = open_workspace(workspace, transcripts)

    def ask(index: Index) -> list[Citation]:
        known = index.known_credentials
        entries = [entry for file in found.static for entry in load_document(file, known).entries]
        return earlier_records(mask(text, known), entries, None if memory_only else index, index)

    return with_index(found, date.today(), ask)


def calibrate(workspace: Folder = None, *, transcripts: Paths = ()) -> Calibration:
    found = open_workspace(workspace, transcripts)
    return with_index(found, date.today(), lambda index: calibration.calibrate(index, found.cache_dir))
