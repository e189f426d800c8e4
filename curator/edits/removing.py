"""Which lines go when an entry leaves, so that sound Markdown stays."""

import re

from curator.hosts.common.layout import RECORD_DELIMITER
from curator.workspace.entry import Document, Entry
from curator.workspace.extents import TABLE_HEAD_LINES, own_lines, table_head

_RULE = re.compile(r" {0,3}(?:-{3,}|\*{3,}|_{3,})\s*")
_UNDERLINE = re.compile(r" {0,3}(?:=+|-+)\s*")
_BLANK = re.compile(r"[\s>]*")


def leaving_lines(document: Document, entry: Entry) -> tuple[int, int]:
    """Those, with the table head, headings and blank lines that would be left with nothing to stand for."""
    lines = document.lines
    if entry.form == "record":
        return _record_lines(lines, entry)
    first, last = own_lines(document, entry)
    if entry.form == "row":
        head = table_head(document, entry)
        if head + TABLE_HEAD_LINES == first and "|" not in "".join(lines[last : last + 1]):
            first = head
    while heading := _emptied_heading(document, first, last):
        first = heading.first
    return _without_gap(lines, first, last)


def footer_end(document: Document, line: int) -> int:
    """The last line of what a rule below this one sets apart from its section; without a rule, `line`."""
    lines, below = document.lines, _filled_below(document.lines, line)
    if below > len(lines) or not _RULE.fullmatch(lines[below - 1]):
        return line
    return next((heading.first - 1 for heading in document.headings if heading.first > line), len(lines))


def _record_lines(lines: list[str], entry: Entry) -> tuple[int, int]:
    delimiters = [number for number, line in enumerate(lines, 1) if line.strip() == RECORD_DELIMITER]
    above = max((number for number in delimiters if number < entry.first), default=0)
    below = min((number for number in delimiters if number > entry.last), default=0)
    return (above + 1, below) if below else (above or 1, entry.last)


def _emptied_heading(document: Document, first: int, last: int) -> Entry | None:
    lines, above = document.lines, _filled_above(document.lines, first)
    places = {heading.first: heading for heading in document.headings}
    is_underline = (
        above > 1 and _UNDERLINE.fullmatch(lines[above - 1]) and not lines[above - 2].startswith("#")
    )
    heading = places.get(above - 1 if is_underline else above)
    if heading is None or (heading is document.headings[0] and not heading.text.startswith(("##", "**"))):
        return None
    below = nearest = _filled_below(lines, last)
    while below <= len(lines) and _RULE.fullmatch(lines[below - 1]):
        below = _filled_below(lines, below)
    following = places.get(below)
    if following:
        return heading if len(following.headings) <= len(heading.headings) else None
    # A rule sets a footer apart from the last section.
    return heading if below > len(lines) or below > nearest else None


def _without_gap(lines: list[str], first: int, last: int) -> tuple[int, int]:
    above, below = _filled_above(lines, first), _filled_below(lines, last)
    # Directly under a line of text, it would be an underline or the end of the front matter.
    is_under_rule = above > 1 and _RULE.fullmatch(lines[above - 1]) and not lines[above - 2].strip()
    if below > len(lines):
        return (_filled_above(lines, above) if is_under_rule else above) + 1, last
    if is_under_rule and _RULE.fullmatch(lines[below - 1]):
        return _without_gap(lines, first, below)
    return (first, below - 1) if above < first - 1 or not above else (first, last)


def _filled_above(lines: list[str], number: int) -> int:
    return next((at for at in range(number - 1, 0, -1) if not _BLANK.fullmatch(lines[at - 1])), 0)


def _filled_below(lines: list[str], number: int) -> int:
    after = range(number + 1, len(lines) + 1)
    return next((at for at in after if not _BLANK.fullmatch(lines[at - 1])), len(lines) + 1)
