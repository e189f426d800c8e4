"""What was applied, decided or undone."""

from collections import Counter
from collections.abc import Iterable

from rich.text import Text

from curator.service.results import Finding, Report
from curator.service.review import Diff, Operation, Result
from curator.text.plain import plain, shorten
from curator.text.plurals import counted
from curator.text.terminal import printable_line
from curator.views.page import Page, literal, place

LONGEST_ENTRY = 90

_LINE_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_STATUS_STYLES = {"refused": "bold red", "overlaid": "bold yellow"}
_SET_ASIDE = {
    "pinned": "of pinned entries",
    "overlaid": "waiting for `curator handoff`",
    "settled": "that would reverse a fix",
}


def print_result(page: Page, result: Result, nothing: str) -> None:
    for outcome in result.outcomes:
        where = f"{place(outcome.file, outcome.line)}: " if outcome.file else ""
        status = "dry run" if result.dry_run and outcome.status != "refused" else outcome.status
        style = _STATUS_STYLES.get(outcome.status, "bold green")
        message = outcome.message.removeprefix("undid ") if status == "undone" else outcome.message
        rest = printable_line(f" {outcome.id} {where}{message}")
        page.paragraph(Text.assemble((status, style), rest))
        if result.dry_run:
            _print_diffs(page, outcome.diffs)
    if not result.outcomes:
        page.paragraph(nothing)
    for note in result.notes:
        page.paragraph(Text.assemble(("note", "bold yellow"), ": ", printable_line(note)))
    for commit in result.commits:
        page.paragraph(f"Committed as {commit[:10]}.")
    statuses = Counter(outcome.status for outcome in result.outcomes)
    tally = ", ".join(f"{number:,} {status}" for status, number in statuses.items())
    if result.dry_run:
        page.paragraph(literal("Nothing was changed.", "dim"))
    elif statuses.keys() - {"refused", "undone"}:
        page.paragraph(literal(f"{tally}. `curator undo` takes this back.", "dim"))


def print_log(page: Page, listed: list[tuple[Operation, tuple[Diff, ...]]], total: int) -> None:
    for each, diffs in listed:
        marks = [mark for mark in (each.state, each.source) if mark not in ("active", "person")]
        page.paragraph(
            Text.assemble(
                (printable_line(each.id), "yellow"),
                (f" {each.time:%Y-%m-%d %H:%M} ", "dim"),
                (each.kind, "bold"),
                f" {place(each.file, each.line)}: {printable_line(each.summary)}",
                (printable_line(f" ({', '.join(marks)})") if marks else "", "bold"),
            )
        )
        if diffs:
            _print_diffs(page, diffs)
        else:
            page.field("", literal(shorten(plain(each.old or each.new), LONGEST_ENTRY), "italic"))
    if not total:
        page.paragraph("Nothing has been applied or decided yet.")
    elif total > len(listed):
        page.paragraph(literal(f"{total - len(listed):,} older; raise --limit to see them.", "dim"))


def print_decided(page: Page, report: Report, shown: list[Finding]) -> None:
    """The last lines of a scan: what earlier decisions keep out of it, and how to make more."""
    if report.set_aside:
        reasons = Counter(each.why for each in report.set_aside)
        tally = ", ".join(f"{number:,} {_SET_ASIDE.get(why, why)}" for why, number in reasons.items())
        page.paragraph(literal(f"{counted(len(report.set_aside), 'finding')} set aside: {tally}.", "dim"))
    if report.pinned:
        entries = (each.claim.entry for each in report.entries)
        places = ", ".join(place(entry.file, entry.first) for entry in entries if entry.id in report.pinned)
        page.paragraph(literal(f"Pinned: {places}.", "dim"))
    if shown:
        advice = "Go through them with `curator review`, or use `curator apply ID` and `curator reject ID`."
        page.paragraph(literal(advice, "dim"))


def _print_diffs(page: Page, diffs: Iterable[Diff]) -> None:
    for diff in diffs:
        for number, line in enumerate(diff.text.split("\n")[:-1]):
            page.print(literal(line, "bold" if number < 2 else _LINE_STYLES.get(line[:1], "")))
