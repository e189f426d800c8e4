"""Plan changes to a host's settings, so that they can be shown before they are made."""

import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

from curator.errors import CuratorError
from curator.hosts.common.reach import is_present, real
from curator.text.decoding import UnreadableError, read_bytes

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
    target = real(path)
    try:
        return read_bytes(target).decode() if is_present(target) else None
    except (UnreadableError, UnicodeDecodeError) as error:
        reason = f"{target.name} {error}" if isinstance(error, UnreadableError) else error
        raise CuratorError(f"{path} cannot be read as text, so nothing was changed: {reason}") from error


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
