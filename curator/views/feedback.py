"""The labels, and the order that came of them."""

from typing import TYPE_CHECKING

from rich.text import Text

from curator.service.results import FEWEST_LABELS, FOLDS, Trial
from curator.text.credentials import mask
from curator.text.terminal import printable_line
from curator.views.page import Page, literal

if TYPE_CHECKING:
    from curator.service.feedback.report import Feedback

_SOURCES = {
    "person": "your decisions",
    "agent": "your agent's proposals",
    "implicit": "fixes made or undone by hand",
    "simulated": "a model's judgements",
    "bootstrap": "our own rules; never scored against",
}
_WHOSE = {"owner": "your", "agent": "the agent's", "simulated": "the model's"}


def order_in_words(trial: Trial) -> str:
    if trial.state == "learned":
        return "The order is learned from your decisions."
    if trial.state == "no-better":
        return "The order is the default: the learned one is not clearly better on held-out labels."
    if min(trial.accepted, trial.rejected) < FEWEST_LABELS:
        return (
            f"The order is the default until you have accepted {FEWEST_LABELS} findings and rejected "
            f"{FEWEST_LABELS}; so far {trial.accepted:,} and {trial.rejected:,}."
        )
    return (
        f"The order is the default until you have accepted and rejected in {FOLDS} separate decisions each; "
        f"so far {trial.separate_accepted:,} and {trial.separate_rejected:,}."
    )


def print_feedback(page: Page, found: "Feedback") -> None:
    page.paragraph(literal(order_in_words(found.trials["owner"]), "bold"))
    page.print()
    page.print(_row("Labels", "accepted", "rejected"), style="bold")
    for source, counts in found.counts.items():
        page.print(
            _row(f"  {source}", f"{counts['accepted']:,}", f"{counts['rejected']:,}", _SOURCES[source])
        )
    scored = {judge: trial for judge, trial in found.trials.items() if trial.state != "too-few-labels"}
    if scored:
        page.print()
        page.print(_row("Held out", "learned", "default"), style="bold")
        for judge, trial in scored.items():
            note = (
                f"person and implicit; needs a lead of {trial.margin:.2f}"
                if judge == "owner"
                else "apart; does not decide the order"
            )
            page.print(_row(f"  {judge}", f"{trial.learned:.2f}", f"{trial.default:.2f}", note))
        meaning = "How often an accepted finding comes before a rejected one (AUC); 0.50 is chance."
        page.paragraph(literal(meaning, "dim"), indent=2)
    if found.crowding:
        page.print()
        for each in found.crowding:
            warning = (
                f": the {each.by} {printable_line(mask(each.name))} holds {each.labels:,} of "
                f"{_WHOSE[each.judge]} {each.of:,} {each.side} findings."
            )
            page.paragraph(literal("warning", "bold yellow") + literal(warning))
        page.paragraph("A high score may then mean only that the ranker knows that file or check.")


def _row(name: str, first: str, second: str, note: str = "") -> Text:
    return literal(f"{name:<12}{first:>9}{second:>10}") + literal(note and f"  {note}", "dim")
