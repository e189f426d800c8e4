"""Whether the hooks are installed for a workspace, and what they have done there."""

from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from curator.errors import CuratorError
from curator.service.hooks.log import read_firings
from curator.service.hooks.pausing import is_paused
from curator.service.install import TARGETS, installer, plan_install, plan_uninstall
from curator.service.profiles import install_command, other_profile_for
from curator.workspace import Workspace


class Call(NamedTuple):
    day: date
    host: str
    chokepoint: str
    """Empty if it failed before one, or was background work."""
    spoke: bool = False
    characters: int = 0
    error: str = ""


class Installation(NamedTuple):
    host: str
    state: Literal["installed", "different", "missing", "unreadable"]
    detail: str
    """Why the settings cannot be read, or else what to do after installing."""
    command: str
    """It installs them in the profile that the workspace belongs to."""


class Hooks(NamedTuple):
    installations: list[Installation]
    """For those of the workspace's hosts that have hooks."""
    calls: list[Call]
    """Oldest first."""
    is_paused: bool = False


def hooks_of(workspace: Workspace) -> Hooks:
    installations = [_installation(host, workspace.root) for host in workspace.hosts if host in TARGETS]
    return Hooks(installations, list(_calls(workspace)), is_paused())


def _installation(host: str, root: Path) -> Installation:
    next_step, profile = installer(host).NEXT_STEP, other_profile_for(host, root)
    command = install_command(host, profile)
    try:
        if not plan_uninstall(host, None, profile):
            return Installation(host, "missing", next_step, command)
        is_current = not plan_install(host, None, profile) or not plan_install(host, root, profile)
    except CuratorError as error:
        return Installation(host, "unreadable", str(error), command)
    return Installation(host, "installed" if is_current else "different", next_step, command)


def _calls(workspace: Workspace) -> Iterator[Call]:
    for firing in read_firings():
        failed_early = firing.error and not firing.workspace and firing.host in workspace.hosts
        if firing.workspace != str(workspace.root) and not failed_early:
            continue
        try:
            day = datetime.fromisoformat(firing.time).astimezone().date()
        except (ValueError, OverflowError):
            continue
        chokepoint = "" if failed_early or firing.chokepoint == "refresh" else firing.chokepoint
        yield Call(day, firing.host, chokepoint, firing.spoke, firing.characters, firing.error)
