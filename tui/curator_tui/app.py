"""The app: its frame, the keys that work everywhere, and the wiring between scans and tabs."""

import asyncio
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer, Static, TabbedContent
from textual.worker import Worker, WorkerState

import curator
from curator.errors import CuratorError
from curator.service.background.status import run_state_of
from curator.service.configuration import remember_theme, remembered_theme
from curator.service.feedback.report import record_implicit_labels
from curator.service.gains import Tally
from curator.service.results import Finding, Fit, Report
from curator.service.review import keep_snapshots
from curator.text.credentials import mask
from curator.text.plurals import counted
from curator.text.terminal import printable, printable_line
from curator_tui.decisions import Decisions
from curator_tui.dialogs.help import Help
from curator_tui.drawing.judging import unread_fact
from curator_tui.drawing.wrapped_text import BAD, MUTED, literal
from curator_tui.judging import GROUP, Judging
from curator_tui.panes import WIDE
from curator_tui.review_state import ReviewState
from curator_tui.scanner import Scan, Scanner
from curator_tui.status import StatusLine, progress_bar, runs_fact
from curator_tui.tabs import TABS
from curator_tui.tabs.tab import CuratorTab
from curator_tui.themes import DARK, LIGHT

_WARNING_SECONDS = 10
_MOVING = {
    "j k ↑ ↓": "Move, or scroll",
    "g G": "Go to the first or last row",
    "tab": "Go to the next pane",
    f"1 to {len(TABS)}": "Open a tab",
    "^p": "Search all commands",
}


