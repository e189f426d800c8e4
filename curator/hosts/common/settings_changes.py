"""Changes to a host's files: planned first, so that they can be shown."""

import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

from curator import system
from curator.edits.request import RefusedError
from curator.edits.writing import Target, change, read_current
from curator.errors import CuratorError
from curator.hosts.common.reach import real

_COMMAND_SECONDS = 90


class Change(NamedTuple):
    """None stands for no file."""

    path: Path
    before: str | None
    after: str | None
    is_ours: bool = False
    """The whole file is curator's, so its lines need not be shown."""
    command: tuple[str, ...] = ()
    """Run this, with `after` as its input, instead of writing the file."""


def running(*command: str) -> Change:
    return Change(Path(command[0]), None, "", command=command)


def ask(*command: str, text: str = "") -> "subprocess.CompletedProcess[bytes]":
    try:
        return subprocess.run(command, input=os.fsencode(text), capture_output=True, timeout=_COMMAND_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise CuratorError(f"`{shlex.join(command)}` did not answer.") from error


def read_settings(path: Path) -> str | None:
    try:
        data = read_current(real(path))
        return None if data is None else data.decode()
    except (RefusedError, UnicodeDecodeError) as error:
        raise CuratorError(f"{path} cannot be read as text, so nothing was changed: {error}") from error


def make(changes: list[Change]) -> None:
    """Each file is replaced in one step, through any link, and keeps its permissions."""
    for each in changes:
        if each.command:
            _run(each)
            continue
        path = real(each.path)
        target = Target(str(each.path), path, path.with_name(f".{path.name}.curator"), False, 0o600)
        before, after = (None if text is None else text.encode() for text in (each.before, each.after))
        try:
            change(target, before, after, lambda data, path=path: _rescue(path, data))  # type: ignore[misc]
        except RefusedError as error:
            raise CuratorError(str(error)) from error
        if each.is_ours and after is None and not any(path.parent.iterdir()):
            path.parent.rmdir()


def _run(change: Change) -> None:
    done = ask(*change.command, text=change.after or "")
    if done.returncode:
        raise CuratorError(f"`{shlex.join(change.command)}` failed: {os.fsdecode(done.stderr).strip()}")


def _rescue(path: Path, data: bytes) -> str:
    kept = path.with_name(f"{path.name}.{os.getpid()}.bak")
    kept.touch(0o600)
    system.give_to_owner(kept)
    kept.write_bytes(data)
    return str(kept)


def curator_command() -> list[str]:
    """Absolute, because a host's PATH is seldom the shell's."""
    launched = Path(sys.argv[0]).absolute()
    for script in (launched, Path(sysconfig.get_path("scripts")) / "curator"):
        if script.name == "curator" and script.is_file() and os.access(script, os.X_OK):
            return [str(script)]
    return [sys.executable, "-P", "-m", "curator"]


def hook_command(host: str, workspace: Path | None) -> str:
    pinned = ["--workspace", str(workspace)] if workspace else []
    return shlex.join([*curator_command(), "hook", host, *pinned])


def is_our_hook(hook: object, host: str) -> bool:
    """Wherever curator was installed at the time."""
    command = hook.get("command") if isinstance(hook, dict) else None
    try:
        words = shlex.split(command) if isinstance(command, str) else []
    except ValueError:
        return False
    return any(
        Path(word).name == "curator" and words[at + 1 : at + 3] == ["hook", host]
        for at, word in enumerate(words)
    )
