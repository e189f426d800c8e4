"""The checks on what a judge proposes for a block of entries."""

import re
from collections.abc import Collection, Iterator, Mapping

from rapidfuzz import fuzz

from curator.corvin.blocks import is_standing
from curator.corvin.judging.answers import Item, RefusedError, reason_of, tag_of
from curator.corvin.judging.due import is_judged
from curator.corvin.judging.fix_checks import DroppedError, checked_text, title_words
from curator.corvin.judging.quotes import find_quote
from curator.corvin.judging.shown import Shown
from curator.text.plain import plain, split_lines
from curator.text.terms import terms
from curator.workspace.claims import Claim
from curator.workspace.journal.opinions import FAULTS, UNTRUE, Opinion
from curator.workspace.journal.reorganisations import WAYS, Member, Reorganisation

_RANGE = re.compile(r"(\w+)(?:\s*(?:[-–—]|\.\.|\bto\b)\s*(\w+))?")
_MOST_DIGITS = 4
_DRAWN_ON = 0.4


def tags_in(value: object) -> list[str]:
    """Of "3-5, 9" or [3, 4]. None at all if a part is no entry's number."""
    tags: set[int] = set()
    for first, last in _RANGE.findall(tag_of(value)):
        ends = first, last or first
        if not all(end.isdecimal() and len(end) <= _MOST_DIGITS for end in ends) or int(first) > int(ends[1]):
            return []
        tags.update(range(int(first), int(ends[1]) + 1))
    return list(map(str, sorted(tags)))


