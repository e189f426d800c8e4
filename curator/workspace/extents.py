"""The lines that belong with an entry, and those that belong to a host."""

import re

from curator.workspace.document import GENERATED_BLOCK
from curator.workspace.entry import Document, Entry

TABLE_HEAD_LINES = 2
_HOST_MARKER = re.compile(r"\s*<!-- ?(?:openclaw-memory-|observed:).*-->\s*")


def generated_lines(document: Document) -> set[int]:
    """The blocks that a host or we keep up to date."""
    lines, is_inside = set(), False
    for number, line in enumerate(document.lines, 1):
        edge = GENERATED_BLOCK.fullmatch(line.strip())
        if edge or is_inside:
            lines.add(number)
        is_inside = edge[1] == "start" if edge else is_inside
    return lines


def own_lines(document: Document, entry: Entry) -> tuple[int, int]:
    """The entry, what is nested under it, and the host's markers above it."""
    first = entry.first
    while first > 1 and _HOST_MARKER.fullmatch(document.lines[first - 2]):
        first -= 1
    return first, max(entry.end, entry.last)


def table_head(document: Document, row: Entry) -> int:
    rows = {entry.first for entry in document.entries if entry.form == "row"}
    first = row.first
    while first - 1 in rows or (first > 1 and _is_blank_row(document.lines[first - 2])):
        first -= 1
    return first - TABLE_HEAD_LINES


def _is_blank_row(line: str) -> bool:
    return "|" in line and "-" not in line and not any(map(str.isalnum, line))
