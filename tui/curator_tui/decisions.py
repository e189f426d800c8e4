"""Carry out the owner's decisions one at a time, off the drawing thread. The queue changes at once."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from datetime import date
from functools import partial

from curator.service import review
from curator.service.results import Entry, Finding
from curator.service.review import Outcome, Result
from curator.views.page import place, short_place
from curator_tui.app_protocol import MainApp
from curator_tui.dialogs.choose import Choose
from curator_tui.drawing.wrapped_text import GOOD, MUTED, WARY
from curator_tui.review_state import ReviewState, Taken

MOST_REFUSALS_SHOWN = 3

_GUARDED = "OpenClaw guards this file"
_RISK = "OpenClaw may stop loading a file in its trust record once another program has edited it."
_OVERLAY = (
    "An overlay leaves {files} alone. The agent sees the fix once you have run `curator install openclaw`, "
    "and `curator handoff` asks it to edit the file. Your choice holds until you quit."
)


class Decisions:
    def __init__(self, app: MainApp) -> None:
        self.write_anyway: bool | None = None
        """The owner's choice for files under OpenClaw's trust record, once they have made it."""
        self._app = app
        self._turn = asyncio.Lock()
        self._notes_shown: set[str] = set()
        self._taken_by: dict[str, Taken] = {}

    def accept(self, state: ReviewState, finding: Finding, text: str | None = None) -> None:
        """The owner has this one before them, so its fix may be a model's."""
        self._apply(state, [finding], partial(review.apply, text=text, model_fixes=True))

    def accept_together(self, state: ReviewState, findings: Sequence[Finding]) -> None:
        self._apply(state, findings, review.apply)

    def _apply(self, state: ReviewState, findings: Sequence[Finding], apply: Callable[..., Result]) -> None:
        edit = partial(apply, state.as_shown(findings), [finding.id for finding in findings])
        # Another finding on the same entry is about text that is on its way out.
        leaving = {
            finding.id: state.findings_among([finding.entry, *state.entries_of(finding)])
            for finding in findings
        }
        self._start(partial(self._write, edit), state, leaving)

    def archive(self, state: ReviewState, entries: Sequence[Entry]) -> None:
        ids = [entry.id for entry in entries]
        edit = partial(review.archive, state.as_shown(), ids)
        state.archived.update(ids)
        self._start(partial(self._write, edit), state, {key: state.findings_on(key) for key in ids})

    def change(self, state: ReviewState, entry: Entry, edit: Callable[..., Result]) -> None:
        """The next scan tells which findings a change to a section has settled."""
        self._start(partial(self._write, edit), state, {entry.id: state.findings_on(entry.id)})

    def reject(self, state: ReviewState, finding: Finding) -> None:
        work = partial(asyncio.to_thread, review.reject, state.as_shown(), [finding.id])
        self._start(work, state, {finding.id: [finding]})

    def snooze(self, state: ReviewState, finding: Finding, until: date) -> None:
        work = partial(asyncio.to_thread, review.snooze, state.as_shown(), [finding.id], until=until)
        self._start(work, state, {finding.id: [finding]})

    def toggle_pin(self, state: ReviewState, entries: Sequence[Entry]) -> None:
        """Pins them all, unless they all are."""
        lifts = state.is_pinned(entries)
        ids = [entry.id for entry in entries if lifts or entry.id not in state.pinned]
        work = partial(asyncio.to_thread, review.unpin if lifts else review.pin, state.as_shown(), ids)
        state.pinned ^= set(ids)
        archiving = {
            key: [each for each in state.findings_on(key) if each.fix and each.fix.action == "archive"]
            for key in ids
        }
        self._start(work, state, archiving)

    def undo(self, operations: Sequence[str] = ()) -> None:
        """With no operation, the last batch that still stands."""

        async def work() -> Result | None:
            undo, anyway = partial(review.undo, self._app.root, operations), bool(self.write_anyway)
            if not anyway and await asyncio.to_thread(_is_guarded, undo):
                choices = {"Leave the file alone": False, "Write the file anyway": True}
                anyway = bool(await self._app.push_screen_wait(Choose(_GUARDED, choices, _RISK)))
                if not anyway:
                    return None
            result = await asyncio.to_thread(undo, write_anyway=anyway)
            undone = [outcome.id for outcome in result.outcomes if outcome.status == "undone"]
            taken = [each for operation in undone for each in self._taken_by.pop(operation, [])]
            if taken and self._app.state:
                self._app.state.put_back(taken)
                self._app.redraw(returned=min(taken, key=lambda each: each[0])[1])
            return result

        self._start(work, None, {})

    async def finish(self) -> None:
        async with self._turn:
            return

    def _start(
        self,
        work: Callable[[], Awaitable[Result | None]],
        state: ReviewState | None,
        leaving: dict[str, list[Finding]],
    ) -> None:
        """`leaving` holds the findings that each id of the request takes out of the queue."""
        taken = state.take(each for findings in leaving.values() for each in findings) if state else []
        by_id = {key: [each for each in taken if each[1] in findings] for key, findings in leaving.items()}
        self._app.scanner.hold()
        self._app.redraw()
        self._app.run_worker(self._carry_out(work, by_id), group="decisions", exit_on_error=False)

    async def _carry_out(self, work: Callable[[], Awaitable[Result | None]], taken: dict[str, Taken]) -> None:
        try:
            async with self._turn:
                result = await work()
            if result:
                self._note(result, taken)
        except Exception as error:
            self._app.report_error(error)
        finally:
            self._app.scanner.release()
        if (left := [each for group in taken.values() for each in group]) and self._app.state:
            self._app.state.put_back(left)
            self._app.redraw()

    async def _write(self, edit: Callable[..., Result]) -> Result | None:
        if self.write_anyway is None:
            trial = await asyncio.to_thread(edit, dry_run=True)
            overlaid = {each.file for each in trial.outcomes if each.status == "overlaid"}
            # Where the host rewrites the file, an edit would not last, so there is nothing to choose.
            static = self._app.state.report.workspace.static if self._app.state else ()
            if files := sorted(overlaid - {file.name for file in static if file.is_host_maintained}):
                choices = {"Keep fixes as overlays": False, "Write the file anyway": True}
                question = Choose(_GUARDED, choices, _RISK + "\n\n" + _OVERLAY.format(files=", ".join(files)))
                self.write_anyway = await self._app.push_screen_wait(question)
                if self.write_anyway is None:
                    return None
        return await asyncio.to_thread(edit, write_anyway=bool(self.write_anyway))

    def _note(self, result: Result, taken: dict[str, Taken]) -> None:
        """What stays in `taken` goes back to the queue."""
        done = [outcome for outcome in result.outcomes if outcome.status != "refused"]
        refused = [outcome for outcome in result.outcomes if outcome.status == "refused"]
        for outcome in done:
            self._taken_by[outcome.operation] = taken.pop(outcome.id, [])
        for outcome in refused[:MOST_REFUSALS_SHOWN]:
            self._app.warn(f"{place(outcome.file, outcome.line)}: {outcome.message}", "Not done")
        for note in result.notes:
            # A note covers the next finding, so it is not repeated with every decision.
            if note not in self._notes_shown:
                self._notes_shown.add(note)
                self._app.warn(note)
        self._app.status.say(_news(result.outcomes), WARY if refused else GOOD if done else MUTED)
        self._app.journal_changed()


def _is_guarded(undo: Callable[..., Result]) -> bool:
    """Only the trust record can make the difference between these two trials."""
    return not undo(dry_run=True).ok and undo(dry_run=True, write_anyway=True).ok


def _news(outcomes: Sequence[Outcome]) -> str:
    if not outcomes:
        return "Nothing to undo."
    if len(outcomes) == 1:
        (only,) = outcomes
        mark = "✗" if only.status == "refused" else "✓"
        return f"{mark} {short_place(only.file, only.line)}: {only.message}"
    tally = Counter(outcome.status for outcome in outcomes)
    parts = ", ".join(f"{number} {status}" for status, number in tally.items())
    return f"{'!' if tally['refused'] else '✓'} {parts}"
