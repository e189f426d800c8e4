"""What the app asks of a tab, and a tab of the app."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Protocol, TypeVar, cast

from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static, TabPane

from curator.service.gains import Tally
from curator.service.results import Finding
from curator_tui.app_protocol import MainApp
from curator_tui.decisions import Decisions
from curator_tui.drawing.wrapped_text import TextBlock
from curator_tui.panes import Reader
from curator_tui.review_state import ReviewState

T = TypeVar("T")


class TabbedApp(MainApp, Protocol):
    decisions: Decisions
    tally: Tally
    shows_scores: bool

    @property
    def tab(self) -> "CuratorTab": ...

    def open_tab(self, tab: "CuratorTab") -> None: ...


class CuratorTab(TabPane):
    """A binding with a tooltip is listed in the help, and in the palette while `check_action` allows it."""

    TITLE: ClassVar[str]
    ABOUT: ClassVar[str]
    MARKS: ClassVar[Mapping[str, str]] = {}
    HAS_SCORES: ClassVar[bool] = False

    def __init__(self, number: int) -> None:
        super().__init__(f"{number} {self.TITLE}", id=self.TITLE.lower())
        self.text = Static()
        self.reader = Reader(self.text, classes="pane")
        """The pane for prose, which each tab places where it likes."""
        self._is_stale = True

    @property
    def main(self) -> TabbedApp:
        return cast(TabbedApp, self.app)

    @property
    def state(self) -> ReviewState | None:
        return self.main.state

    def draw(self, state: ReviewState) -> None:
        """Called while the tab is open and the state has changed, so a hidden tab costs nothing."""
        raise NotImplementedError

    def enter(self) -> None:
        if self._is_stale:
            self.state_changed()
        self.screen.set_focus(
            next((each for each in self.query(".pane") if each.has_class("first")), self.reader)
        )

    def state_changed(self) -> None:
        self._is_stale = True
        if self.state and self.main.tab is self:
            self._is_stale = False
            self.draw(self.state)
            self.refresh_bindings()

    def journal_changed(self) -> None:
        """A decision was recorded, here or by another process."""

    def finding_returned(self, finding: Finding) -> None:
        """An undo put this finding back in the queue."""

    def show_notice(self, notice: Content) -> None:
        """There is no report yet."""
        self.text.update(TextBlock().add().add(notice))

    def fetch(self, group: str, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """Do `work` in a thread. A later fetch of the group overtakes it, and an error is only shown."""

        async def run() -> None:
            try:
                then(await asyncio.to_thread(work))
            except Exception as error:
                self.main.report_error(error)

        # Not yet a coroutine, which would warn if it were overtaken before it began.
        self.run_worker(cast(Any, run), group=group, exclusive=True, exit_on_error=False)


def key(name: str, keys: str, label: str, meaning: str, *, footer: bool = False) -> Binding:
    """`name` is the binding's id, `tab.action`."""
    return Binding(keys, name.partition(".")[2], label, footer, tooltip=meaning, id=name)
