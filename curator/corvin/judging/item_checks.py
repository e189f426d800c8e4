"""Check a judge's answer, item by item. One bad item does not void the rest."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from curator.corvin.judging.answers import Answer, Item, RefusedError, reason_of, tag_of
from curator.corvin.judging.block_checks import BlockItem, tags_in
from curator.corvin.judging.fix_checks import DroppedError, checked_fix
from curator.corvin.judging.opinions import faulty_lines, heading_mark, source_mark
from curator.corvin.judging.packets import Key
from curator.corvin.judging.quotes import find_quote, word_count
from curator.corvin.judging.selection import Source
from curator.corvin.judging.shown import Shown
from curator.corvin.report import Report
from curator.retrieval.code import ABSENCE, code_mark, is_code, narrowed
from curator.retrieval.index import Index
from curator.retrieval.passage import Passage
from curator.text.credentials import mask
from curator.text.plain import plain
from curator.workspace.claims import Claim
from curator.workspace.entry import Entry
from curator.workspace.journal.opinions import FAULTS, Answered, Opinion
from curator.workspace.journal.reorganisations import Reorganisation

_FEWEST_WORDS, _FEWEST_OF_A_HEADING = 2, 3
_NEED_NO_SOURCE = ("expired", "noise")


class Refusal(NamedTuple):
    packet: str
    why: str
    place: str = ""
    """FILE:LINE, where it is about one entry."""


class Checked(NamedTuple):
    answered: Answered
    opinions: list[Opinion]
    refused: list[Refusal]
    dropped: list[Refusal]
    """Fixes, whose findings were kept."""
    blocks: list[Reorganisation]


class Checker:
    """Checks against the workspace as it is now, which may have changed since the packet was made."""

    def __init__(self, report: Report, index: Index, key: Key, model: str) -> None:
        self._report, self._key, self._model = report, key, model
        self._shown = Shown(report, index, key)
        self._entries = {each.claim.entry.id: each.claim.entry for each in report.entries}

    def check(self, answer: Answer) -> Checked:
        kept: dict[str, list[Opinion]] = defaultdict(list)
        refused, dropped, failed = [], [], set[str]()
        is_whole = answer.is_finished
        items, blocks = [item for item in answer.items if "block" not in item], []
        for item in (item for item in answer.items if "block" in item):
            try:
                blocks.append(BlockItem(item, self._shown))
            except RefusedError as why:
                tags = [tag for tag in tags_in(item["block"]) if tag in self._key.entries] or [""]
                refused.append(Refusal(answer.packet, str(why), _place(self._shown.source(tags[0]))))
                failed.update(tags)
            else:
                items += blocks[-1].entry_items({tag_of(each.get("entry")) for each in items})
        for item in items:
            tag = tag_of(item.get("entry"))
            place = _place(self._shown.source(tag))
            try:
                opinion = self._opinion(item, tag)
            except RefusedError as why:
                refused.append(Refusal(answer.packet, str(why), place))
                failed.add(tag)
            else:
                kept[opinion.entry].append(opinion)
                dropped += [Refusal(answer.packet, opinion.dropped, place)] if opinion.dropped else []
        proposals = self._proposals(blocks, kept, dropped)
        # Of an answer that stops short, or has an item that names no entry, only the listed entries count.
        is_whole = is_whole and all(tag in self._key.entries or tag in self._key.sources for tag in failed)
        checked = {
            entry: place
            for tag, (entry, place, _) in self._key.entries.items()
            if entry in kept or (is_whole and tag not in failed)
        }
        unsettled = [
            entry
            for tag, (entry, *_) in self._key.entries.items()
            if entry not in checked and (answer.is_finished or tag in failed)
        ]
        notes = [mark[:8] for tag, (_, mark) in self._key.sources.items() if tag.startswith("n")]
        day = str(self._report.as_of)
        code = self._key.code and {entry: self._key.code[entry] for entry in checked}
        answered = Answered(self._model, day, answer.packet, checked, unsettled, notes, self._key.files, code)
        opinions = [one for entry, each in kept.items() for one in _apart(self._entries[entry], each)]
        answered = answered._replace(afresh=self._key.afresh)
        return Checked(answered, opinions, list(dict.fromkeys(refused)), dropped, proposals)

    def _proposals(
        self, blocks: list[BlockItem], kept: dict[str, list[Opinion]], dropped: list[Refusal]
    ) -> list[Reorganisation]:
        """One that fails is added to `dropped`, and an opinion that counted on its fix says why."""
        proposals: list[Reorganisation] = []
        for block in blocks:
            try:
                proposals.append(block.proposal(self._model, kept, proposals))
            except DroppedError as error:
                why = mask(str(error), self._report.known_credentials)
                dropped.append(Refusal(self._key.packet, f"{block.way}: {why}", _place(block.first)))
                for entry in kept.keys() & block.entry_ids:
                    kept[entry] = [o._replace(dropped=why) if o.fix is None else o for o in kept[entry]]
        return proposals

    def _opinion(self, item: Item, tag: str) -> Opinion:
        fault, fix = tag_of(item.get("fault")), item.get("fix")
        fix = None if tag_of(fix) in ("null", "none", "n/a") else fix
        says, quote, why = (item.get(key) or "" for key in ("says", "quote", "why"))
        if fault not in (*FAULTS, "none") or not all(
            isinstance(t, str) for t in (says, quote, why, fix or "")
        ):
            raise RefusedError("malformed")
        claim = self._shown.source(tag)
        if not isinstance(claim, Claim):
            raise RefusedError("entry changed or unknown")
        if tag not in self._shown.asked and fault not in ("outdated", "conflict", "dead-ref", "duplicate"):
            raise RefusedError("entry was not asked about")
        if tag not in self._shown.asked and isinstance(self._shown.source(tag, claim), Claim):
            raise RefusedError("entry was not asked about, and has a twin")
        entry, known = claim.entry, self._report.known_credentials
        reason = reason_of(why, known)
        day, sure = str(self._report.as_of), tag_of(item.get("sure")) == "true"
        opinion = Opinion(self._model, day, entry.file, entry.id, self._key.packet, "holds", sure, reason)
        if fault == "none":
            return opinion._replace(mark=self._key.entries[tag][2])
        if not (says := find_quote(says, entry.text) or find_quote(says, entry.body)):
            raise RefusedError("faulty words not in the entry")
        cited = self._shown.cited(tag_of(item.get("sources")), claim)
        source, words = (claim, says) if fault in _NEED_NO_SOURCE else _quoted(quote, cited)
        file, text = _file_and_text(source)
        opinion = opinion._replace(
            verdict=_verdict(fault, source), source=file, mark=source_mark(file, text), quote=words, says=says
        )
        opinion = opinion._replace(under=heading_mark(entry))
        if isinstance(source, Passage) and is_code(source):
            opinion = opinion._replace(mark=code_mark(narrowed(source, words)))
        if not fix:
            return opinion._replace(fix="" if fix == "" else None)
        try:
            return opinion._replace(fix=self._fix(_in_its_block(fix, says, claim), claim, cited))
        except DroppedError as dropped:
            return opinion._replace(dropped=mask(str(dropped), known))

    def _fix(self, fix: str, claim: Claim, cited: list[Source]) -> str:
        return checked_fix(fix, claim, *self._shown.grounds([claim], cited), self._report.known_credentials)


def _place(source: Source | None) -> str:
    return f"{source.entry.file}:{source.entry.first}" if isinstance(source, Claim) else ""


def _in_its_block(fix: str, says: str, claim: Claim) -> str:
    """For a code block, a judge may give just the line that it corrects."""
    text = claim.entry.text
    if claim.entry.form != "code" or "\n" in fix.strip() + says:
        return fix
    line = re.search(rf"(?m)^[ \t]*(.*{re.escape(says)}.*)", text)
    return text[: line.start(1)] + fix.strip() + text[line.end(1) :] if line else fix


def _apart(entry: Entry, opinions: list[Opinion]) -> Iterator[Opinion]:
    """The gravest for each line."""
    taken: set[int] = set()
    for opinion in sorted(opinions, key=_gravity):
        lines = faulty_lines(entry, opinion) or range(entry.first, entry.last + 1)
        if taken.isdisjoint(lines):
            taken.update(lines)
            yield opinion


def _gravity(opinion: Opinion) -> tuple[int, bool]:
    return (*FAULTS, "holds").index(opinion.verdict), not opinion.sure


def _file_and_text(source: Source) -> tuple[str, str]:
    return (
        (source.file, source.text) if isinstance(source, Passage) else (source.entry.file, source.entry.body)
    )


def _verdict(fault: str, source: Source) -> str:
    """Whether it is outdated or in conflict follows from where the quote stands."""
    if fault == "duplicate" and isinstance(source, Passage):
        raise RefusedError("a duplicate must cite another entry")
    if isinstance(source, Passage) and is_code(source) and (fault == "dead-ref" or source.form == ABSENCE):
        return "dead-ref"
    if fault in ("outdated", "conflict", "dead-ref"):
        return "outdated" if isinstance(source, Passage) else "conflict"
    return fault


def _quoted(quote: str, cited: list[Source]) -> tuple[Source, str]:
    if not cited:
        raise RefusedError("cites no source")
    why = "quote not in its source"
    for source in cited:
        file, text = _file_and_text(source)
        # A packet puts a folder's name before its listing.
        own = quote.removeprefix(f"{file} ")
        if words := find_quote(quote, text) or find_quote(plain(quote), text) or find_quote(own, text):
            is_heading = isinstance(source, Passage) and source.form == "heading"
            fewest = _FEWEST_OF_A_HEADING if is_heading else min(_FEWEST_WORDS, word_count(text))
            if word_count(quote) >= fewest:
                return source, words
            why = "quote too short to show anything"
    raise RefusedError(why)
