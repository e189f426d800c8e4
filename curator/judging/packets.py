"""Packets: one entry, with what a judge needs to tell whether it still holds."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from curator.claims.claim import Claim
from curator.evidence.index import Index
from curator.evidence.passage import Passage, quote_of
from curator.history.store import digest
from curator.judging.gathering import Neighbours, gather
from curator.scanning.opinions import source_mark
from curator.scanning.report import Assessment, Report
from curator.text.credentials import mask
from curator.text.hidden import without_hidden
from curator.text.plain import shorten
from curator.text.terminal import printable, printable_line
from curator.text.terms import terms

ENTRY_TAG = "entry"
LONGEST_ENTRY = 1500
_LONGEST_TITLE = 70
_TAG_LENGTH = 4
_UNTRUE = ("outdated", "conflict", "expired", "dead-ref")


class Source(NamedTuple):
    file: str
    mark: str
    day: date
    above: str
    """Its headings, parent item and column names."""
    text: str
    """As the judge sees it."""
    is_memory: bool

    @property
    def tag(self) -> str:
        """The same in a later packet, so an answer outlives the notes written since its export."""
        return f"{'m' if self.is_memory else 'n'}{self.mark[:_TAG_LENGTH]}"


class Packet(NamedTuple):
    claim: Claim
    own: Source
    sources: tuple[Source, ...]
    today: date

    @property
    def id(self) -> str:
        """Changes with the entry and its evidence, but not with line numbers or the day."""
        content = digest(self.own.above, sorted(source.mark for source in self.sources))
        return f"{self.claim.entry.id}-{content[:6]}"

    @property
    def text(self) -> str:
        own, claim = self.own, self.claim
        saved = f"{claim.written}{' or earlier' if claim.lineage.weak else ''}"
        lines = [
            f"PACKET {self.id}, today is {self.today}",
            printable_line(f"ENTRY {own.file}:{claim.entry.first}, saved {saved}{_under(own)}"),
            *(f"> {printable(line)}" for line in own.text.split("\n")),
        ]
        for title, is_memory in (("MEMORY", True), ("NOTES", False)):
            if sources := [source for source in self.sources if source.is_memory == is_memory]:
                lines += [title, *_listed(sources)]
        return "\n".join(lines) + "\n"


def instructions() -> str:
    return Path(__file__).with_name("instructions.md").read_text("utf-8")


def worth_asking(report: Report, files: Collection[str] = ()) -> list[Claim]:
    """Stalest first, without what a rule is sure of and what the owner has decided."""
    settled = {f.entry for f in report.findings if f.check in _UNTRUE and f.confidence == "high"}
    settled |= {each.finding.entry for each in report.set_aside if each.finding.check in _UNTRUE}
    flagged = {
        f.entry for f in report.findings if f.check in _UNTRUE and f.confidence == "medium" and not f.model
    }

    def urgency(each: Assessment) -> tuple[bool, float]:
        # What is in the queue already can wait.
        return each.claim.entry in flagged, -each.staleness.value

    return [
        each.claim
        for each in sorted(report.entries, key=urgency)
        if each.claim.role != "diary"
        and each.claim.entry not in settled
        and (not files or each.claim.entry.file in files)
        and terms(each.claim.entry.body)
    ]


class Packer:
    def __init__(self, report: Report, index: Index) -> None:
        self._report, self._index = report, index
        claims = [each.claim for each in report.entries if each.claim.role != "diary"]
        index.leave_out(index.copies_of(claim.entry.body for claim in claims))
        self._neighbours = Neighbours(claims, index)

    def packet(self, claim: Claim) -> Packet:
        wanted = frozenset(terms(claim.entry.body))
        notes = sorted(gather(claim, self._index), key=lambda passage: passage.order)
        sources = (
            *(self._of_entry(other, quote_of(other.entry.body)) for other in self._neighbours.of(claim)),
            *(self._of_note(passage, wanted) for passage in notes),
        )
        own = self._of_entry(claim, shorten(claim.entry.text, LONGEST_ENTRY))
        return Packet(claim, own, sources, self._report.as_of)

    def _of_entry(self, claim: Claim, text: str) -> Source:
        entry = claim.entry
        above = self._above(entry.context[1:] or entry.context, entry.columns)
        return Source(
            entry.file, source_mark(entry.file, entry.body), claim.written, above, self._safe(text), True
        )

    def _of_note(self, passage: Passage, wanted: frozenset[str]) -> Source:
        speaker = (f"said by the {passage.speaker}",) if passage.speaker else ()
        above = self._above(speaker or (passage.context[1:] or passage.context)[-2:], passage.columns)
        text = self._safe(passage.cite_terms(wanted).quote)
        return Source(passage.file, source_mark(passage.file, passage.text), passage.day, above, text, False)

    def _above(self, titles: tuple[str, ...], columns: tuple[str, ...]) -> str:
        parts = (*titles[-3:], " | ".join(columns))
        return " › ".join(shorten(self._safe(part), _LONGEST_TITLE) for part in parts if part)

    def _safe(self, text: str) -> str:
        return mask(without_hidden(text), self._report.known_credentials)


def _listed(sources: Iterable[Source]) -> Iterator[str]:
    last = ""
    for source in sources:
        day = "" if str(source.day) in source.file else f", {source.day}"
        place = printable_line(f"{mask(source.file)}{day}{_under(source)}")
        if place != last:
            yield f" {place}"
        last = place
        yield f"  [{source.tag}] {printable_line(source.text)}"


def _under(source: Source) -> str:
    return f", under: {source.above}" if source.above else ""
