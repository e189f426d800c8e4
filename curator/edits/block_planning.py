"""From a fix of several parts to the new bytes of each file that it touches. Nothing here writes."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from curator.corvin.blocks import block_of, end_under, items_of
from curator.corvin.finding import Part
from curator.edits import destinations
from curator.edits.editable_file import EditableFile, Splice
from curator.edits.locating import find_entry
from curator.edits.removing import footer_end, leaving_lines
from curator.edits.reparsing import first_sound
from curator.edits.request import FileChange, Reader, RefusedError, Request
from curator.text.credentials import MASK
from curator.text.plain import split_lines
from curator.workspace import Workspace
from curator.workspace.entry import Document, Entry
from curator.workspace.extents import TABLE_HEAD_LINES, table_head
from curator.workspace.journal.overlays import places_of

_CHANGED = "the block has changed or gone since the scan"


def plan_block(
    workspace: Workspace, editable: EditableFile, request: Request, today: date, read: Reader
) -> tuple[list[FileChange], EditableFile]:
    """The archive's or topic file's change, and the edited file."""
    parts = [part for part in located(editable.document, request) if part.old != part.new]
    edited = editable
    for part in sorted(parts, key=lambda part: (part.first, part.last), reverse=True):
        edited = _with_part(edited, part, _new_lines(editable, part, parts), parts)
    target, said = request.fix.target, {_bare(line) for part in parts for line in split_lines(part.new)}
    leaving = [
        part
        for part in parts
        if part.old and not said.issuperset(filter(None, map(_bare, split_lines(part.old))))
    ]
    if not leaving:
        return [], edited
    lines = [
        line for part in sorted(leaving, key=lambda part: part.first) for line in ("", *_copy(editable, part))
    ][1:]
    top = request.entry
    if top.form == "heading" and split_lines(top.text)[0] not in lines:
        # The heading stays for a rule or a pinned entry, and the lines that leave still need their subject.
        top = replace(top, form="item", headings=(*top.headings, top.body))
    if target:
        title = "" if top.form == "heading" else " › ".join(top.headings)
        return [destinations.topic_file(workspace, editable.file, target, title, lines, read)], edited
    return [destinations.archived(workspace, editable.file, top, lines, (today, request), read)], edited


def located(document: Document, request: Request) -> Iterator[Part]:
    """The parts, with the line numbers that they have now."""
    text, taken = "\n".join(document.lines), set[int]()
    for part in request.fix.parts:
        if part.under:
            end = end_under(block_of(document, find_entry(document, part.under, is_unique=False)), part.new)
            yield part._replace(first=end + 1, last=end)
            continue
        size = part.last - part.first
        starts = [
            start + 1
            for start in places_of(part.old, text)
            if start + 1 not in taken and _stands_as_seen(document, start + 1, part, request.seen)
        ]
        if not starts:
            raise RefusedError(_CHANGED)
        first = min(starts, key=lambda start: abs(start - part.first))
        taken.update(range(first, first + size + 1))
        yield part._replace(first=first, last=first + size)


def _stands_as_seen(document: Document, first: int, part: Part, seen: Document | None) -> bool:
    """Its lines are the same entries under the same headings, and a section has gained nothing."""
    if seen is None:
        return True

    def shape(document: Document, first: int) -> list[object]:
        last = first + part.last - part.first
        inside = _inside(document, first, last)
        overhang = [block_of(document, item).last > last for item in inside]
        return [*((item.text, item.headings) for item in inside), *overhang]

    return shape(document, first) == shape(seen, part.first)


def _inside(document: Document, first: int, last: int) -> list[Entry]:
    return [item for item in items_of(document) if first <= item.first <= last]


def _with_part(editable: EditableFile, part: Part, lines: tuple[str, ...], parts: list[Part]) -> EditableFile:
    document, first, last = editable.document, part.first, part.last
    inside = _inside(document, first, last)
    if lines:
        paddings = [lines, ("", *lines), (*lines, ""), ("", *lines, "")]
        if part.under and not (lines[0].startswith(("- ", "* ")) and document.lines[last - 1].strip()):
            paddings = paddings[1::2]
        splices = [Splice(first, last, padded) for padded in paddings]
    else:
        if inside:
            # Taken as one entry, so that a table head or heading that it leaves empty goes too.
            wide = leaving_lines(document, replace(inside[0], first=first, last=last, end=last))
            others = (other for other in parts if other.first < first)
            if all(other.last < wide[0] and not _joins(other, wide[0]) for other in others):
                first, last = wide
        splices = [Splice(first, last), Splice(first, last, ("",))]
    edited = first_sound(editable, splices)
    is_renamed = bool(lines and inside and inside[0].form == "heading")
    end = last if lines else max(last, footer_end(document, part.last))
    below = [item.headings for item in items_of(document) if item.first > end and item.form != "heading"]
    now = [item.headings for item in edited.document.entries]
    if below and not is_renamed and below != now[-len(below) :]:
        raise RefusedError("entries below it would come to stand under another heading")
    return edited


def _joins(part: Part, line: int) -> bool:
    return part.under is not None and part.first > line


def _new_lines(editable: EditableFile, part: Part, parts: list[Part]) -> tuple[str, ...]:
    """With the credentials back where the new text shows them masked."""
    if not part.new:
        return ()
    raw: dict[str, set[str]] = {}
    for each in parts:
        editable.require_clean(each.first, each.last)
        for at in range(each.first - 1, each.last):
            raw.setdefault(editable.document.lines[at].strip(), set()).add(editable.lines[at].strip())
    lines = split_lines(part.new)
    if all(len(raw.get(line.strip(), ())) == 1 for line in lines if MASK in line):
        return tuple(
            line.replace(line.strip(), min(raw[line.strip()])) if MASK in line else line for line in lines
        )
    if MASK not in part.old:
        raise RefusedError(f"it is unclear which credential each {MASK} of the new text stands for")
    return tuple(split_lines(editable.unmasked(part.first, part.last, part.new)))


def _copy(editable: EditableFile, part: Part) -> list[str]:
    lines, inside = editable.to_copy(part.first, part.last), _inside(editable.document, part.first, part.last)
    if inside and inside[0].form == "row" and (head := table_head(editable.document, inside[0])) < part.first:
        return editable.to_copy(head, head + TABLE_HEAD_LINES - 1) + lines
    return lines


def _bare(line: str) -> str:
    """A line that only moves may change its indent, or its level as a heading."""
    return line.lstrip("#").strip()
