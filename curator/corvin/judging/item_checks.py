"""Check a judge's answer, item by item. One bad item does not void the rest."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import NamedTuple

from curator.corvin.blocks import is_standing
from curator.corvin.judging.answers import Answer, Item
from curator.corvin.judging.block_checks import entry_items, require_mended, require_whole, tags_in
from curator.corvin.judging.due import place_mark
from curator.corvin.judging.fix_checks import DroppedError, checked_fix, checked_text, title_words
from curator.corvin.judging.opinions import Sources, faulty_lines, heading_mark, source_mark
from curator.corvin.judging.packets import Key
from curator.corvin.judging.quotes import find_quote, word_count
from curator.corvin.judging.selection import Source
from curator.corvin.report import Report
from curator.retrieval.code import ABSENCE, code_mark, is_code, narrowed
from curator.retrieval.index import Index
from curator.retrieval.passage import Passage
from curator.text.credentials import mask
from curator.text.plain import plain, shorten
from curator.text.terms import terms
from curator.workspace.claims import Claim
from curator.workspace.entry import Entry
from curator.workspace.journal.opinions import FAULTS, UNTRUE, Answered, Opinion
from curator.workspace.journal.reorganisations import WAYS, Member, Reorganisation

_LONGEST_REASON = 240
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


class _RefusedError(Exception):
    """The item changes nothing. The message is one of a few fixed phrases."""


class Checker:
    """Checks against the workspace as it is now, which may have changed since the packet was made."""

    def __init__(self, report: Report, index: Index, key: Key, model: str) -> None:
        self._report, self._key, self._model = report, key, model
        self._sources = Sources(report, index)
        claims = {each.claim.entry.id: each.claim for each in report.entries}
        self._entries = {entry: claim.entry for entry, claim in claims.items()}
        self._asked = {
            tag: claims[entry]
            for tag, (entry, place, _) in key.entries.items()
            if entry in claims and place_mark(claims[entry]) == place
        }

    def check(self, answer: Answer) -> Checked:
        kept: dict[str, list[Opinion]] = defaultdict(list)
        refused, dropped, failed = [], [], set[str]()
        is_whole = answer.is_finished
        items, blocks = [item for item in answer.items if "block" not in item], []
        for item in (item for item in answer.items if "block" in item):
            tags = tags_in(item["block"]) or []
            try:
                item = self._block_item(item, tags)
            except _RefusedError as why:
                refused.append(Refusal(answer.packet, str(why), _place(self._asked.get("".join(tags[:1])))))
                failed.update(self._key.entries.keys() & tags or [""])
            else:
                items += self._faults_in(item, tags, {_tag(each.get("entry")) for each in items})
                blocks.append((item, [self._asked[tag] for tag in tags]))
        for item in items:
            tag = _tag(item.get("entry"))
            place = _place(self._source(tag))
            try:
                opinion = self._opinion(item, tag)
            except _RefusedError as why:
                refused.append(Refusal(answer.packet, str(why), place))
                failed.add(tag)
            else:
                kept[opinion.entry].append(opinion)
                dropped += [Refusal(answer.packet, opinion.dropped, place)] if opinion.dropped else []
        proposals: list[Reorganisation] = []
        for item, block in blocks:
            try:
                proposals.append(self._reorganisation(item, block, kept, proposals))
            except DroppedError as why:
                reason = mask(str(why), self._report.known_credentials)
                dropped.append(Refusal(answer.packet, f"{item['do']}: {reason}", _place(block[0])))
                for opinions in (kept[claim.entry.id] for claim in block if claim.entry.id in kept):
                    opinions[:] = [_without_fix(opinion, reason) for opinion in opinions]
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

    def _block_item(self, item: Item, tags: list[str]) -> Item:
        """Its first words show that the judge has the numbers right."""
        way, fault = _tag(item.get("do")), _tag(item.get("fault"))
        texts = {key: item.get(key) or "" for key in ("says", "why", "text")}
        is_readable = all(isinstance(text, str) for text in texts.values())
        if not tags or way not in WAYS or fault not in (*FAULTS, "none", "") or not is_readable:
            raise _RefusedError("malformed")
        if not all(tag in self._asked for tag in tags):
            raise _RefusedError("entry changed or unknown")
        first = self._asked[tags[0]].entry
        if not any(
            find_quote(texts["says"], text) for text in (first.text, first.body, *first.headings[-1:])
        ):
            raise _RefusedError("words not in the block's first entry")
        return item | texts | {"do": way, "fault": fault if fault in FAULTS else ""}

    def _faults_in(self, item: Item, tags: list[str], listed: set[str]) -> list[Item]:
        spared = {*listed, *(tags_in(item.get("sound")) or ())}
        kept = {plain(line) for line in item["text"].split("\n")}
        spared |= {tag for tag in tags if self._asked[tag].entry.body in kept}
        named = {tag: self._asked[tag] for tag in tags if tag not in spared and item["fault"]}
        faulty = {tag: claim for tag, claim in named.items() if not is_standing(claim)}
        others = {tag: claim for tag, claim in self._asked.items() if tag not in named}
        return list(entry_items(item, faulty, others))

    def _reorganisation(
        self, item: Item, block: list[Claim], said: dict[str, list[Opinion]], earlier: list[Reorganisation]
    ) -> Reorganisation:
        require_whole(block, self._asked.values(), (each.claim for each in self._report.entries))
        first, way, known = block[0].entry, item["do"], self._report.known_credentials
        old, text, to = [Member.of(claim.entry) for claim in block], "", list[str]()
        if any(each.file == first.file and not {*old}.isdisjoint(each.old) for each in earlier):
            raise DroppedError("it shares an entry with another block")
        verdicts = {opinion.verdict for claim in block for opinion in said.get(claim.entry.id, ())}
        if item["fault"] in ("outdated", "conflict", "dead-ref") and verdicts.isdisjoint(UNTRUE):
            raise DroppedError("nothing shows that it is untrue")
        if way == "move":
            to = self._section(_tag(item.get("to")), block)
        elif way != "archive":
            sources, days = self._grounds(block, self._cited(item))
            sources += f" {title_words(item['text'], self._vocabulary)}"
            text = checked_text(item["text"], block, sources, days, known)
            require_mended(text, block, said)
        opening = self._model, str(self._report.as_of), first.file, self._key.packet, first.id
        sure = _tag(item.get("sure")) == "true"
        # Where some lines are sound, those at fault speak for themselves.
        faults = [
            {one.verdict for one in said.get(c.entry.id, ())} - {"holds"} for c in block if not is_standing(c)
        ]
        is_untrue = item["fault"] in UNTRUE
        fault = (
            item["fault"]
            if faults and all(each & {*UNTRUE} if is_untrue else each for each in faults)
            else ""
        )
        return Reorganisation(*opening, way, fault, sure, self._reason(item["why"]), text, old, to)

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        """The terms of all that the packet showed."""
        shown = filter(None, map(self._source, [*self._asked, *self._key.sources]))
        return frozenset(terms(self._grounds([], list(shown))[0]))

    def _section(self, tag: str, block: list[Claim]) -> list[str]:
        there = self._source(tag)
        if (
            not isinstance(there, Claim)
            or there.entry.file != block[0].entry.file
            or not there.entry.headings
        ):
            raise DroppedError("it names no section of the same file")
        if any(claim.entry.headings == there.entry.headings for claim in block):
            raise DroppedError("it is in that section already")
        return list(Member.of(there.entry).headings)

    def _reason(self, why: str) -> str:
        words = plain(why.encode("utf-8", "replace").decode())
        return shorten(mask(words, self._report.known_credentials), _LONGEST_REASON)

    def _cited(self, item: Item, claim: Claim | None = None) -> list[Source]:
        named = (self._source(each, claim) for each in re.findall(r"\w+", _tag(item.get("sources"))))
        return [source for source in named if source and source is not claim]

    def _source(self, tag: str, other_than: Claim | None = None) -> Source | None:
        if tag in self._key.sources:
            file, mark = self._key.sources[tag]
            return self._sources.find(file, mark, other_than)
        return self._asked.get(tag)

    def _opinion(self, item: Item, tag: str) -> Opinion:
        fault, fix = _tag(item.get("fault")), item.get("fix")
        fix = None if _tag(fix) in ("null", "none", "n/a") else fix
        says, quote, why = (item.get(key) or "" for key in ("says", "quote", "why"))
        if fault not in (*FAULTS, "none") or not all(
            isinstance(t, str) for t in (says, quote, why, fix or "")
        ):
            raise _RefusedError("malformed")
        claim = self._source(tag)
        if not isinstance(claim, Claim):
            raise _RefusedError("entry changed or unknown")
        if tag not in self._asked and fault not in ("outdated", "conflict", "dead-ref", "duplicate"):
            raise _RefusedError("entry was not asked about")
        if tag not in self._asked and isinstance(self._source(tag, claim), Claim):
            raise _RefusedError("entry was not asked about, and has a twin")
        entry, known = claim.entry, self._report.known_credentials
        reason = self._reason(why)
        day, sure = str(self._report.as_of), _tag(item.get("sure")) == "true"
        opinion = Opinion(self._model, day, entry.file, entry.id, self._key.packet, "holds", sure, reason)
        if fault == "none":
            return opinion._replace(mark=self._key.entries[tag][2])
        if not (says := find_quote(says, entry.text) or find_quote(says, entry.body)):
            raise _RefusedError("faulty words not in the entry")
        cited = self._cited(item, claim)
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
        return checked_fix(fix, claim, *self._grounds([claim], cited), self._report.known_credentials)

    def _grounds(self, claims: list[Claim], cited: list[Source]) -> tuple[str, list[date]]:
        """The words and days that a new text for these entries may draw on."""
        days = [self._report.as_of, *(day for c in claims for day in (c.written, c.dated) if day)]
        texts = []
        for source in cited:
            if isinstance(source, Claim):
                texts += [*source.entry.context, source.entry.text]
                days.append(source.written)
            else:
                texts += [*source.context, *source.columns, source.text]
                texts += _paths_in(source) if is_code(source) else []
                days.append(source.day)
        return " ".join(texts), days


def _place(source: Source | None) -> str:
    return f"{source.entry.file}:{source.entry.first}" if isinstance(source, Claim) else ""


def _without_fix(opinion: Opinion, why: str) -> Opinion:
    """One that counted on its block's fix says why it has none."""
    return opinion._replace(dropped=opinion.dropped or why) if opinion.fix is None else opinion


