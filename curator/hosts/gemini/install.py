"""Gemini CLI's hooks go in the user's settings, where it asks no consent for them."""

from pathlib import Path

from curator.hosts.common.hook_file import plan_adding, plan_removing
from curator.hosts.common.settings_changes import Change
from curator.hosts.gemini.hooks import EVENT_NAMES
from curator.hosts.gemini.layout import NAME, home

NEXT_STEP = "It takes effect in the next session."
_TOOLS = "^(read_file|write_file|replace|run_shell_command|web_fetch|mcp_.*)$"
_TIMEOUT_MILLISECONDS = 5000


def settings_path() -> Path:
    return home() / "settings.json"


def plan_install(workspace: Path | None) -> list[Change]:
    matchers = dict.fromkeys(EVENT_NAMES.values(), "") | {EVENT_NAMES["tool"]: _TOOLS}
    return plan_adding(settings_path(), NAME, workspace, matchers, _TIMEOUT_MILLISECONDS)


def plan_uninstall() -> list[Change]:
    return plan_removing(settings_path(), NAME, EVENT_NAMES.values())
