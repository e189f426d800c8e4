"""A file as the blocks that stay or go together, and what a scan said of each.

Hooks come through here, so it goes by lines. The entries that a scan found keep their exact bounds.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from curator.hosts.common.layout import RECORD_DELIMITER
from curator.text.wrapping import stands_apart

PINNED, RULE, NEW, SOUND, FAULTY = range(5)

_FILLER = re.compile(r"[\s>]*|\s*(?:-{3,}|\*{3,}|_{3,})\s*")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|$)")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})\s*")
_ITEM = re.compile(r"[\s>]*+(?:[-*+•]|\d{1,9}[.)])\s")
_FENCE = re.compile(r"\s*+(?:[-*+] )?(`{3,}+(?!.*`)|~{3,})")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+")
_LABEL_LEVEL = 7


class Mark(NamedTuple):
    """What is known of an entry. It holds for these lines word for word, and for no others."""

    text: str
    tier: int = NEW
    weight: float = 0.0
    """Within a tier, the heaviest goes first."""
    why: str = "written since the last scan"
    correction: str = ""
    finding: str = ""
    """The ids of the findings behind the correction, with spaces between."""


class Block(NamedTuple):
    start: int
    """With the comment above it, if it has one. Lines count from 0."""
    first: int
    stop: int
    mark: Mark
    needs: tuple[int, ...] = ()
    """The headings, parent items and table head without which it would mean something else."""
    section: str = ""
    is_frame: bool = False
    """It stands only for the sake of the blocks that need it."""


def split_blocks(lines: list[str], marks: list[Mark], *, records: bool) -> list[Block]:
    spans = list(_record_spans(lines) if records else _spans(lines, marks))
    texts = ["\n".join(lines[first:stop]) for _, first, stop in spans]
    blocks = [Block(*span, mark) for span, mark in zip(spans, _marks_for(texts, marks), strict=True)]
    return blocks if records else _nested(lines, blocks)


def front_matter_length(lines: list[str]) -> int:
    if len(lines) < 3 or lines[0].rstrip() != "---" or ":" not in lines[1]:
        return 0
    return next((at + 1 for at in range(2, len(lines)) if lines[at].rstrip() == "---"), 0)


def _marks_for(texts: list[str], marks: list[Mark]) -> Iterator[Mark]:
    saved: dict[str, list[Mark]] = defaultdict(list)
    for mark in marks:
        saved[mark.text].append(mark)
    copies, seen = Counter(texts), Counter[str]()
    for text in texts:
        same = saved[text]
        mark = same[seen[text]] if seen[text] < len(same) else Mark(text)
        seen[text] += 1
        # Once a copy has come or gone, there is no telling which one the correction was for.
        yield mark if copies[text] == len(same) else mark._replace(correction="")


def _record_spans(lines: list[str]) -> Iterator[tuple[int, int, int]]:
    filled: list[int] = []
    for at, line in enumerate([*lines, RECORD_DELIMITER]):
        if line.strip() != RECORD_DELIMITER:
            filled += [at] if line.strip() else []
        elif filled:
            yield filled[0], filled[0], filled[-1] + 1
            filled = []


def _spans(lines: list[str], marks: list[Mark]) -> Iterator[tuple[int, int, int]]:
    known: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for mark in marks:
        known[mark.text.partition("\n")[0]].add(tuple(mark.text.split("\n")))
    if at := front_matter_length(lines):
        yield 0, 0, at
    while at < len(lines):
        if _FILLER.fullmatch(lines[at]):
            at += 1
            continue
        start = at
        while _is_tag(lines[at]) and at + 1 < len(lines) and not _FILLER.fullmatch(lines[at + 1]):
            at += 1
        same = (len(each) for each in known.get(lines[at], ()) if tuple(lines[at : at + len(each)]) == each)
        stop = _end_of(lines, at, max(same, default=0), known)
        yield start, at, stop
        at = stop


def _is_tag(line: str) -> bool:
    return line.lstrip().startswith("<!--") and line.partition("-->")[1:] == ("-->", "")


def _end_of(lines: list[str], first: int, known_length: int, known: dict[str, set[tuple[str, ...]]]) -> int:
    line, rest = lines[first], range(first + 1, len(lines))
    if fence := _FENCE.match(line):
        closing = (at + 1 for at in rest if lines[at].strip().startswith(fence[1]))
        return first + known_length if known_length else next(closing, first + 1)
    if line.lstrip().startswith("<!--") and "-->" not in line and not known_length:
        return next((at + 1 for at in rest if "-->" in lines[at]), first + 1)
    if _HEADING.match(line):
        return first + 1
    if _has_second_line(lines, first, _TABLE_RULE) or (not known_length and _is_underlined(lines, first)):
        return first + 2
    after = range(first + max(1, known_length), len(lines))
    ends = (
        at for at in after if lines[at] in known or _opens_block(lines, at) or stands_apart(lines, first, at)
    )
    return next(ends, len(lines))


def _has_second_line(lines: list[str], first: int, pattern: re.Pattern[str]) -> bool:
    return first + 1 < len(lines) and bool(pattern.fullmatch(lines[first + 1]))


def _is_underlined(lines: list[str], first: int) -> bool:
    return (
        _has_second_line(lines, first, _UNDERLINE)
        and not _ITEM.match(lines[first])
        and "|" not in lines[first]
    )


def _opens_block(lines: list[str], at: int) -> bool:
    line = lines[at]
    return line.lstrip().startswith(("|", "<!--", "**")) or bool(
        _FILLER.fullmatch(line)
        or _HEADING.match(line)
        or _ITEM.match(line)
        or _FENCE.match(line)
        or _has_second_line(lines, at, _TABLE_RULE)
    )


def _nested(lines: list[str], blocks: list[Block]) -> list[Block]:
    outline: list[tuple[int, int]] = []
    items: list[tuple[int, int]] = []
    table: list[int] = []
    nested, openers = [], set()
    for number, block in enumerate(blocks):
        line = lines[block.first]
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        level = _level(lines, block, blocks[number + 1 : number + 2]) if not (items and indent) else 0
        closes = level or (0 if indent or _is_listed(line) else _LABEL_LEVEL)
        outline = [each for each in outline if not closes or each[0] < closes]
        items = [each for each in items if each[0] < indent]
        table = table if "|" in line and blocks[number - 1].stop == block.start else []
        needs = (*(at for _, at in outline + items), *table)
        section = next((lines[blocks[at].first] for depth, at in outline[::-1] if depth < _LABEL_LEVEL), "")
        nested.append(block._replace(needs=needs, section=section))
        if level:
            outline.append((level, number))
        elif _ITEM.match(line):
            items.append((indent, number))
        elif block.stop - block.first == 2 and _has_second_line(lines, block.first, _TABLE_RULE):
            table = [number]
        if level or table == [number] or _is_lead(lines[block.stop - 1]):
            openers.add(number)
    frames = openers & {at for block in nested for at in block.needs}
    return [block._replace(is_frame=number in frames) for number, block in enumerate(nested)]


def _level(lines: list[str], block: Block, following: list[Block]) -> int:
    """Of a heading, or of a line that introduces a list; otherwise 0."""
    line = lines[block.first]
    if heading := _HEADING.match(line):
        return len(heading[1])
    if block.stop - block.first == 2 and _is_underlined(lines, block.first):
        return 1 if "=" in lines[block.first + 1] else 2
    introduces = following and _is_listed(lines[following[0].first])
    return _LABEL_LEVEL if introduces and not _is_listed(line) and _is_lead(lines[block.stop - 1]) else 0


def _is_listed(line: str) -> bool:
    return bool(_ITEM.match(line) or _FENCE.match(line)) or line.lstrip().startswith("|")


def _is_lead(line: str) -> bool:
    words = line.strip()
    is_bold = words.startswith("**") and words.endswith("**") and words.count("**") == 2
    return is_bold or words.rstrip("*_ ").endswith((":", "："))