class CuratorApp(App[None]):
    TITLE = "curator"
    CSS_PATH = "curator.tcss"
    AUTO_FOCUS = None
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "verify", "Verify", tooltip="Have a model judge the unread entries", id="app.verify"),
        Binding("V", "stop_judge", "Stop", tooltip="Stop the judge, and keep its answers", id="app.stop"),
        Binding("u", "undo", "Undo", tooltip="Take back the last decision", id="app.undo"),
        Binding(
            "i",
            "flip_scores",
            "Scores",
            False,
            tooltip="Show or hide how the entry was scored",
            id="app.scores",
        ),
        Binding("ctrl+r", "rescan", "Rescan", False, tooltip="Check the workspace again", id="app.rescan"),
        Binding("t", "flip_theme", "Light or dark", False, tooltip="Switch the theme", id="app.theme"),
        Binding("question_mark", "help", "Help", tooltip="List the keys and marks", id="app.help"),
        Binding("q", "quit", "Quit", tooltip="Leave; every decision is already saved", id="app.quit"),
        *(
            Binding(str(number), f"open({number})", tab.TITLE, False, id=f"app.{tab.TITLE.lower()}")
            for number, tab in enumerate(TABS, 1)
        ),
    ]

    def __init__(self, root: Path, as_of: date | None = None, *, scan: Scan = curator.scan) -> None:
        super().__init__()
        self.root = root
        self.state: ReviewState | None = None
        self.status = StatusLine()
        self.tabs = [tab(number) for number, tab in enumerate(TABS, 1)]
        self.tally = Tally()
        self._scan = scan
        self.scanner = Scanner(
            root,
            as_of,
            self._scan_and_tally,
            self._show_progress,
            self._show_report,
            self._show_failure,
            self._learn,
        )
        self.shows_scores = False
        self.decisions = Decisions(self)
        self.judging = Judging(self)
        self._tabbed = TabbedContent()
        self._sorts_anew = False
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        chosen = os.environ.get("TEXTUAL_THEME") or remembered_theme()
        self.theme = chosen if chosen in self.available_themes else DARK.name
        self._noted_theme = self.theme

    @property
    def tab(self) -> CuratorTab:
        return next((tab for tab in self.tabs if tab.id == self._tabbed.active), self.tabs[0])

    @property
    def is_busy(self) -> bool:
        """A scan, a decision or a read has yet to finish. The owner does not wait for a judge."""
        return self.scanner.is_due or any(
            each.group not in ("scans", GROUP) and not each.is_finished for each in self.workers
        )

    def compose(self) -> ComposeResult:
        name = literal(printable_line(self.root.name), MUTED)
        yield Static(literal("curator ", "bold $text-accent") + name, id="brand")
        with self._tabbed:
            yield from self.tabs
        yield self.status
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.watch(self, "theme", self._note_theme, init=False)
        self.run_worker(self._keep_scanning(), group="scans", exit_on_error=False)

    def on_tabbed_content_tab_activated(self) -> None:
        self.tab.enter()

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        if event.state is WorkerState.ERROR and event.worker.error:
            self.report_error(event.worker.error)

    def open_tab(self, tab: CuratorTab) -> None:
        self._tabbed.active = tab.id or ""
        tab.enter()

    def redraw(self, returned: Finding | None = None) -> None:
        for tab in self.tabs:
            if returned:
                tab.finding_returned(returned)
            tab.state_changed()

    def journal_changed(self) -> None:
        for tab in self.tabs:
            tab.journal_changed()

    def warn(self, message: str, title: str = "") -> None:
        self.notify(
            printable(message), title=title, severity="warning", timeout=_WARNING_SECONDS, markup=False
        )

    def report_error(self, error: BaseException) -> None:
        message = _in_words(error)
        self.status.say(f"✗ {message}", BAD)
        self.notify(message, severity="error", timeout=_WARNING_SECONDS, markup=False)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if screen is self.screen_stack[0]:
            for owner in (self.tab, self):
                for key, binding in self._explained_keys(owner):
                    run = partial(self.run_action, binding.action, owner)
                    yield SystemCommand(binding.description, f"{binding.tooltip} ({key})", run)
            for tab in self.tabs:
                if tab is not self.tab:
                    yield SystemCommand(f"Open {tab.TITLE}", tab.ABOUT, partial(self.open_tab, tab))
        yield SystemCommand("Theme", "Choose among all themes", self.action_change_theme)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("verify", "stop_judge"):
            return self.judging.is_running == (action == "stop_judge")
        return self.tab.HAS_SCORES if action == "flip_scores" else True

    def action_verify(self) -> None:
        self.judging.start()

    def action_stop_judge(self) -> None:
        self.judging.stop()

    def action_open(self, number: int) -> None:
        self.open_tab(self.tabs[number - 1])

    def action_undo(self) -> None:
        self.decisions.undo()

    def action_rescan(self) -> None:
        self._sorts_anew = True
        self.scanner.ask()

    def action_flip_scores(self) -> None:
        self.shows_scores = not self.shows_scores
        self.redraw()
        self.tab.reader.scroll_home(animate=False, immediate=True)

    def action_flip_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def action_help(self) -> None:
        here, everywhere = (
            {key: binding.tooltip for key, binding in self._explained_keys(owner, possible_only=False)}
            for owner in (self.tab, self)
        )
        sections = {self.tab.TITLE: here, "Marks": self.tab.MARKS, "Everywhere": _MOVING | everywhere}
        self.push_screen(Help(self.tab.ABOUT, sections))

    async def action_quit(self) -> None:
        async def leave() -> None:
            await self.decisions.finish()
            self.exit()

        self.judging.stop()
        # A decision may be waiting for the answer to a dialog.
        if len(self.screen_stack) > 1:
            self.screen.dismiss(None)
        self.run_worker(leave())

    def _explained_keys(
        self, owner: "CuratorTab | CuratorApp", *, possible_only: bool = True
    ) -> Iterator[tuple[str, Binding]]:
        for binding in (each for each in owner.BINDINGS if isinstance(each, Binding) and each.tooltip):
            if not possible_only or owner.check_action(binding.action.partition("(")[0], ()):
                yield self.get_key_display(binding), binding

    async def _keep_scanning(self) -> None:
        try:
            await asyncio.to_thread(keep_snapshots, self.root)
        except (CuratorError, OSError) as error:
            self.warn(f"No snapshot was taken: {_in_words(error)}")
        await self.scanner.run()

    def _scan_and_tally(self, root: Path, **options: Any) -> Report:
        report = self._scan(root, **options)
        # The scan has reported a journal that cannot be read.
        with suppress(CuratorError, OSError):
            self.tally.note(report)
        return report

    def _note_theme(self, name: str) -> None:
        if name != self._noted_theme:
            self._noted_theme = name
            remember_theme(name)

    def _learn(self, report: Report) -> None:
        try:
            record_implicit_labels(report)
        except (CuratorError, OSError) as error:
            self.warn(f"Changes made by hand were not noted: {_in_words(error)}")

    def _show_progress(self, step: str, done: int, total: int) -> None:
        self.status.set_fact("scan", progress_bar(step, done, total))
        if self.state is None:
            for tab in self.tabs:
                tab.show_notice(progress_bar(step, done, total))

    def _show_report(self, report: Report, fits: dict[str, Fit]) -> None:
        earlier = self.state.findings if self.state else []
        if self._sorts_anew or not earlier:
            is_learned = report.trial and report.trial.state == "learned"
            self.status.set_fact("order", literal("learned order" if is_learned else "", MUTED))
            earlier, self._sorts_anew = [], False
        self.state = ReviewState(report, fits, earlier)
        entries = counted(len(report.entries), "entry", "entries")
        self.status.set_fact("scan", literal(f"{entries} · {report.as_of}", MUTED))
        self.status.set_fact("unread", unread_fact(report))
        self._show_runs(report)
        self.redraw()
        self.journal_changed()

    def _show_runs(self, report: Report) -> None:
        # The scan has reported a journal that cannot be read.
        with suppress(CuratorError, OSError):
            self.status.set_fact("runs", runs_fact(run_state_of(report.workspace, report.as_of)))

    def _show_failure(self, error: Exception) -> None:
        self.status.set_fact("scan", literal("scan failed · ^r tries again", BAD))
        self.report_error(error)
        if self.state is None:
            for tab in self.tabs:
                tab.show_notice(literal(f"The scan failed: {_in_words(error)}", BAD))


def _in_words(error: BaseException) -> str:
    expected = isinstance(error, CuratorError | OSError)
    return printable_line(mask(str(error) if expected else f"{type(error).__name__}: {error}"))