class BlockItem:
    """One line of an answer. Raises RefusedError unless its first words show that its numbers are right."""

    def __init__(self, item: Item, shown: Shown) -> None:
        self._item, self._shown = item, shown
        tags, self.way, fault = tags_in(item["block"]), tag_of(item.get("do")), tag_of(item.get("fault"))
        says, self._why, self._text = texts = [item.get(key) or "" for key in ("says", "why", "text")]
        is_readable = all(isinstance(text, str) for text in texts)
        if not tags or self.way not in WAYS or fault not in (*FAULTS, "none", "") or not is_readable:
            raise RefusedError("malformed")
        if not all(tag in shown.asked for tag in tags):
            raise RefusedError("entry changed or unknown")
        self.first = first = shown.asked[tags[0]]
        if not any(
            find_quote(says, t) for t in (first.entry.text, first.entry.body, *first.entry.headings[-1:])
        ):
            raise RefusedError("words not in the block's first entry")
        self._fault = fault if fault in FAULTS else ""
        self._text = "" if self.way in ("archive", "move") else self._text
        kept = set(map(plain, split_lines(self._text)))
        self._sound = {*tags_in(item.get("sound")), *(t for t in tags if shown.asked[t].entry.body in kept)}
        # An archive has no text that could keep what is sound.
        self._claims = {t: shown.asked[t] for t in tags if self.way != "archive" or t not in self._sound}

    @property
    def entry_ids(self) -> list[str]:
        return [claim.entry.id for claim in self._claims.values()]

    def entry_items(self, listed: Collection[str]) -> Iterator[Item]:
        """Its fault as an item for each entry, which stands whatever becomes of the proposal."""
        named = [t for t in self._claims if self._fault and t not in listed and t not in self._sound]
        asked, file = self._shown.asked.items(), self.first.entry.file
        others = {tag: c.entry.body for tag, c in asked if tag not in named and c.entry.file == file}
        for tag in (tag for tag in named if not is_standing(self._claims[tag])):
            body = self._claims[tag].entry.body
            own = self._item | {"entry": tag, "says": body, "fix": "" if self._is_spent(body) else None}
            if self._fault != "duplicate":
                yield own
            elif others:
                twin = max(others, key=lambda other: fuzz.token_sort_ratio(body, others[other]))
                yield own | {"sources": [twin], "quote": others[twin]}

    def proposal(
        self, model: str, said: Mapping[str, list[Opinion]], earlier: list[Reorganisation]
    ) -> Reorganisation:
        """`said` has the answer's opinions by entry. Raises DroppedError."""
        block, report, file = list(self._claims.values()), self._shown.report, self.first.entry.file
        if not block:
            raise DroppedError("all its entries are sound")
        self._require_whole(block)
        old = [Member.of(claim.entry) for claim in block]
        if any(each.file == file and not {*old}.isdisjoint(each.old) for each in earlier):
            raise DroppedError("it shares an entry with another block")
        untrue = [one for entry in self.entry_ids for one in said.get(entry, ()) if one.verdict in UNTRUE]
        if self._fault in UNTRUE and not untrue:
            raise DroppedError("nothing shows that it is untrue")
        return Reorganisation(
            model,
            str(report.as_of),
            file,
            self._shown.key.packet,
            block[0].entry.id,
            self.way,
            self._fault if self._is_faulty_throughout(said) else "",
            tag_of(self._item.get("sure")) == "true",
            reason_of(self._why, report.known_credentials),
            "" if self.way in ("archive", "move") else self._checked_text(block, untrue),
            old,
            self._section(block) if self.way == "move" else [],
        )

    def _is_spent(self, body: str) -> bool:
        """An entry that the text draws on must not leave without it."""
        if self.way != "condense" or self._fault == "duplicate":
            return self.way == "archive"
        words = {*terms(body)}
        return len(words.intersection(terms(self._text))) <= _DRAWN_ON * len(words)

    def _is_faulty_throughout(self, said: Mapping[str, list[Opinion]]) -> bool:
        """Otherwise the block is mere tidying, and the entries at fault speak for themselves."""
        faults = UNTRUE if self._fault in UNTRUE else FAULTS
        leaving = (claim.entry.id for claim in self._claims.values() if not is_standing(claim))
        return all(any(one.verdict in faults for one in said.get(entry, ())) for entry in leaving)

    def _require_whole(self, block: list[Claim]) -> None:
        """The judge saw all of it, and it can leave without taking anything else along."""
        first, last = block[0].entry, block[-1].entry
        if any(claim.entry.file != self.first.entry.file for claim in block):
            raise DroppedError("it spans two files")
        inside, seen = set(block), set(self._shown.asked.values())
        keys, sections = {Member.of(c.entry).key for c in block}, {c.entry.headings for c in block}
        nested = {line for claim in block for line in range(claim.entry.last + 1, claim.entry.end + 1)}
        for claim in (each.claim for each in self._shown.report.entries):
            entry = claim.entry
            if entry.file != first.file or claim in inside or not is_judged(claim):
                continue
            is_amid = first.first < entry.first < last.first and entry.headings in sections
            if claim not in seen and (is_amid or entry.first in nested):
                raise DroppedError("the judge did not see the whole block")
            if entry.first in nested:
                raise DroppedError("it parts an entry from what is nested under it")
            if Member.of(entry).key in keys:
                raise DroppedError("one of its entries has an equal beside it")

    def _checked_text(self, block: list[Claim], untrue: list[Opinion]) -> str:
        shown = self._shown
        sources, days = shown.grounds(block, shown.cited(tag_of(self._item.get("sources"))))
        sources += f" {title_words(self._text, shown.vocabulary)}"
        text = checked_text(self._text, block, sources, days, shown.report.known_credentials)
        # Else accepting the block would take back the fix of one of its entries.
        if any(find_quote(one.says, text) and not find_quote(one.says, one.fix or "") for one in untrue):
            raise DroppedError("it keeps words that the judge calls untrue")
        return text

    def _section(self, block: list[Claim]) -> list[str]:
        there = self._shown.source(tag_of(self._item.get("to")))
        entry = there.entry if isinstance(there, Claim) else None
        if not entry or entry.file != self.first.entry.file or not entry.headings:
            raise DroppedError("it names no section of the same file")
        if any(claim.entry.headings == entry.headings for claim in block):
            raise DroppedError("it is in that section already")
        return list(Member.of(entry).headings)
