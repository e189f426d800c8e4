"""Scan in a thread: at the start, when asked, and whenever the files change."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from curator.errors import CuratorError
from curator.service.results import Fit, Report
from curator.service.scan import Progress, open_workspace
from curator.service.source_lines import Stamps, host_fits, stamps_of

Scan = Callable[..., Report]
"""Called as `curator.scan` is."""

WATCH_SECONDS = 1.5
# A scan competes with drawing, so it waits for a pause in the owner's decisions.
PAUSE_SECONDS = 0.4
_PROGRESS_SECONDS = 0.1


class _OvertakenError(Exception):
    """The scan's result would be out of date."""


@dataclass
class Scanner:
    root: Path
    as_of: date | None
    scan: Scan
    on_progress: Progress
    on_report: Callable[[Report, dict[str, Fit]], None]
    on_error: Callable[[Exception], None]
    after_first: Callable[[Report], None]
    """Runs in the scan's thread, and may write to the journal."""

    def __post_init__(self) -> None:
        self.is_due = True
        self._is_first = True
        self._holds = 0
        self._round = 0
        self._stamps: Stamps = {}
        self._step = ("Reading", 0, 1)
        self._wake = asyncio.Event()

    def ask(self) -> None:
        """Drop the scan that is under way, if any, and make a new one."""
        self._round += 1
        self.is_due = True
        self._wake.set()

    def hold(self) -> None:
        """No scan reports until `release`, since it could have seen the files before a write."""
        self._holds += 1
        self.ask()

    def release(self) -> None:
        self._holds -= 1
        self.ask()

    async def run(self) -> None:
        try:
            while True:
                self._wake.clear()
                if self.is_due and not self._holds:
                    await self._scan_once(self._round)
                if await self._woken_within(WATCH_SECONDS):
                    while await self._woken_within(PAUSE_SECONDS):
                        pass
                elif await asyncio.to_thread(self._look) != self._stamps:
                    self.is_due = True
        finally:
            # The process cannot end before the thread does.
            self._round += 1

    async def _woken_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._wake.wait(), seconds)
        woken = self._wake.is_set()
        self._wake.clear()
        return woken

    async def _scan_once(self, number: int) -> None:
        self._step = ("Reading", 0, 1)
        work = asyncio.ensure_future(asyncio.to_thread(self._read, number))
        while not work.done():
            self.on_progress(*self._step)
            await asyncio.wait([work], timeout=_PROGRESS_SECONDS)
        if number != self._round:
            return
        self.is_due = False
        if isinstance(result := work.result(), Exception):
            self.on_error(result)
        else:
            self.on_report(*result)

    def _read(self, number: int) -> tuple[Report, dict[str, Fit]] | Exception:
        def progress(step: str, done: int, total: int) -> None:
            if number != self._round:
                raise _OvertakenError
            self._step = step, done, total

        try:
            self._stamps = self._look()
            report = self.scan(self.root, as_of=self.as_of, progress=progress)
            if self._is_first:
                self._is_first = False
                self.after_first(report)
                # Our own record is no reason to scan again.
                journal = report.workspace.state_dir
                self._stamps |= {
                    path: stamp for path, stamp in self._look().items() if path.parent == journal
                }
            return report, host_fits(report.workspace)
        except Exception as error:
            return error

    def _look(self) -> Stamps:
        """A workspace that cannot be opened has no stamps; the scan then says why."""
        try:
            return stamps_of(open_workspace(self.root))
        except (CuratorError, OSError):
            return {}
