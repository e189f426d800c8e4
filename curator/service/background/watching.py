"""Keep running passes in the foreground, each in a child process that takes its leaks with it."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NoReturn

import schedule

from curator.service.background.records import read_progress, run_journal
from curator.service.background.timing import CLAIM, HOUR, expect_runs, is_due, schedule_file
from curator.workspace import Workspace
from curator.workspace.journal import JournalError

_SECONDS_BETWEEN_LOOKS = 30
_GRACE_SECONDS = 10
# A run stops itself after an hour, unless it hangs where Python cannot interrupt it.
_MOST_SECONDS = HOUR + 300

Tell = Callable[[Workspace, str], None]


def watch(workspaces: Sequence[Workspace], every: int, arguments: Sequence[str], tell: Tell) -> NoReturn:
    """Until it is interrupted. With `every` 0, the setting gives the seconds between runs."""
    scheduler = schedule.Scheduler()
    try:
        for workspace in workspaces:
            expect_runs(workspace, every)
            watched = _Watched(workspace, every or workspace.settings.run_every_hours * HOUR, arguments, tell)
            # `schedule` replays no missed job, so it only looks often, and the last run's time decides.
            scheduler.every(min(watched.every, _SECONDS_BETWEEN_LOOKS)).seconds.do(watched.look)
        scheduler.run_all()
        while True:
            idle = scheduler.idle_seconds or 0
            time.sleep(min(max(0, idle), _SECONDS_BETWEEN_LOOKS))
            if idle > _SECONDS_BETWEEN_LOOKS:
                # The clock was set back, and the jobs would wait for it.
                scheduler.run_all()
            scheduler.run_pending()
    except KeyboardInterrupt:
        # The owner meant it. After any other end, the missing runs are reported.
        for workspace in workspaces:
            schedule_file(workspace, CLAIM).unlink(missing_ok=True)
        raise


class _Watched:
    def __init__(self, workspace: Workspace, every: int, arguments: Sequence[str], tell: Tell) -> None:
        self.every = every
        self._workspace, self._arguments, self._tell = workspace, arguments, tell
        self._tried = 0.0

    def look(self) -> None:
        now = time.time()
        # A run that keeps failing is tried hourly, and not at every look.
        if 0 <= now - self._tried < min(self.every, HOUR):
            return
        with suppress(JournalError):
            if not is_due(read_progress(run_journal(self._workspace)), self.every, now):
                return
        self._tried = now
        try:
            output = self._run()
        except (OSError, subprocess.TimeoutExpired) as error:
            output = f"failed: {error}"
        self._tell(self._workspace, output)

    def _run(self) -> str:
        command = [sys.executable, "-P", "-m", "curator", "run", "--workspace", str(self._workspace.root)]
        # In a session of its own, Ctrl-C reaches it once, from us.
        with subprocess.Popen(
            [*command, *self._arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as child:
            try:
                output = child.communicate(timeout=_MOST_SECONDS)[0].decode("utf-8", "replace").strip()
            finally:
                _end(child)
        return output if child.returncode >= 0 else f"failed: killed by signal {-child.returncode}"


def _end(child: "subprocess.Popen[bytes]") -> None:
    child.terminate()
    try:
        with suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)
    finally:
        child.kill()
