"""Progress bars."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    SpinnerColumn,
    TextColumn,
    TimeElapsedColumn,
)

from curator.views.page import Page

PATIENCE_SECONDS = 0.4


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """It appears only when the work turns out to be long."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    bar = Progress(*columns, console=Page(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("")
    due = time.monotonic() + PATIENCE_SECONDS

    def advance(step: str, done: int, total: int) -> None:
        bar.update(task, description=step, completed=done, total=total)
        if not bar.live.is_started and time.monotonic() > due:
            bar.start()

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()


@contextmanager
def waiting_bar() -> Iterator[Callable[[str, int, int], None]]:
    """For a few long steps. It shows at once, and its clock runs between them."""
    label = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn(), label, MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Page(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("")
        yield lambda step, done, total: bar.update(task, description=step, completed=done, total=total)
