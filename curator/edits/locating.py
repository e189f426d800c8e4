"""Find again, in the file as it is now, what a scan saw."""

from curator.edits.editable_file import EditableFile
from curator.edits.request import RefusedError
from curator.text.plain import split_lines
from curator.workspace.entry import Document, Entry

_CHANGED = "the entry has changed or gone since the scan"


def find_entry(document: Document, seen: Entry, is_unique: bool) -> Entry:
    """Where one text stood twice, only its headings and parents tell which is meant."""
    same = [entry for entry in document.entries + document.headings if entry.text == seen.text]
    in_place = [entry for entry in same if entry.context == seen.context]
    if not in_place and not (is_unique and len(same) == 1):
        raise RefusedError(_CHANGED)
    return min(
        in_place or same,
        key=lambda entry: (entry.occurrence != seen.occurrence, abs(entry.first - seen.first)),
    )


def find_lines(editable: EditableFile, masked: str, near: int) -> list[tuple[int, int]]:
    """Each place of these lines, nearest first."""
    wanted, lines = split_lines(masked), editable.document.lines
    starts = [
        at for at, line in enumerate(lines) if line == wanted[0] and lines[at : at + len(wanted)] == wanted
    ]
    if not starts:
        raise RefusedError(_CHANGED)
    return [(at + 1, at + len(wanted)) for at in sorted(starts, key=lambda at: abs(at + 1 - near))]
