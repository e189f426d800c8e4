"""A memory file as it reads, with a gutter."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from textual.content import Content

from curator.service.results import Assessment, Citation, Document, Entry, Finding, Fit
from curator.service.source_lines import Surroundings
from curator.text.plurals import counted
from curator_tui.drawing.entries import VERDICTS, add_evidence, add_timeline, add_verdict, heat
from curator_tui.drawing.findings import badge
from curator_tui.drawing.judging import add_reading
from curator_tui.drawing.wrapped_text import BAD, LINK, MUTED, WARY, TextBlock, literal

LONGEST_LINE = 2_000

_LEVELS = "▁▂▃▄▅▆▇█"
_GUTTER = 6


class Block(NamedTuple):
    """An entry, a heading, or one line between them."""

    file: str
    first: int
    lines: list[str]
    assessment: Assessment | None
    heading: Entry | None = None
    struck: bool = False

    @property
    def entry(self) -> Entry | None:
        return self.assessment.claim.entry if self.assessment else self.heading

    @property
    def last(self) -> int:
        return self.first + len(self.lines) - 1

    def struck_if_in(self, entry_ids: Collection[str]) -> "Block":
        return self._replace(struck=bool(self.assessment and self.assessment.claim.entry.id in entry_ids))

    def mentions(self, words: str) -> bool:
        return any(words.lower() in line.lower() for line in self.lines)


def blocks_of(document: Document, starts: Mapping[int, Assessment]) -> Iterator[Block]:
    number, end = 1, len(document.lines) - (document.lines[-1:] == [""])
    headings = {heading.first: heading for heading in document.headings}
    while number <= end or number in starts:
        assessment = starts.get(number)
        last = assessment.claim.entry.last if assessment else number
        # An entry that an overlay words is shown as the agent reads it.
        lines = assessment.claim.entry.text.split("\n") if assessment else document.lines[number - 1 : last]
        yield Block(document.file, number, lines, assessment, headings.get(number))
        number = last + 1


def draw_block(
    block: Block, fit: Fit | None, pinned: Collection[str], flagged: bool, sought: str
) -> TextBlock:
    drawn, cut = TextBlock(), fit.cut if fit else range(0)
    for number, line in enumerate(block.lines, block.first):
        if fit and cut and number == cut[0]:
            fate = "cuts the file" if fit.certain else "keeps only a digest from"
            drawn.add(literal(f"The host {fate} here: {fit.reason}.", f"bold {BAD}"), _rule())
        style = MUTED if number in cut else "bold $text-accent" if block.heading else ""
        style = f"strike {MUTED}" if block.struck else style
        text = literal(line if len(line) <= LONGEST_LINE else line[:LONGEST_LINE] + "…", style)
        gutter = (
            _gutter(block.assessment, flagged, pinned) if number == block.first else literal(" " * _GUTTER)
        )
        edge = literal("╎ ", BAD) if number in cut else literal("│ ", "$foreground 25%")
        margin = gutter + literal(f"{number:>4}", MUTED) + edge
        drawn.add(_marked(text, sought), margin, literal(" " * (_GUTTER + 4)) + edge)
        if cut and number == cut[-1]:
            drawn.add(literal("The cut ends here.", f"bold {BAD}"), _rule())
    return drawn


def file_row(name: str, fit: Fit | None) -> Content:
    if fit is None or not fit.room:
        return literal("      ") + literal(name)
    return literal(f"{fit.size / fit.room:>4.0%}  ", BAD if fit.cut else MUTED) + literal(name)


def draw_file(blocks: list[Block], fit: Fit | None) -> TextBlock:
    """For a line that is no entry: the file as a whole."""
    verdicts = Counter[str](block.assessment.verdict.name for block in blocks if block.assessment)
    size = f", {fit.size:,} of the {fit.room:,} characters that the host allows" if fit else ""
    drawn = TextBlock().add(literal(f"{counted(verdicts.total(), 'entry', 'entries')}{size}."))
    if fit and fit.cut:
        drawn.add(literal(f"Lines {fit.cut[0]}–{fit.cut[-1]} do not reach the prompt whole.", BAD))
    for name, (mark, style, label, _) in VERDICTS.items():
        if verdicts[name]:
            drawn.add(literal(f"{verdicts[name]:>4} {label}"), literal(mark, style))
    return drawn


def draw_section(entries: list[Entry], findings: list[Finding]) -> TextBlock:
    size = sum(len(entry.text) for entry in entries)
    drawn = TextBlock().add(literal(f"{counted(len(entries), 'entry', 'entries')}, {size:,} characters."))
    drawn.add(literal("On a heading, e, m, p and x act on its whole section.", MUTED))
    for finding in findings:
        drawn.add(badge(finding) + literal(f" {finding.message}"), literal(f"{finding.lines[0]:>4} ", MUTED))
    return drawn


def draw_entry(
    assessment: Assessment, findings: list[Finding], around: Mapping[Citation, Surroundings], *, tight: bool
) -> TextBlock:
    drawn = TextBlock(tight=tight)
    for finding in findings:
        drawn.add(badge(finding) + literal(f" {finding.message}"))
    add_verdict(drawn, assessment, findings)
    add_reading(drawn, assessment)
    add_evidence(drawn, assessment.verdict.evidence, around)
    add_timeline(drawn, assessment)
    return drawn


def _rule() -> Content:
    return literal("╍" * (_GUTTER + 5) + " ", BAD)


def _gutter(assessment: Assessment | None, flagged: bool, pinned: Collection[str]) -> Content:
    is_pinned = assessment and assessment.claim.entry.id in pinned
    flag = literal("!", f"bold {WARY}") if flagged else literal("◆" if is_pinned else " ", LINK)
    if assessment is None:
        return literal(" " * (_GUTTER - 1)) + flag
    levels = (
        literal(_LEVELS[min(int(score.value * len(_LEVELS)), len(_LEVELS) - 1)] + " ", heat(score.value))
        for score in (assessment.staleness, assessment.decay)
    )
    mark, style, *_ = VERDICTS[assessment.verdict.name]
    return Content("").join(levels) + literal(mark, style) + flag


def _marked(text: Content, sought: str) -> Content:
    plain, sought = text.plain.lower(), sought.lower()
    at = plain.find(sought) if sought else -1
    while at >= 0:
        text = text.stylize("bold reverse", at, at + len(sought))
        at = plain.find(sought, at + len(sought))
    return text
