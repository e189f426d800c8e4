"""How the runs of a workspace stand, for people."""

from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

from curator.hosts.common.reach import is_file
from curator.service.background import records, timing
from curator.service.background.records import Step
from curator.text.credentials import mask
from curator.workspace import Workspace


@dataclass(frozen=True, slots=True)
class RunState:
    """Times are seconds since 1970, and 0 for never."""

    last_success: int
    last_start: int
    last_status: str
    """`ok`, `degraded`, `failed` or `running`; empty before the first run."""
    steps: tuple[Step, ...]
    is_scheduled: bool
    every_seconds: int
    is_overdue: bool
    left_waiting: int
    digest: Path | None
    log: Path | None

    @property
    def errors(self) -> list[str]:
        return [f"{step.name}: {step.error}" for step in self.steps if step.error]


def run_state_of(workspace: Workspace, as_of: date | None = None) -> RunState:
    """It writes nothing. Raises JournalError."""
    journal, timetable = records.run_journal(workspace), timing.timetable_of(workspace)
    is_running = records.is_running(journal)
    progress = records.read_progress(journal)
    steps = tuple(step._replace(error=mask(step.error)) for step in progress.steps)
    status = records.status_of(steps) if progress.started else ""
    if not progress.is_finished and (is_running or records.is_running(journal)):
        status, steps = "running", steps[:-1]
    now = datetime.now()
    if as_of:
        now = datetime.combine(max(as_of, date(1971, 1, 1)), now.time())
    digest, log = journal.folder / records.DIGEST, log_path(workspace)
    return RunState(
        progress.succeeded,
        progress.started,
        status,
        steps,
        bool(timetable.since),
        timetable.every,
        timing.is_overdue(progress, timetable, now.timestamp()),
        len(progress.waiting),
        digest if is_file(digest) else None,
        log if is_file(log) else None,
    )


def log_path(workspace: Workspace) -> Path:
    return workspace.usual_cache_dir / "schedule.log"