def _in_its_block(fix: str, says: str, claim: Claim) -> str:
    """For a code block, a judge may give just the line that it corrects."""
    text = claim.entry.text
    if claim.entry.form != "code" or "\n" in fix.strip() + says:
        return fix
    line = re.search(rf"(?m)^[ \t]*(.*{re.escape(says)}.*)", text)
    return text[: line.start(1)] + fix.strip() + text[line.end(1) :] if line else fix


def _paths_in(excerpt: Passage) -> list[str]:
    """A fix may name the file that it cites, or one in a listing."""
    return [excerpt.file, *(excerpt.file + name for name in excerpt.text.split() if excerpt.file[-1] == "/")]


def _tag(value: object) -> str:
    return "" if value is None else str(value).strip("[]| ").lower()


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
        raise _RefusedError("a duplicate must cite another entry")
    if isinstance(source, Passage) and is_code(source) and (fault == "dead-ref" or source.form == ABSENCE):
        return "dead-ref"
    if fault in ("outdated", "conflict", "dead-ref"):
        return "outdated" if isinstance(source, Passage) else "conflict"
    return fault


def _quoted(quote: str, cited: list[Source]) -> tuple[Source, str]:
    if not cited:
        raise _RefusedError("cites no source")
    why = "quote not in its source"
    for source in cited:
        text = _file_and_text(source)[1]
        if words := find_quote(quote, text) or find_quote(plain(quote), text):
            is_heading = isinstance(source, Passage) and source.form == "heading"
            fewest = _FEWEST_OF_A_HEADING if is_heading else min(_FEWEST_WORDS, word_count(text))
            if word_count(quote) >= fewest:
                return source, words
            why = "quote too short to show anything"
    raise _RefusedError(why)
