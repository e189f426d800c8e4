"""A whole scan: its findings, then what was and was not checked."""

from collections import Counter

from rich.text import Text

from curator.service.results import Finding, Report, unfolded
from curator.text.plurals import counted
from curator.text.terminal import printable_line
from curator.views.changes import excerpt
from curator.views.decisions import print_decided
from curator.views.feedback import order_in_words
from curator.views.findings import headline, print_finding, print_folded
from curator.views.judging import print_unread
from curator.views.page import Page, literal, place

MOST_PROBLEMS = 10
WORTH_A_LOOK = "no fault was proved, but a later note bears on each of these."


def print_report(
    page: Page,
    report: Report,
    shown: list[Finding],
    *,
    concise: bool = False,
    fold: bool = True,
    folder: str = "",
) -> None:
    """`shown` is the part of the report's findings that the reader asked for. A `folder` is named."""
    if concise:
        for finding in shown:
            page.print(headline(finding))
        if shown:
            page.print()
    elif fold:
        print_folded(page, shown, {file.name for file in report.workspace.static})
    else:
        for finding in shown:
            print_finding(page, finding)
    if fold and not concise:
        _print_worth_a_look(page, report, shown)
    _print_warnings(page, report, fold)
    if folder:
        page.paragraph(f"The workspace is {printable_line(folder)}.")
    _print_summary(page, report, shown)
    print_decided(page, report, [] if concise else shown)
    print_unread(page, report)


def _print_worth_a_look(page: Page, report: Report, shown: list[Finding]) -> None:
    found = {finding.entry for finding in shown}
    stalest = [each for each in report.worth_a_look if each.claim.entry not in found]
    if stalest:
        page.paragraph(Text.assemble(("Worth a look", "bold"), f": {WORTH_A_LOOK}"))
        page.print()
    for each in stalest:
        entry, staleness = each.claim.entry, f": staleness {each.staleness.value:.2f}"
        page.paragraph(Text.assemble((place(entry.file, entry.first), "bold"), (staleness, "dim")))
        page.field("entry", excerpt(literal(entry.text)))
        if each.later_note:
            page.citation("later", each.later_note)
        page.print()


def _print_warnings(page: Page, report: Report, fold: bool) -> None:
    problems = report.problems[:MOST_PROBLEMS] if fold else report.problems
    warnings = [f"{problem.file}: {problem.message}" for problem in problems]
    if unlisted := len(report.problems) - len(problems):
        warnings.append(f"{counted(unlisted, 'more problem')} with files; --format json lists them all.")
    if report.weak_dates:
        warnings.append(report.weak_dates)
    for warning in warnings:
        page.paragraph(Text.assemble(("warning", "bold yellow"), ": ", printable_line(warning)))
    if warnings:
        page.print()


def what_was_checked(report: Report) -> str:
    entries, files = counted(len(report.entries), "entry", "entries"), counted(len(report.documents), "file")
    sources = counted(report.sources, "diary or note", "diaries and notes")
    said = report.transcripts
    if said.turns:
        turns = f"{counted(said.turns, 'turn')} in {counted(said.sessions, 'conversation')}"
        sources = f"{sources} and {turns}" if report.sources else turns
    return f"Checked {entries} in {files} against {sources}, as of {report.as_of}."


def _print_summary(page: Page, report: Report, shown: list[Finding]) -> None:
    page.paragraph(what_was_checked(report))
    said = report.transcripts
    if said.unknown or said.torn:
        page.paragraph(f"Transcript records skipped: {said.unknown:,} unknown, {said.torn:,} torn.")
    if not report.sources and not said.turns:
        page.paragraph("With no diaries or notes, entries can be compared only with each other.")
    if shown:
        checks = Counter(finding.check for finding in unfolded(shown))
        tally = ", ".join(f"{number:,} {check}" for check, number in checks.items())
        items = f", in {counted(len(shown), 'item')}" * (len(shown) < checks.total())
        page.paragraph(Text.assemble((counted(checks.total(), "finding"), "bold"), f"{items}: {tally}."))
    else:
        page.paragraph(
            literal("No findings so far.", "bold") if report.unread else literal("No findings.", "bold green")
        )
    if report.trial and len(shown) > 1:
        page.paragraph(literal(order_in_words(report.trial), "dim"))
    if doubtful := len(report.findings) - len(unfolded(shown)):
        page.paragraph(literal(f"{counted(doubtful, 'finding')} of low confidence hidden; add --all.", "dim"))
