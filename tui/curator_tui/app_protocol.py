"""What the app's parts need of the app, so that none of them has to import it."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, Protocol, TypeVar

from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.widget import Widget

from curator.service.results import Finding
from curator_tui.review_state import ReviewState
from curator_tui.scanner import Scanner
from curator_tui.status import StatusLine

T = TypeVar("T")


class MainApp(Protocol):
    root: Path
    state: ReviewState | None
    status: StatusLine
    scanner: Scanner

    def redraw(self, returned: Finding | None = None) -> None: ...

    def journal_changed(self) -> None: ...

    def warn(self, message: str, title: str = "") -> None: ...

    def report_error(self, error: BaseException) -> None: ...

    # The rest is Textual's.

    @property
    def focused(self) -> Widget | None: ...

    @property
    def screen_stack(self) -> list[Screen[Any]]: ...

    def notify(
        self,
        message: str,
        *,
        title: str = ...,
        severity: SeverityLevel = ...,
        timeout: float | None = ...,
        markup: bool = ...,
    ) -> None: ...

    def push_screen(self, screen: Screen[T], callback: Callable[[T | None], None]) -> object: ...

    async def push_screen_wait(self, screen: Screen[T]) -> T: ...

    def run_worker(self, work: Awaitable[None], *, group: str = ..., exit_on_error: bool = ...) -> object: ...
