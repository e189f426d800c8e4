"""What is known of an entry: its evidence, its timeline and its scores."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from textual.content import Content

from curator.service.results import Assessment, Citation, Finding
from curator.service.source_lines import Surroundings
from curator.text.plain import shorten
from curator.text.terminal import printable_line
from curator.views.page import place
from curator_tui.drawing.wrapped_text import BAD, GOOD, LINK, MUTED, WARY, TextBlock, literal

MOST_QUOTES = 4
LONGEST_NEIGHBOUR = 160
LONGEST_QUOTED_LINE = 600
LONGEST_REVISION = 200


class Look(NamedTuple):
    mark: str
    style: str
    label: str
    meaning: str


VERDICTS = {
    "supported": Look("✓", GOOD, "source found", "the record once said the same"),
    "enriched": Look("+", LINK, "source found, with more", "the record adds a detail"),
    "contradicted": Look("✗", BAD, "contradicted", "the record says otherwise"),
    "unsupported": Look("?", WARY, "unsupported", "no source was found"),
    "unchecked": Look("·", MUTED, "unchecked", "a later note waits for a judge, or it was not looked up"),
}
_OUTSIDE_GIT = {"uncommitted": "not committed", "file-time": "the file's time"}
_METER_CELLS = 10


def heat(score: float) -> str:
    return BAD if score >= 0.66 else WARY if score >= 0.33 else MUTED


def add_evidence(
    block: TextBlock, evidence: Sequence[Citation], around: Mapping[Citation, Surroundings]
) -> None:
    """A quote stands alone until its surroundings have been read."""
    if evidence and not block.is_tight:
        block.heading("Evidence")
    for position, cited in enumerate(evidence[:MOST_QUOTES]):
        if position and not block.is_tight:
            block.add()
        day = literal(f"{cited.date}  ", "bold") if cited.date else Content("")
        block.add(day + literal(printable_line(cited.place), LINK))
        lines = around.get(cited) or [(cited.lines[0], cited.quote)]
        quoted = [(number, line) for number, line in lines if cited.lines[0] <= number <= cited.lines[1]]
        if sum(len(line) for _, line in quoted) > LONGEST_QUOTED_LINE:
            lines = sorted({*lines} - {*quoted} | {(cited.lines[0], cited.quote)})
        for number, line in lines:
            if cited.lines[0] <= number <= cited.lines[1]:
                bar = literal(" ┃ ", LINK)
                block.add(literal(line), literal(f"{number or '':>4}") + bar, literal("    ") + bar)
            elif not block.is_tight:
                text = literal(shorten(line, LONGEST_NEIGHBOUR), MUTED)
                block.add(text, literal(f"{number:>4} │ ", MUTED), literal("     │ ", MUTED))


def add_verdict(block: TextBlock, assessment: Assessment, findings: Sequence[Finding]) -> None:
    """With the judge's reason, unless one of the findings on show gives it."""
    look = VERDICTS[assessment.verdict.name]
    verdict = literal(f"{look.mark} {assessment.verdict_label}", f"bold {look.style}")
    block.add(verdict + literal(f": {assessment.verdict_reason}", MUTED))
    opinion = assessment.opinion
    if opinion and opinion.reason and not any(opinion.reason in each.message for each in findings):
        block.add(literal(opinion.in_words, MUTED))


def add_look(block: TextBlock, assessment: Assessment) -> TextBlock:
    """An entry that is worth a look, above the later note that bears on it."""
    entry, own, quoted = assessment.claim.entry, literal("▌ ", MUTED), literal("┃ ", LINK)
    staleness = literal(f"  staleness {assessment.staleness.value:.2f}", MUTED)
    block.add(literal(place(entry.file, entry.first), LINK) + staleness)
    block.add(literal(shorten(entry.body, LONGEST_REVISION)), own, own)
    if note := assessment.later_note:
        day = literal(f"{note.date}  " if note.date else "", "bold")
        block.add(day + literal(printable_line(note.place), LINK), quoted, quoted)
        block.add(literal(note.quote), quoted, quoted)
    return block


def add_timeline(block: TextBlock, assessment: Assessment) -> None:
    lineage = assessment.claim.lineage
    written = f"written {assessment.claim.written}{', or earlier' if lineage.weak else ''}"
    block.heading("Timeline", literal(written, MUTED))
    for revision in reversed(lineage.revisions):
        origin = revision.commit or _OUTSIDE_GIT.get(lineage.basis, "")
        step = literal(f"{revision.day}  {revision.change}  ") + literal(origin, MUTED)
        block.add(step, literal("● ", LINK))
        if len(lineage.revisions) > 1:
            rail = literal("  " if revision is lineage.revisions[0] else "│ ", LINK)
            block.add(literal(shorten(revision.text, LONGEST_REVISION), MUTED), rail, rail)


def scores_hint(is_shown: bool) -> str:
    return "i back" if is_shown else "i scores"


def draw_scores(assessment: Assessment) -> TextBlock:
    block = TextBlock()
    block.heading("Scores", literal(f"kind: {assessment.claim.kind}", MUTED))
    for name, score in (("staleness", assessment.staleness), ("decay", assessment.decay)):
        filled = round(score.value * _METER_CELLS)
        meter = literal("━" * filled, heat(score.value)) + literal("┄" * (_METER_CELLS - filled), MUTED)
        block.add(literal(f"{name:<10}") + meter + literal(f" {score.value:.2f}", "bold"))
        for reason in score.reasons:
            block.add(literal(reason.text), literal(f" {reason.weight:5.2f}  ", MUTED))
    add_verdict(block.add(), assessment, [])
    add_timeline(block, assessment)
    return block
