"""Whether runs are happening, and what waits for the owner. Nothing here writes inside the workspace."""

import sqlite3
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from curator.checks.scan.scanner import scan
from curator.errors import CuratorError
from curator.service.background.records import steps_data
from curator.service.background.run import in_words
from curator.service.background.run_state import RunState, run_state_of
from curator.service.background.schedulers import working_scheduler
from curator.service.background.timing import utc_time
from curator.service.profiles import ListedAgent, several_agents
from curator.service.scan import Folder, open_workspace
from curator.service.schema import SCHEMA
from curator.workspace.journal import Journal, JournalError
from curator.workspace.journal.opinions import Answered, read_answered

__all__ = ["RunState", "Status", "run_state_of", "status", "status_data"]


@dataclass(frozen=True, slots=True)
class Status:
    runs: RunState
    waiting: int
    checks: dict[str, int]
    scan_error: str = ""
    """If there is one, `waiting` is what the last run left."""
    agents: tuple[ListedAgent, ...] = ()
    """Those of the workspace's hosts that have several."""
    audit: Answered | None = None
    """The last answer of a judge, in a run or outside one."""

    @property
    def can_schedule(self) -> bool:
        """It asks the schedulers, so it is read only where advice is due."""
        return bool(working_scheduler())


def status(workspace: Folder = None, *, as_of: date | None = None) -> Status:
    """The queue is counted afresh, since the owner may have been through it after the last run."""
    found = open_workspace(workspace)
    runs, agents = run_state_of(found, as_of), tuple(several_agents(found.hosts))
    try:
        queue = scan(found, as_of or date.today()).queue
    except (CuratorError, OSError, sqlite3.Error) as error:
        return Status(runs, runs.left_waiting, {}, in_words(error), agents)
    audit = None
    with suppress(JournalError):
        audit = next(reversed(read_answered(Journal(found))), None)
    return Status(
        runs,
        len(queue),
        dict(Counter(each.check for each in queue).most_common()),
        agents=agents,
        audit=audit,
    )


def status_data(found: Status) -> dict[str, object]:
    runs = found.runs
    last = {"started": utc_time(runs.last_start), "status": runs.last_status, "steps": steps_data(runs.steps)}
    return {
        "schema": SCHEMA,
        "last_success": utc_time(runs.last_success),
        "last_run": last if runs.last_start else None,
        "scheduled": runs.is_scheduled,
        "every_seconds": runs.every_seconds,
        "overdue": runs.is_overdue,
        "waiting": found.waiting,
        "checks": found.checks,
        "scan_error": found.scan_error or None,
        "digest": str(runs.digest) if runs.digest else None,
        "log": str(runs.log) if runs.log else None,
        "agents": [
            {
                "host": each.host,
                "profile": each.profile,
                "agent": each.agent or None,
                "workspace": str(each.workspace),
                "default": each.is_default,
            }
            for each in found.agents
        ],
    }
