"""What `curator install` can set up. A new target is a module with these names, and a line here."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from curator.errors import CuratorError

if TYPE_CHECKING:
    from curator.hosts.common.settings_changes import Change

SCHEDULE = "schedule"
TARGETS = {
    "openclaw": "curator.hosts.openclaw.install",
    "claude-code": "curator.hosts.claude_code.install",
    "hermes": "curator.hosts.hermes.install",
    SCHEDULE: "curator.service.background.schedule",
}


class Installer(Protocol):
    """The plans change nothing, and raise ValueError for settings that they do not understand."""

    NEXT_STEP: str

    def settings_path(self) -> Path: ...

    def plan_install(self, workspace: Path | None) -> "list[Change]": ...

    def plan_uninstall(self) -> "list[Change]": ...


def installer(target: str) -> Installer:
    return cast(Installer, import_module(TARGETS[target]))


def plan_install(target: str, workspace: Path | None = None) -> "list[Change]":
    """Empty when it is installed and up to date."""
    return _plan(target, lambda: installer(target).plan_install(workspace))


def plan_uninstall(target: str, workspace: Path | None = None) -> "list[Change]":
    """Empty when it is not installed. Only a schedule is kept for each workspace apart."""
    if target == SCHEDULE:
        from curator.service.background import schedule

        return _plan(target, lambda: schedule.plan_uninstall(workspace))
    return _plan(target, installer(target).plan_uninstall)


def _plan(target: str, plan: "Callable[[], list[Change]]") -> "list[Change]":
    try:
        return [change for change in plan() if change.before != change.after]
    except ValueError as error:
        raise CuratorError(f"{installer(target).settings_path()}: {error}; nothing was changed") from error
