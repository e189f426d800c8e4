"""When a run is due, and when its absence is worth a word. Standard library only."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from curator import system
from curator.workspace import Workspace

if TYPE_CHECKING:
    from curator.service.background.records import Progress

HOUR = 3600
LAUNCHER, CLAIM = ".sh", ".json"
# A computer that was off for the night has missed nothing worth mentioning.
_SHORTEST_SILENCE = 24 * HOUR


class Timetable(NamedTuple):
    every: int
    """Seconds."""
    since: int
    """When runs were put on a schedule; 0 if they are made by hand."""


def schedules_folder() -> Path:
    """With the settings, where neither a clone nor a cleared cache can change what is expected."""
    return system.config_home() / "schedules"


def schedule_file(workspace: Workspace, suffix: str) -> Path:
    return schedules_folder() / f"{workspace.usual_cache_dir.name}{suffix}"


def timetable_of(workspace: Workspace) -> Timetable:
    every, since = workspace.settings.run_every_hours * HOUR, 0
    with suppress(OSError):
        since = int(schedule_file(workspace, LAUNCHER).stat().st_mtime)
    with suppress(OSError, ValueError, TypeError, KeyError, OverflowError):
        claim = schedule_file(workspace, CLAIM)
        since = since or int(claim.stat().st_mtime)
        every = max(0, int(json.loads(claim.read_bytes())["every_seconds"])) or every
    return Timetable(every, since)


def expect_runs(workspace: Workspace, every: int = 0) -> None:
    """Say that something runs this workspace regularly, so that it is noticed if that stops."""
    claim, text = schedule_file(workspace, CLAIM), json.dumps({"v": 1, "every_seconds": every})
    if not claim.is_file() or claim.read_bytes() != text.encode():
        system.make_folder(claim.parent)
        claim.write_text(text, "utf-8")
        system.give_to_owner(claim)


def is_due(progress: "Progress", every: int, now: float) -> bool:
    """A little early, or an hourly timer would miss each turn by seconds. A clock set back counts too."""
    if progress.status == "failed":
        return True
    return not 0 <= now - progress.started < every - min(every // 10, HOUR // 6)


def is_overdue(progress: "Progress", timetable: Timetable, now: float) -> bool:
    last = max(progress.succeeded, timetable.since)
    return bool(last) and now - last > max(_SHORTEST_SILENCE, 2 * timetable.every)


def local_time(moment: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))


def utc_time(moment: int) -> str | None:
    return system.utc_time(moment) if moment else None


def warning_for(workspace: Workspace) -> str:
    """One line if scheduled runs are failing or have stopped. It quotes nothing that the workspace holds."""
    timetable = timetable_of(workspace)
    if not timetable.since:
        return ""
    # Imported here, so that a start hook without a schedule does not pay for them.
    from curator.service.background.records import read_progress, run_journal
    from curator.workspace.journal import JournalError

    try:
        progress = read_progress(run_journal(workspace))
    except JournalError:
        return "Scheduled curation cannot use its journal. `curator status` says why."
    if progress.started and progress.is_finished and progress.status == "failed":
        trouble = "failed on its last run"
    elif is_overdue(progress, timetable, time.time()):
        trouble = "is overdue"
    else:
        return ""
    last = "no success yet"
    if progress.succeeded:
        last = f"last success {local_time(progress.succeeded)}; findings waiting: {len(progress.waiting)}"
    return f"Scheduled curation {trouble} ({last}). See `curator status`."
