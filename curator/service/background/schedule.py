"""Scheduled runs: a script for each workspace, which needs nothing from its environment, and a job."""

import os
import shlex
from pathlib import Path

from curator import system
from curator.errors import CuratorError
from curator.hosts import HOSTS
from curator.hosts.common.settings_changes import Change, curator_command, read_settings
from curator.service.background.run_state import log_path
from curator.service.background.schedulers import plan_start, plan_stop
from curator.service.background.timing import CLAIM, LAUNCHER, schedule_file, schedules_folder
from curator.settings import Settings
from curator.workspace import Workspace, find_workspace

NEXT_STEP = "The first run starts within the hour, and `curator status` shows how it went."
# They decide where the settings, the cache and the hosts' files are. None holds a credential.
_CARRIED = (
    *("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"),
    *(name for host in sorted(HOSTS, key=lambda host: host.name) for name in host.variables),
)
_LOG_BYTES = 256 * 1024

settings_path = schedules_folder


def plan_install(workspace: Path | None) -> list[Change]:
    found = find_workspace(workspace)
    script, text = schedule_file(found, LAUNCHER), _script(found)
    if not f"{script}{found.root}".isprintable():
        raise CuratorError("A scheduler cannot be given a path with a line break or another control code.")
    return [Change(script, read_settings(script), text), *plan_start(script)]


def plan_uninstall(workspace: Path | None = None) -> list[Change]:
    """With no workspace, for all. The folder need not exist any more."""
    key = schedule_file(Workspace(workspace, Settings()), LAUNCHER).stem if workspace else None
    paths = (
        path for suffix in (LAUNCHER, CLAIM) for path in schedules_folder().glob(f"{key or '*'}{suffix}")
    )
    return [
        *plan_stop(key),
        *(Change(path, read_settings(path), None, is_ours=True) for path in sorted(paths)),
    ]


def _script(workspace: Workspace) -> str:
    folders = [folder for folder in os.get_exec_path() if folder.startswith("/")]
    variables = {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}
    variables["PATH"] = ":".join(dict.fromkeys([*folders, "/usr/bin", "/bin"]))
    command = [*curator_command(), "run", "--if-due", "--workspace", str(workspace.root)]
    lines = [
        "# Written by `curator install schedule`.",
        *(f"export {name}={shlex.quote(value)}" for name, value in variables.items()),
        f"keys={shlex.quote(str(system.config_home() / 'schedule.env'))}",
        f"log={shlex.quote(str(log_path(workspace)))}",
        'mask=$(umask); umask 077; mkdir -p "${log%/*}"',
        f'[ -f "$log" ] && [ $(wc -c <"$log") -gt {_LOG_BYTES} ] && mv -f "$log" "$log.1"',
        'touch "$log" && exec >>"$log" 2>&1',
        'umask "$mask"',
        '[ -f "$keys" ] && { set -a; . "$keys"; set +a; }',
        f"exec {shlex.join(command)}",
    ]
    return "\n".join(lines) + "\n"
