"""What runs leave behind. Standard library only: the start hook reads the progress."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from curator import system
from curator.workspace import Workspace
from curator.workspace.journal import Journal
from curator.workspace.journal.decisions import field

REQUIRED = ("open", "snapshot", "index", "scan", "prompt")
DIGEST = "digest.md"
_PROGRESS, _LOCK = "progress.json", "run.lock"
_LATEST_TIME = 2**35
# `status` holds the lock for a moment, to see whether anyone else does.
_LOCK_SECONDS = 0.25


class Step(NamedTuple):
    name: str
    outcome: str
    """`ok`, `skipped` or `failed`."""
    seconds: float = 0.0
    error: str = ""


class Progress(NamedTuple):
    """Times are seconds since 1970, and 0 for never."""

    started: int = 0
    steps: tuple[Step, ...] = ()
    """Of the run that started then. One that is under way counts as failed, as it has if the run dies."""
    is_finished: bool = True
    succeeded: int = 0
    waiting: tuple[str, ...] = ()
    """The findings that the last finished run left in the queue."""

    @property
    def status(self) -> str:
        return status_of(self.steps)


def status_of(steps: tuple[Step, ...]) -> str:
    if not {step.name for step in steps if step.outcome == "ok"} >= set(REQUIRED):
        return "failed"
    return "degraded" if any(step.outcome == "failed" for step in steps) else "ok"


def run_journal(workspace: Workspace) -> Journal:
    """A file of its own, so that hooks do not read through years of runs to find a decision."""
    return Journal(workspace, "runs.jsonl")


def read_progress(journal: Journal) -> Progress:
    """A damaged file reads as if there had been no run, which makes one due."""
    try:
        data = json.loads(journal.read_file(_PROGRESS) or b"{}")
    except (ValueError, RecursionError):
        return Progress()
    if not isinstance(data, dict) or data.get("v") != 1:
        return Progress()
    started, succeeded = (min(max(0, field(data, key, 0)), _LATEST_TIME) for key in ("started", "succeeded"))
    steps = tuple(_step(each) for each in field(data, "steps", []) if isinstance(each, dict))
    waiting = tuple(map(str, field(data, "waiting", [])))
    return Progress(started, steps, data.get("is_finished") is not False, succeeded, waiting)


def save_progress(journal: Journal, progress: Progress) -> None:
    data = {"v": 1, **progress._asdict(), "steps": steps_data(progress.steps)}
    journal.write_file(_PROGRESS, json.dumps(data).encode())


def steps_data(steps: tuple[Step, ...]) -> list[dict[str, object]]:
    return [step._asdict() | {"error": step.error or None} for step in steps]


@contextmanager
def run_lock(journal: Journal) -> Iterator[bool]:
    """Whether this process got it. It lies with the journal, because the cache may be deleted."""
    with journal.locked():
        lock = journal.open_file(_LOCK, os.O_RDWR | os.O_CREAT)
    try:
        yield system.take_lock(lock, _LOCK_SECONDS)
    finally:
        os.close(lock)


def is_running(journal: Journal) -> bool:
    try:
        lock = journal.open_file(_LOCK, os.O_RDONLY)
    except FileNotFoundError:
        return False
    try:
        return not system.take_lock(lock, 0)
    finally:
        os.close(lock)


def _step(data: dict[str, Any]) -> Step:
    seconds = data.get("seconds")
    name, outcome, error = (field(data, key, "") for key in ("name", "outcome", "error"))
    return Step(name, outcome, seconds if isinstance(seconds, float) else 0.0, error)
