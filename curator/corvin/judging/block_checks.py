"""The checks on what a judge proposes for a block of entries."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rapidfuzz import fuzz

from curator.corvin.judging.answers import Item
from curator.corvin.judging.due import is_judged
from curator.corvin.judging.fix_checks import DroppedError
from curator.corvin.judging.quotes import find_quote
from curator.text.terms import terms
from curator.workspace.claims import Claim
from curator.workspace.journal.opinions import UNTRUE, Opinion
from curator.workspace.journal.reorganisations import Member

_RANGE = re.compile(r"(\w+)(?:\s*(?:[-–—]|\.\.|\bto\b)\s*(\w+))?")
_MOST_DIGITS = 4
_DRAWN_ON = 0.4


def tags_in(value: object) -> list[str] | None:
    """Of "3-5, 9" or [3, 4]. None if a part is no entry's number."""
    tags: set[int] = set()
    for first, last in _RANGE.findall("" if value is None else str(value)):
        ends = first, last or first
        if not all(end.isdecimal() and len(end) <= _MOST_DIGITS for end in ends) or int(first) > int(ends[1]):
            return None
        tags.update(range(int(first), int(ends[1]) + 1))
    return list(map(str, sorted(tags)))


def entry_items(item: Item, faulty: Mapping[str, Claim], others: Mapping[str, Claim]) -> Iterator[Item]:
    """A block's fault as an item for each entry, which stands whatever becomes of the proposal."""
    kept = set() if item["do"] == "archive" else {*terms(item["text"])}
    for tag, claim in faulty.items():
        words = {*terms(claim.entry.body)}
        # What the text draws on must not leave without it.
        is_spent = item["do"] in ("archive", "condense") and len(words & kept) <= _DRAWN_ON * len(words)
        own = item | {"entry": tag, "says": claim.entry.body, "fix": "" if is_spent else None}
        if item["fault"] != "duplicate":
            yield own
        elif twins := [each for each in others if others[each].entry.file == claim.entry.file]:
            likeness = {t: fuzz.token_sort_ratio(claim.entry.body, others[t].entry.body) for t in twins}
            twin = max(twins, key=likeness.__getitem__)
            fix = "" if item["do"] == "archive" else None
            yield own | {"sources": [twin], "quote": others[twin].entry.body, "fix": fix}


def require_whole(block: Sequence[Claim], asked: Iterable[Claim], claims: Iterable[Claim]) -> None:
    """The judge saw all of it, and it can leave without taking anything else along."""
    first, last = block[0].entry, block[-1].entry
    if any(claim.entry.file != first.file for claim in block):
        raise DroppedError("it spans two files")
    inside, seen = set(block), set(asked)
    keys, sections = {Member.of(c.entry).key for c in block}, {c.entry.headings for c in block}
    nested = {line for claim in block for line in range(claim.entry.last + 1, claim.entry.end + 1)}
    for claim in (each for each in claims if each.entry.file == first.file and each not in inside):
        entry = claim.entry
        is_amid = first.first < entry.first < last.first and entry.headings in sections
        if is_judged(claim) and claim not in seen and (is_amid or entry.first in nested):
            raise DroppedError("the judge did not see the whole block")
        if is_judged(claim) and entry.first in nested:
            raise DroppedError("it parts an entry from what is nested under it")
        if Member.of(entry).key in keys:
            raise DroppedError("one of its entries has an equal beside it")


def require_mended(text: str, block: Sequence[Claim], said: Mapping[str, list[Opinion]]) -> None:
    """Else accepting the block would take back the fix of one of its entries."""
    for opinion in (one for claim in block for one in said.get(claim.entry.id, ())):
        is_untrue = opinion.verdict in UNTRUE and not find_quote(opinion.says, opinion.fix or "")
        if is_untrue and find_quote(opinion.says, text):
            raise DroppedError("it keeps words that the judge calls untrue")
