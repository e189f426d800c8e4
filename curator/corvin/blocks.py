"""Sections and runs of entries, and the findings whose one fix covers such a block.

A `Block` is whole entries of one document: `sections(document)`, `runs(document, entries)`,
`block_of(document, entry)` (a heading's section, or an entry with what is nested under it), or
`block_at(document, first, last)`, which widens any lines to whole entries.

Each constructor takes a `Why` and returns a Finding whose `fix.parts` say what changes:

    archiving(block, why)                    the block goes to the archive
    condensing(block, text, why)             `text` takes its place, heading included if the block has one
    merging(kept, twin, text, why)           `text` takes the place of `kept`, and `twin` goes
    moving(block, heading, why)              to the end of what stands under that heading of the same file
    filing(block, topic_file, pointer, why)  to a new topic file; the line `pointer` takes its place

They raise ValueError, with a clause that says why, for what makes no sense. They do not look at what a new
text says. A scan passes every such finding through `sparing`, so that standing rules and pinned entries
stay. `curator.edits` makes the fix as one operation, by id only, and archives the lines that leave.

`report.findings` lists a block beside the findings inside it; `report.queue` folds those into it.
"""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from textwrap import dedent
from typing import NamedTuple

from curator.corvin.finding import Action, Finding, Fix, Part
from curator.corvin.verdict import Confidence
from curator.hosts.common.layout import RECORD_DELIMITER
from curator.retrieval.passage import Citation
from curator.text.plain import split_lines
from curator.workspace.claims import Claim
from curator.workspace.entry import Document, Entry
from curator.workspace.extents import TABLE_HEAD_LINES, generated_lines, own_lines, table_head

_HASHES = re.compile(r"#{1,6}(?= )")


@dataclass(frozen=True, slots=True)
class Block:
    document: Document
    items: tuple[Entry, ...]
    """Its headings and entries, in order."""

    @property
    def first(self) -> int:
        return own_lines(self.document, self.items[0])[0]

    @property
    def last(self) -> int:
        return max(own_lines(self.document, item)[1] for item in self.items)

    @property
    def heading(self) -> Entry | None:
        return self.items[0] if self.items[0].form == "heading" else None

    @property
    def entries(self) -> list[Entry]:
        return [item for item in self.items if item.form != "heading"]

    @property
    def text(self) -> str:
        return _text(self.document, self.first, self.last)


class Why(NamedTuple):
    """As in a Finding."""

    check: str
    confidence: Confidence
    message: str
    evidence: tuple[Citation, ...] = ()
    model: str = ""


def items_of(document: Document) -> list[Entry]:
    return sorted(document.entries + document.headings, key=lambda item: item.first)


def sections(document: Document) -> list[Block]:
    """One for each heading, with its subsections."""
    items = items_of(document)
    return [Block(document, _with_own(items, at)) for at, item in enumerate(items) if item.form == "heading"]


def runs(document: Document, entries: Collection[Entry]) -> list[Block]:
    """These entries, cut wherever a heading or another entry stands between them."""
    chosen = set(entries)
    groups = groupby(items_of(document), lambda item: item in chosen)
    return [Block(document, tuple(run)) for is_chosen, run in groups if is_chosen]


def block_of(document: Document, entry: Entry) -> Block:
    items = items_of(document)
    if entry not in items:
        raise ValueError("its wording waits as an overlay; see `curator handoff`")
    return Block(document, _with_own(items, items.index(entry)))


def block_at(document: Document, first: int, last: int) -> Block:
    """A heading at the end is left out, since what it names lies outside."""
    items = items_of(document)
    last = max([last, *(item.end for item in items if first <= item.last and item.first <= last)])
    inside = [item for item in items if first <= item.last and item.first <= last]
    while len(inside) > 1 and inside[-1].form == "heading":
        inside.pop()
    if not inside:
        raise ValueError(f"{document.file} has no entry on lines {first} to {last}")
    return Block(document, tuple(inside))


def archiving(block: Block, why: Why) -> Finding:
    return _finding(block, why, "archive", [_part(block, "")])


def condensing(block: Block, text: str, why: Why) -> Finding:
    if text.strip() == block.text.strip():
        raise ValueError("the file says that already")
    return _finding(block, why, "condense" if text.strip() else "archive", [_part(block, text)])


def merging(kept: Block, twin: Block, text: str, why: Why) -> Finding:
    """With `kept.text` as the text, only the twin changes."""
    if kept.document is not twin.document or (kept.first <= twin.last and twin.first <= kept.last):
        raise ValueError("the two blocks must lie apart in one file")
    if not text.strip():
        raise ValueError("the merged text is empty")
    return _finding(twin, why, "merge", [_part(twin, ""), _part(kept, text)])


def moving(block: Block, heading: Entry, why: Why) -> Finding:
    document = block.document
    if heading not in document.headings or heading in block.items:
        raise ValueError("the heading must lie outside the block, in the same file")
    section = block_of(document, heading)
    if block.items[0] in section.items and len(block.items[0].headings) == len(heading.headings) + 1:
        raise ValueError("it stands under that heading already")
    text = dedent(block.text)
    if block.items[0].form == "row":
        head = table_head(document, block.items[0])
        text = f"{_text(document, head, head + TABLE_HEAD_LINES - 1)}\n{text}"
    elif block.heading:
        text = _nested(block, heading)
    end = end_under(section, text)
    parts = [_part(block, ""), Part(end + 1, end, "", text, heading)]
    return _finding(block, why, "move", parts)


def filing(block: Block, topic_file: str, pointer: str, why: Why) -> Finding:
    if not pointer.strip() or not topic_file.endswith(".md"):
        raise ValueError("it needs a pointer, and a topic file whose name ends in .md")
    return _finding(block, why, "move", [_part(block, pointer)], topic_file)


