"""Reparse an edited file, and see that only what was meant to change did."""

from curator.edits.editable_file import EditableFile, Splice
from curator.edits.request import RefusedError
from curator.workspace.entry import Document, Entry


def first_sound(editable: EditableFile, splices: list[Splice]) -> EditableFile:
    """The result of the first splice that leaves every other entry reading as it did."""
    for splice in splices:
        edited = editable.spliced(splice)
        new_last = splice.first + len(splice.lines) - 1
        before = _outside(editable.document, splice.first, splice.last)
        is_whole = len(edited.document.problems) <= len(editable.document.problems)
        if is_whole and before == _outside(edited.document, splice.first, new_last):
            _require_room(editable, edited)
            return edited
    raise RefusedError("it would change how the lines around it read")


def _outside(document: Document, first: int, last: int) -> list[tuple[str, str, int]]:
    entries = sorted(document.entries + document.headings, key=lambda entry: entry.first)
    return [_shape(entry) for entry in entries if not (first <= entry.first and entry.last <= last)]


def _shape(entry: Entry) -> tuple[str, str, int]:
    # Whether a bold line counts as a heading depends on what follows it, and it renders the same either way.
    is_prose = entry.form in ("field", "paragraph") or entry.text.lstrip().startswith("**")
    return entry.text, "prose" if is_prose else entry.form, len(entry.parents)


def _require_room(editable: EditableFile, edited: EditableFile) -> None:
    """Hermes stops changing a file that is over its limit."""
    limit = editable.file.limit
    if (
        limit
        and editable.file.syntax == "records"
        and limit.size(edited.text) > max(limit.chars, limit.size(editable.text))
    ):
        raise RefusedError(
            f"it would take {editable.file.name} past its host's limit of {limit.chars:,} characters"
        )
