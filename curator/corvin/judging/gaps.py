"""What a proposed addition to the memory must meet, both when it is made and for as long as it waits."""

from collections.abc import Iterable
from pathlib import Path

from curator.corvin.restating import Held
from curator.retrieval.index import Index
from curator.retrieval.passage import Passage
from curator.text.plain import plain
from curator.workspace import Workspace, WorkspaceFile
from curator.workspace.entry import Entry
from curator.workspace.exposure import git_would_publish, why_more_public
from curator.workspace.journal.gaps import Gap
from curator.workspace.loading import load_document


def held_or_retired(workspace: Workspace, entries: Iterable[Entry], index: Index) -> Held:
    """These entries, and those of the archives."""
    archives = (load_document(file, index.known_credentials) for file in workspace.archives)
    return Held([*entries, *(entry for archive in archives for entry in archive.entries)], index)


def is_new(gap: Gap, held: Held) -> bool:
    """Another entry can hold the detail that a thin one lacks, without repeating the thin one."""
    return not held.says_all_of(gap.text) and not (gap.check == "thin" and held.says_all_of(gap.quote))


def would_expose(workspace: Workspace, note: Passage, target: WorkspaceFile) -> bool:
    if note.session:
        # A host makes its private memory out of conversations, whatever the permissions on their files.
        return not target.private or git_would_publish(
            workspace.root / Path(note.file).expanduser(), target.path
        )
    source = workspace.file(note.file)
    return not source or source.private > target.private or bool(why_more_public(source.path, target.path))


def as_entry(file: str, text: str, line: int = 0, headings: tuple[str, ...] = ()) -> Entry:
    return Entry(file, line, line, "paragraph", text, plain(text), headings, end=line)
