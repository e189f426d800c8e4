"""Plan and make the changes that install or remove a host's hooks, or the schedule."""

import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from curator import system
from curator.errors import CuratorError
from curator.hosts import hosts_with
from curator.hosts.common.profiles import Profile
from curator.hosts.common.reach import real

if TYPE_CHECKING:
    from curator.hosts.common.settings_changes import Change

SCHEDULE = "schedule"
TARGETS = (*hosts_with("install"), SCHEDULE)


class Installer(Protocol):
    """The plans change nothing, and raise ValueError for settings that they do not understand."""

    NEXT_STEP: str

    def settings_path(self) -> Path: ...

    def plan_install(self, workspace: Path | None) -> "list[Change]": ...

    def plan_uninstall(self) -> "list[Change]": ...


class ProfileInstaller(Protocol):
    """That of a host with profiles, whose plans take the active one unless they are given another."""

    def plan_install(self, workspace: Path | None, profile: Profile) -> "list[Change]": ...

    def plan_uninstall(self, profile: Profile) -> "list[Change]": ...


def installer(target: str) -> Installer:
    if target == SCHEDULE:
        from curator.service.background import schedule

        return cast(Installer, schedule)
    return cast(Installer, hosts_with("install")[target].load("install"))


def root_at(folder: Path | None) -> Path:
    """The workspace that an installation is bound to."""
    from curator.workspace import find_workspace

    return find_workspace(folder).root


def settings_path(target: str, profile: Profile | None = None) -> Path:
    return profile.settings if profile else installer(target).settings_path()


def plan_install(
    target: str, workspace: Path | None = None, profile: Profile | None = None
) -> "list[Change]":
    """Empty when it is installed and up to date."""
    if profile:
        plans = cast(ProfileInstaller, installer(target))
        return _plan(target, lambda: plans.plan_install(workspace, profile), profile)
    return _plan(target, lambda: installer(target).plan_install(workspace))


def plan_uninstall(
    target: str, workspace: Path | None = None, profile: Profile | None = None
) -> "list[Change]":
    """Empty when it is not installed. Only a schedule is kept for each workspace apart."""
    if target == SCHEDULE:
        from curator.service.background import schedule

        return _plan(target, lambda: schedule.plan_uninstall(workspace and real(workspace)))
    if profile:
        plans = cast(ProfileInstaller, installer(target))
        return _plan(target, lambda: plans.plan_uninstall(profile), profile)
    return _plan(target, installer(target).plan_uninstall)


def _plan(target: str, plan: "Callable[[], list[Change]]", profile: Profile | None = None) -> "list[Change]":
    try:
        return [change for change in plan() if change.before != change.after]
    except ValueError as error:
        raise CuratorError(f"{settings_path(target, profile)}: {error}; nothing was changed") from error


def make(changes: "list[Change]") -> None:
    """Each file is replaced in one step, through any link, and keeps its permissions."""
    from curator.edits.request import RefusedError
    from curator.edits.writing import Target, change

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


def _run(change: "Change") -> None:
    from curator.hosts.common.settings_changes import ask

    done = ask(*change.command, text=change.after or "")
    if done.returncode:
        raise CuratorError(f"`{shlex.join(change.command)}` failed: {os.fsdecode(done.stderr).strip()}")


def _rescue(path: Path, data: bytes) -> str:
    kept = path.with_name(f"{path.name}.{os.getpid()}.bak")
    kept.touch(0o600)
    system.give_to_owner(kept)
    kept.write_bytes(data)
    return str(kept)
