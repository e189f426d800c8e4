"""Ask the record about a message or a claim."""

from datetime import date

from curator.api.audit import Folder, Paths, open_workspace
from curator.evidence.index import Index
from curator.evidence.passage import Citation
from curator.prompt import calibration
from curator.prompt import recall as recalling
from curator.prompt.novelty import earlier_records
from curator.prompt.threshold import Calibration
from curator.prompt.unaided import loaded_text
from curator.scanning.scan import with_index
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
