"""Bring the cache up to date in a process of its own, one at a time for a workspace."""

import os
import sys
from datetime import date
from pathlib import Path

from curator import system
from curator.workspace import Workspace, find_workspace

LOCK_NAME = "refresh.lock"
_NICENESS = 10
_MOST_SECONDS = 1800


def start_refresh(workspace: Workspace) -> None:
    """The child inherits the lock, so no second one can start in between."""
    system.make_folder(workspace.cache_dir, 0o700)
    lock = system.open_or_create(workspace.cache_dir / LOCK_NAME, os.O_RDWR)
    try:
        if system.take_lock(lock, 0):
            # Without -P, a project with a folder named curator would be run in our place.
            system.start_detached([sys.executable, "-P", "-m", __name__, str(workspace.root)], lock)
    finally:
        os.close(lock)


def _refresh(root: Path) -> None:
    from curator.checks.scan.scanner import with_index
    from curator.context.recall.calibration import current_calibration
    from curator.service import prompt
    from curator.service.hooks.session import forget_old_sessions

    workspace = find_workspace(root)
    # Recall first: the next message may be seconds away.
    with_index(workspace, date.today(), lambda index: current_calibration(index, workspace.cache_dir))
    prompt.refresh(workspace)
    forget_old_sessions()


def _main(root: Path) -> None:
    import signal

    from curator.service.hooks import log
    from curator.service.hooks.log import describe

    os.nice(_NICENESS)
    # A refresh that hung would hold the lock for ever.
    signal.alarm(_MOST_SECONDS)
    try:
        _refresh(root)
    except Exception as failure:
        now = system.utc_time()
        log.record(log.Firing(now, chokepoint="refresh", workspace=str(root), error=describe(failure)))


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
