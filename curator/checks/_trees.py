"""The paths of a folder tree that is drawn with lines, or only by indenting."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ROW = re.compile(r"([ \t│|\xa0]{0,80})((?:[├└][─-]{0,3} ?|[|`+][─-]{1,3} )?)([^\s#│|`]\S{0,200})(.*)")
_FOLDER_LIST = re.compile(r"\s+(?:#|//|←|—)?\s*(?:[\w.-]+/,\s*)+[\w.-]+/\s*")
_NAME = re.compile(r"[\w.-]+/")


class Leaf(NamedTuple):
    text: str
    start: int
    path: str
    """With the folders above it."""
    top: str
    """The tree's first line, which may stand for the root whatever it is called."""


def tree_leaves(text: str) -> Iterator[Leaf]:
    above: list[tuple[int, str]] = []
    rows, offset = [], 0
    for line in text.split("\n"):
        if row := _ROW.match(line):
            rows.append((offset, row))
        offset += len(line) + 1
    top = ""
    for at, (offset, row) in enumerate(rows):
        name, is_drawn = row[3], bool(row[2])
        depth = len(row[1]) + is_drawn
        above = [outer for outer in above if outer[0] < depth]
        heads_drawing = at + 1 < len(rows) and bool(rows[at + 1][1][2])
        if not above:
            top = name.rstrip("/") if heads_drawing and not is_drawn else ""
        path = "/".join([*(outer for _, outer in above), name])
        if is_drawn or above:
            yield Leaf(name, offset + row.start(3), path, top)
        if is_drawn or name.endswith("/") or (heads_drawing and not row[4].strip()):
            above.append((depth, name.rstrip("/")))
        if name.endswith("/") and _FOLDER_LIST.fullmatch(row[4]):
            for inner in _NAME.finditer(row.string, row.start(4)):
                yield Leaf(inner[0], offset + inner.start(), path + inner[0], top)
