"""One entry, with all that is known of it."""

from rich.text import Text

from curator.service.results import Assessment, Claim, Finding, Score
from curator.text.plain import shorten
from curator.views.findings import print_finding
from curator.views.page import Page, literal, place

LONGEST_REVISION = 200

_COLOURS = {
    "supported": "green",
    "enriched": "cyan",
    "contradicted": "red",
    "unsupported": "yellow",
    "unchecked": "dim",
}
_OUTSIDE_GIT = {"git": "", "uncommitted": "not committed", "file-time": "the file's time"}


def print_entry(page: Page, assessment: Assessment, findings: list[Finding]) -> None:
    claim, verdict = assessment.claim, assessment.verdict
    entry = claim.entry
    page.paragraph(literal(place(entry.file, entry.first), "bold"))
    if entry.context:
        page.field("under", " › ".join(shorten(part, 60) for part in entry.context))
    page.field("entry", entry.text)
    page.field("kind", claim.kind)
    page.print()
    _print_history(page, claim)
    page.print()
    _print_score(page, "staleness", assessment.staleness)
    _print_score(page, "decay", assessment.decay)
    page.print()
    label = assessment.verdict_label, f"bold {_COLOURS[verdict.name]}"
    page.field("verdict", Text.assemble(label, f": {assessment.verdict_reason}"))
    if assessment.opinion:
        page.field("opinion", assessment.opinion.in_words)
    for position, cited in enumerate(verdict.evidence):
        page.citation("" if position else "evidence", cited)
    page.print()
    for finding in findings:
        print_finding(page, finding)
    if not findings:
        page.print("No findings.")


def _print_history(page: Page, claim: Claim) -> None:
    lineage = claim.lineage
    page.field("written", f"{claim.written}{', or earlier' if lineage.weak else ''}")
    for position, revision in enumerate(lineage.revisions):
        origin = revision.commit or _OUTSIDE_GIT[lineage.basis]
        step = f"{revision.day} {revision.change}" + (f" ({origin})" if origin else "")
        wording = f": {shorten(revision.text, LONGEST_REVISION)}" if len(lineage.revisions) > 1 else ""
        page.field("" if position else "history", step + wording)


def _print_score(page: Page, name: str, score: Score) -> None:
    page.field(name, literal(f"{score.value:.2f}", "bold"))
    for reason in score.reasons:
        page.field("", Text.assemble((f"{reason.weight:5.2f}  ", "dim"), literal(reason.text)))
