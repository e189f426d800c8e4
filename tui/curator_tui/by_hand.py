"""The owner's own changes to an entry or section. Each shows its diff before it is made."""

from collections.abc import Callable
from functools import partial

from curator.errors import CuratorError
from curator.service import review, sections
from curator.service.results import Entry
from curator.service.review import Result
from curator.text.plain import shorten
from curator.views.page import short_place
from curator_tui.dialogs.choose import Choose
from curator_tui.dialogs.confirm import Confirm
from curator_tui.dialogs.edit import Edit, edit_outside
from curator_tui.drawing.operations import draw_trial
from curator_tui.drawing.wrapped_text import MUTED
from curator_tui.review_state import ReviewState
from curator_tui.tabs.tab import CuratorTab

_LONGEST_NAME = 44

Change = Callable[..., Result]
"""Called as `review.archive` is, once it has its report and ids."""


class ByHand:
    def __init__(self, tab: CuratorTab, state: ReviewState, entry: Entry) -> None:
        self._tab, self._main, self._state, self._entry = tab, tab.main, state, entry
        self._report = state.as_shown()
        is_section = entry.form == "heading"
        self._name = (
            f"the section “{shorten(entry.body, _LONGEST_NAME)}”"
            if is_section
            else short_place(entry.file, entry.first)
        )

    def edit(self) -> None:
        old = review.text_of(self._report, self._entry.id)
        self._main.push_screen(Edit(f"Edit {self._name}", old, old), partial(self._save, old))

    def edit_outside(self) -> None:
        old = review.text_of(self._report, self._entry.id)
        try:
            text = edit_outside(self._tab.app, old)
        except (CuratorError, OSError, UnicodeError) as error:
            self._main.report_error(error)
        else:
            if self._is_change(old, text):
                self._offer("Save", partial(review.edit, self._report, self._entry.id, text))

    def archive(self) -> None:
        self._offer("Archive", partial(review.archive, self._report, [self._entry.id]))

    def move(self) -> None:
        entry, move = self._entry, partial(review.move, self._report, self._entry.id)
        topic, pointer = sections.topic_for(self._report, entry)
        choices: dict[str, Change] = {
            f"A new file, {topic}": partial(move, topic_file=topic, pointer=pointer)
        }
        for heading in sections.other_headings(self._report, entry):
            title = "  " * len(heading.headings) + shorten(heading.body, _LONGEST_NAME)
            choices[f"{heading.first:>4}  {title}"] = partial(move, under=heading.id)
        self._main.push_screen(
            Choose(f"Move {self._name} to", choices),
            lambda chosen: self._offer("Move", chosen) if chosen else None,
        )

    def _save(self, old: str, text: str | None) -> None:
        if text is not None and self._is_change(old, text):
            self._make(partial(review.edit, self._report, self._entry.id, text))

    def _is_change(self, old: str, text: str) -> bool:
        if text.strip() in ("", old.strip()):
            self._main.status.say("Nothing changed. To remove an entry, archive it with x.", MUTED)
            return False
        return True

    def _offer(self, verb: str, change: Change) -> None:
        def ask(trial: Result) -> None:
            (outcome,) = trial.outcomes
            if outcome.status == "refused":
                self._main.warn(
                    f"{short_place(outcome.file, outcome.line)}: {outcome.message}", "Not possible"
                )
                return
            self._main.push_screen(
                Confirm(f"{verb} {self._name}?", draw_trial(outcome), verb),
                lambda agreed: self._make(change) if agreed else None,
            )

        # Whether a guarded file is written is asked afterwards, and the diff is the same.
        self._tab.fetch("trial", partial(change, dry_run=True, write_anyway=True), ask)

    def _make(self, change: Change) -> None:
        self._main.decisions.change(self._main.state or self._state, self._entry, change)
