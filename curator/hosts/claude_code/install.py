"""Claude Code's hooks go in the user's settings: a project's do not fire from its subfolders."""

from pathlib import Path

from curator.hosts.claude_code.hooks import EVENT_NAMES
from curator.hosts.claude_code.layout import NAME
from curator.hosts.claude_code.settings import home
from curator.hosts.common.hook_file import plan_adding, plan_removing
from curator.hosts.common.settings_changes import Change

NEXT_STEP = "It takes effect in the next session."
# Searching changes nothing, and brings no whole file into the prompt.
_TOOLS_BUT_READ = "Write|Edit|MultiEdit|NotebookEdit|Bash|WebFetch|mcp__.*"
_TOOLS = f"Read|{_TOOLS_BUT_READ}"
_TIMEOUT_SECONDS = 5


def settings_path() -> Path:
    return home() / "settings.json"


def plan_install(workspace: Path | None) -> list[Change]:
    matchers = dict.fromkeys(EVENT_NAMES.values(), "") | {EVENT_NAMES["tool"]: _TOOLS}
    return plan_adding(settings_path(), NAME, workspace, matchers, _TIMEOUT_SECONDS, _TOOLS_BUT_READ)


def plan_uninstall() -> list[Change]:
    return plan_removing(settings_path(), NAME, EVENT_NAMES.values())
