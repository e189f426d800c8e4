"""Old versions of a file as lists of items, parsing each section only when it differs."""

import re
from collections.abc import Collection, Iterator
from datetime import date
from typing import NamedTuple

from curator.text.credentials import mask
from curator.text.plain import split_lines
from curator.workspace.document import Syntax, parse_document
from curator.workspace.entry import Entry

_HEADING = re.compile(r"(#{1,6}) ")
_FENCE = re.compile(r"\s{0,40}(?:[-*+] |\d{1,3}\. )?(`{3,20}|~{3,20})([^`]{0,200})$")
_GENERATED_EDGE = re.compile(r"<!--[^>]{0,80}:(start|end) ?-->")


class Item(NamedTuple):
    """What tracing needs of an entry."""

    body: str
    section: str
    parent: str
    is_heading: bool

    @classmethod
    def of(cls, entry: Entry) -> "Item":
        parent = entry.parents[-1] if entry.parents else ""
        return cls(entry.body, "\n".join(entry.headings), parent, entry.form == "heading")


class Version(NamedTuple):
    day: date
    commit: str
    items: list[Item]
    weak: bool = False
    """What is new in it may have been written long before."""


class VersionReader:
    """For the successive versions of one file."""

    def __init__(self, syntax: Syntax, known: Collection[str] = ()) -> None:
        self._syntax, self._known = syntax, known
        self._parsed: dict[tuple[str, str], list[Item]] = {}

    def items(self, text: str) -> list[Item]:
        """Masked; entries first and then headings, as in a document."""
        sections = list(_sections(text)) if self._syntax == "markdown" else [("", text)]
        self._parsed = {key: self._parsed.get(key) or self._parse(*key) for key in sections}
        items = [item for section in sections for item in self._parsed[section]]
        return sorted(items, key=lambda item: item.is_heading)

    def _parse(self, outline: str, text: str) -> list[Item]:
        document = parse_document("", mask(outline + text, self._known), self._syntax)
        return [Item.of(entry) for entry in document.entries + document.headings[outline.count("\n") :]]


def _sections(text: str) -> Iterator[tuple[str, str]]:
    """Each section with the heading lines that enclose it. Nothing that spans lines is ever cut."""
    lines = split_lines(text)
    outline: list[tuple[int, str]] = []
    start, enclosing, fence = 0, "", ""
    in_comment = in_generated = False
    in_front_matter = lines[0].rstrip() == "---"
    for at, line in enumerate(lines):
        if in_front_matter:
            in_front_matter = at == 0 or line.rstrip() not in ("---", "...")
        elif ("```" in line or "~~~" in line) and (mark := _FENCE.match(line)):
            closes = fence and mark[1].startswith(fence) and not mark[2].strip()
            fence = "" if closes else fence or mark[1]
        elif "<!--" in line or "-->" in line:
            in_comment = "-->" not in line
            if edge := _GENERATED_EDGE.search(line):
                in_generated = edge[1] == "start"
        elif (heading := _HEADING.match(line)) and not (fence or in_comment or in_generated):
            yield enclosing, "\n".join(lines[start:at])
            outline = [outer for outer in outline if outer[0] < len(heading[1])]
            start, enclosing = at, "".join(f"{title}\n" for _, title in outline)
            outline.append((len(heading[1]), line))
    yield enclosing, "\n".join(lines[start:])
