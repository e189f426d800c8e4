"""What this installation offers, and the user's choices among it. Light, because `--help` imports it."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from curator import system
from curator.extras import install_command
from curator.hosts import AGENTS
from curator.settings import CHECK_NAMES, user_settings_path

if TYPE_CHECKING:
    from curator.workspace import Workspace

__all__ = [
    "AGENTS",
    "CHECK_NAMES",
    "install_command",
    "likely_agent",
    "remember_theme",
    "remembered_theme",
    "user_settings_path",
]


def likely_agent(workspace: "Workspace") -> str:
    """The installed agent that loads this workspace, or else any that is installed."""
    from curator.service.judges import installed_agents

    hosts = {file.host for file in workspace.static}
    return min(installed_agents(), key=lambda agent: AGENTS[agent].name not in hosts, default="")


def remembered_theme() -> str:
    try:
        return _theme_file().read_text(encoding="utf-8", errors="replace").strip()
    except OSError:
        return ""


def remember_theme(name: str) -> None:
    with suppress(OSError):
        system.make_folder(_theme_file().parent)
        _theme_file().write_text(f"{name}\n", encoding="utf-8")
        system.give_to_owner(_theme_file())


def _theme_file() -> Path:
    return system.config_home() / "theme"
