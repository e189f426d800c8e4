"""Codex's hooks go in the user's hooks.json, which leaves config.toml alone."""

from pathlib import Path

from curator.hosts.codex import HOST
from curator.hosts.codex.hooks import EVENT_NAMES
from curator.hosts.codex.layout import home
from curator.hosts.common.hook_file import plan_adding, plan_removing
from curator.hosts.common.hook_protocol import MOST_ADDED
from curator.hosts.common.settings_changes import Change

NEXT_STEP = "Codex skips hooks until you trust them: start it, and review them in /hooks."
_TOOLS = "Bash|apply_patch|mcp__.*"
_TIMEOUT_SECONDS = 5
# In tokens of four bytes. The default, 2,500, would cut a full reply that is not all ASCII.
_OPTIONS = {"additionalContextLimit": MOST_ADDED}


def settings_path() -> Path:
    return home() / "hooks.json"


def plan_install(workspace: Path | None) -> list[Change]:
    matchers = dict.fromkeys(EVENT_NAMES.values(), "") | {EVENT_NAMES["tool"]: _TOOLS}
    return plan_adding(settings_path(), HOST.name, workspace, matchers, _TIMEOUT_SECONDS, options=_OPTIONS)


def plan_uninstall() -> list[Change]:
    changes = plan_removing(settings_path(), HOST.name, EVENT_NAMES.values())
    if settings_path().is_symlink():
        return changes
    # The file is for hooks only, so it goes with the last of them, unless a link would be left dangling.
    return [each._replace(after=None) if each.before != each.after == "{}\n" else each for each in changes]
