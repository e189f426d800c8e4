"""What a judge has read, and what nobody has."""

from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from curator.service.configuration import likely_agent
from curator.service.judges import CODE_OFFER
from curator.service.results import Report, Workspace
from curator.text.plurals import counted
from curator.text.terminal import printable_line
from curator.views.page import Page, literal

if TYPE_CHECKING:
    from curator.service.verify import Plan, Summary

NOTHING_DUE = "No entry is due: nothing has changed since the judge read them."
ONLY_SKIPPED = "Nothing was sent: every entry that is due was skipped."


def how_to_judge(workspace: Workspace) -> str:
    settings = workspace.settings
    if settings.judge or settings.model_url or settings.model_command:
        return "Run `curator verify`."
    if agent := likely_agent(workspace):
        return f"Run `curator verify --with {agent}`."
    return "Run `curator verify --export FILE` and have a model answer it, or give --model-url and --model."


def print_unread(page: Page, report: Report) -> None:
    if unread := report.unread:
        entries = counted(unread, "entry", "entries")
        words = f"Nobody has read {entries} against the later notes, so more may be untrue."
        page.paragraph(Text.assemble((words, "yellow"), " ", how_to_judge(report.workspace)))


def why_idle(due: "Plan | None") -> str:
    return ONLY_SKIPPED if due and due.skipped else NOTHING_DUE


def print_code_offer() -> None:
    Page(stderr=True).paragraph(literal(CODE_OFFER, "dim"))


def print_code_choice(is_allowed: bool, saved_in: Path) -> None:
    what = "excerpts of code and commit messages" if is_allowed else "no code"
    Page(stderr=True).paragraph(f"From now on the judge gets {what}, in every workspace: see {saved_in}.")


def print_skipped(due: "Plan") -> None:
    for problem in due.skipped:
        Page(stderr=True).paragraph(printable_line(f"warning: {problem.file}: {problem.message}"))


def print_summary(summary: "Summary", agent_to_offer: str, remembered_in: Path | None, idle: str) -> None:
    page = Page()
    if summary.answered or summary.refused:
        checked, faults = counted(summary.checked, "entry", "entries"), counted(summary.faults, "fault")
        page.paragraph(f"{summary.model} checked {checked}, and found {faults}.")
    elif not summary.error:
        page.paragraph(idle)
    if found := [f"{name} ({count})" for name, count in summary.verdicts.most_common() if name != "holds"]:
        page.field("found", ", ".join(found))
    if summary.gaps:
        page.field("to add", ", ".join(f"{name} ({count})" for name, count in summary.gaps.items()))
    if summary.blocks:
        page.field("proposed", f"to reorganise {counted(summary.blocks, 'block')}")
    for label, refusals in (("refused", summary.refused), ("no fix", summary.dropped)):
        for each in refusals:
            page.field(label, printable_line(f"{each.place or f'packet {each.packet}'}: {each.why}"))
    if summary.tokens:
        page.field("tokens", f"{summary.tokens['input']:,} in, {summary.tokens['output']:,} out")
    elif summary.characters:
        page.field("sent", f"{summary.characters:,} characters; {summary.model} reports no tokens")
    if summary.faults or summary.blocks:
        page.paragraph("See what it found with `curator review` or `curator scan`.")
    if remembered_in:
        page.paragraph(
            f"{summary.model} is now the judge in {remembered_in}, and `curator run` will ask it too."
        )
    elif agent_to_offer and not summary.error:
        advice = f"To have background runs ask it too: curator verify --with {agent_to_offer} --remember"
        page.paragraph(literal(advice, "dim"))