def end_under(section: Block, text: str) -> int:
    """The line after which this text joins the section: entries go before its subsections."""
    own = takewhile(lambda item: item.form != "heading", section.items[1:])
    return section.last if _HASHES.match(text) else Block(section.document, (section.items[0], *own)).last


def is_standing(claim: Claim) -> bool:
    """The kind is a guess, so a rule's wording is enough, even in a dated line."""
    return claim.kind in ("rule", "preference") or "rule" in claim.cues


def staying_of(claims: Iterable[Claim], file: str, pinned: Collection[str]) -> list[Entry]:
    return [c.entry for c in claims if c.entry.file == file and (is_standing(c) or c.entry.id in pinned)]


def sparing(finding: Finding, document: Document, staying: Iterable[Entry]) -> Finding:
    """These entries stay where they are, with their headings, unless the new text has them word for word.

    The finding loses its fix if nothing is left to change.
    """
    fix = finding.fix
    if fix is None or not fix.parts:
        return finding
    said = {line.strip() for part in fix.parts for line in split_lines(part.new)}
    kept = generated_lines(document)
    for entry in staying:
        is_touched = any(part.first <= entry.first <= part.last for part in fix.parts)
        if is_touched and not said.issuperset(line.strip() for line in split_lines(entry.text)):
            kept |= _needed_by(entry, document)
    parts = tuple(piece for part in fix.parts for piece in _around(part, kept, document))
    if parts == fix.parts:
        return finding
    changing = [part for part in parts if part.old and part.old != part.new]
    if not changing:
        return replace(finding, fix=None)
    return replace(finding, fix=replace(fix, parts=parts), first=changing[0].first, last=changing[0].last)


def _with_own(items: list[Entry], at: int) -> tuple[Entry, ...]:
    top = items[at]

    def is_own(item: Entry) -> bool:
        return len(item.headings) > len(top.headings) if top.form == "heading" else item.first <= top.end

    return top, *takewhile(is_own, (items[later] for later in range(at + 1, len(items))))


def _text(document: Document, first: int, last: int) -> str:
    return "\n".join(document.lines[first - 1 : last])


def _part(block: Block, text: str) -> Part:
    return Part(block.first, block.last, block.text, "\n".join(split_lines(text)).strip("\n").rstrip())


def _finding(block: Block, why: Why, action: Action, parts: list[Part], target: str = "") -> Finding:
    fix = Fix(action, parts[-1].new, target, parts=tuple(parts))
    key = "\0".join([action, target, *(text for part in parts for text in (part.old, part.new))])
    variant = hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()[:8]
    found = Finding(why.check, block.items[0], why.confidence, why.message, why.evidence, fix, block.last)
    return replace(found, model=why.model, variant=variant)


def _nested(block: Block, heading: Entry) -> str:
    """The section's text, with its headings one level below that one."""
    lines = split_lines(block.text)
    outer, own = _HASHES.match(heading.text), _HASHES.match(block.items[0].text)
    for item in block.items:
        if outer and own and item.form == "heading" and (hashes := _HASHES.match(item.text)):
            level = min(6, hashes.end() + outer.end() + 1 - own.end())
            lines[item.first - block.first] = "#" * level + item.text[hashes.end() :]
    return "\n".join(lines)


def _needed_by(entry: Entry, document: Document) -> set[int]:
    """Its own lines, and those that say what it is about."""
    first, last = own_lines(document, entry)
    lines = set(range(first, last + 1))
    if entry.form == "row":
        head = table_head(document, entry)
        lines |= set(range(head, head + TABLE_HEAD_LINES))
    items = items_of(document)
    depth = len(entry.context)
    for item in reversed([item for item in items if item.first < entry.first]):
        if len(item.context) < depth and (item.form == "heading" or item.end >= entry.first):
            depth = len(item.context)
            last = item.end if item.form == "heading" else item.last
            lines |= set(range(own_lines(document, item)[0], max(last, item.last) + 1))
    if entry.body.endswith((":", "：")):
        # What it introduces is a part of it.
        after = [item for item in items if item.first > entry.last]
        listed = list(takewhile(lambda item: item.form in ("item", "code", "row"), after))
        lines |= set(range(entry.last, max((item.end for item in listed), default=0) + 1))
    return lines


def _around(part: Part, kept: set[int], document: Document) -> Iterator[Part]:
    numbers = range(part.first, part.last + 1)
    if kept.isdisjoint(numbers) or part.old == part.new:
        yield part
        return
    new, opening = part.new, document.lines[part.first - 1]
    if part.first in kept and (
        split_lines(new)[0] == opening or (_HASHES.match(new) and _HASHES.match(opening))
    ):
        new = new.partition("\n")[2].strip("\n")
    filled = {n for n in numbers if document.lines[n - 1].strip() not in ("", RECORD_DELIMITER)}
    gaps = (
        [n for n in run if n in filled] for stays, run in groupby(numbers, kept.__contains__) if not stays
    )
    pieces = [Part(gap[0], gap[-1], _text(document, gap[0], gap[-1]), "") for gap in gaps if gap]
    if pieces and new:
        # Under a heading of the new text, what stays would seem to be about something else.
        at = -1 if any(map(_HASHES.match, split_lines(new))) else 0
        if at == 0 or pieces[-1].last == part.last:
            above = pieces[at].first - 1
            needs_gap = _HASHES.match(new) and above in filled
            pieces[at] = pieces[at]._replace(new=f"\n{new}" if needs_gap else new)
        else:
            old = _text(document, pieces[-1].last + 1, part.last).strip("\n")
            pieces.append(Part(part.last - old.count("\n"), part.last, old, f"{old}\n\n{new}"))
    yield from pieces
