"""Have systemd, launchd or cron start a script every hour."""

import os
import plistlib
import re
import shlex
import shutil
from contextlib import suppress
from pathlib import Path

from curator import system
from curator.errors import CuratorError
from curator.hosts.common.settings_changes import Change, ask, read_settings, running

_SHELL = "/bin/sh"
_ANY_KEY = "[0-9a-f]{16}"
_PROCESSES = Path("/proc")
_CRON_DAEMONS = (b"cron", b"crond", b"fcron")
NO_SCHEDULER = "No launchd, systemd user session or cron daemon is running here."


def working_scheduler() -> str:
    """The name of the one that would start a job, or nothing."""
    with suppress(CuratorError):
        if shutil.which("launchctl"):
            return "" if ask("launchctl", "print", f"gui/{os.getuid()}").returncode else "launchd"
        if _systemd_answers():
            return "systemd"
    return "cron" if shutil.which("crontab") and _cron_may_run() else ""


def plan_start(script: Path) -> list[Change]:
    """The script's name is the workspace's key, which also names its job."""
    if shutil.which("launchctl"):
        return _launchd(script)
    if _systemd_answers():
        return _systemd(script)
    if shutil.which("crontab"):
        return _cron(script)
    raise CuratorError("Found no launchd, systemd user session or cron here; use `curator watch` instead.")


def plan_stop(key: str | None) -> list[Change]:
    """For one workspace or all, from every scheduler: the one that answers can differ from login to login."""
    name, changes = f"curator-{key or _ANY_KEY}", []
    for job in _files(_agents_folder(), rf"{name}\.plist"):
        changes += [*_unloading(job), _file(job, None)]
    if units := _files(_units_folder(), rf"{name}\.(timer|service)"):
        is_live = _systemd_answers()
        timers = [unit.name for unit in units if unit.suffix == ".timer"]
        changes += [_systemctl("disable", "--now", *timers)] if is_live and timers else []
        changes += [_file(unit, None) for unit in units]
        changes += [_systemctl("daemon-reload")] if is_live else []
    if shutil.which("crontab"):
        table = _crontab()
        changes.append(_new_crontab(table, _without(table, name)))
    return changes


def _minute(script: Path) -> int:
    """Workspaces take turns."""
    return int(script.stem, 16) % 60


def _systemd(script: Path) -> list[Change]:
    name = f"curator-{script.stem}"
    quoted = re.sub(r'[\\"]', r"\\\g<0>", str(script)).replace("%", "%%").replace("$", "$$")
    heading = "[Unit]\nDescription=Curate an agent's memory\n\n"
    service = f'[Service]\nType=oneshot\nNice=10\nTimeoutStartSec=70min\nExecStart={_SHELL} "{quoted}"\n'
    timer = (
        f"[Timer]\nOnCalendar=*:{_minute(script):02}\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n"
    )
    files = [
        _file(_units_folder() / f"{name}.service", heading + service),
        _file(_units_folder() / f"{name}.timer", heading + timer),
    ]
    states = (ask("systemctl", "--user", verb, f"{name}.timer") for verb in ("is-enabled", "is-active"))
    if all(file.before == file.after for file in files) and not any(each.returncode for each in states):
        return []
    return [*files, _systemctl("daemon-reload"), _systemctl("enable", "--now", f"{name}.timer")]


def _systemd_answers() -> bool:
    return bool(shutil.which("systemctl")) and not ask("systemctl", "--user", "show-environment").returncode


def _systemctl(*words: str) -> Change:
    return running("systemctl", "--user", *words)


def _units_folder() -> Path:
    return system.config_home().parent / "systemd" / "user"


def _launchd(script: Path) -> list[Change]:
    path = _agents_folder() / f"curator-{script.stem}.plist"
    # A calendar job that was missed during sleep starts on waking; one with an interval does not.
    job = {
        "Label": path.stem,
        "ProgramArguments": [_SHELL, str(script)],
        "StartCalendarInterval": {"Minute": _minute(script)},
        "RunAtLoad": True,
        "Nice": 10,
    }
    file, unloading = _file(path, plistlib.dumps(job).decode()), _unloading(path)
    if unloading and file.before == file.after:
        return []
    return [*unloading, file, running("launchctl", "bootstrap", f"gui/{os.getuid()}", str(path))]


def _unloading(job: Path) -> list[Change]:
    service = f"gui/{os.getuid()}/{job.stem}"
    is_loaded = shutil.which("launchctl") and not ask("launchctl", "print", service).returncode
    return [running("launchctl", "bootout", service)] if is_loaded else []


def _agents_folder() -> Path:
    return Path.home() / "Library" / "LaunchAgents"


def _cron(script: Path) -> list[Change]:
    name, table = f"curator-{script.stem}", _crontab()
    # cron reads % as a line end. Outside the quotes, the shell drops a backslash that cron has left.
    quoted = "\\%".join(shlex.quote(part) for part in str(script).split("%"))
    line = f"{_minute(script)} * * * * {_SHELL} {quoted} # {name}"
    if line in table.split("\n"):
        return []
    rest = _without(table, name)
    separator = "\n" if rest and not rest.endswith("\n") else ""
    return [_new_crontab(table, f"{rest}{separator}{line}\n")]


def _cron_may_run() -> bool:
    """A container often has `crontab` and no daemon. Where root's processes are hidden, nobody can tell."""
    for name in _PROCESSES.glob("[0-9]*/comm"):
        with suppress(OSError):
            if name.read_bytes().strip() in _CRON_DAEMONS:
                return True
    return not os.access(_PROCESSES / "1" / "comm", os.R_OK)


def _crontab() -> str:
    """Any other failure must not pass for an empty table, which would then replace the owner's."""
    listed = ask("crontab", "-l")
    complaint = os.fsdecode(listed.stderr).strip()
    if listed.returncode and not re.search("no crontab|no such file", complaint, re.IGNORECASE):
        raise CuratorError(f"`crontab -l` failed, so nothing was changed: {complaint}")
    return "" if listed.returncode else os.fsdecode(listed.stdout)


def _without(table: str, name: str) -> str:
    return re.sub(rf"(?m)^.* # {name}$\n?", "", table)


def _new_crontab(before: str, after: str) -> Change:
    return Change(Path("crontab"), before, after, command=("crontab", "-"))


def _files(folder: Path, pattern: str) -> list[Path]:
    return sorted(path for path in folder.glob("curator-*") if re.fullmatch(pattern, path.name))


def _file(path: Path, text: str | None) -> Change:
    return Change(path, read_settings(path), text)
