"""Claude Code's hooks go in the user's settings: a project's do not fire from its subfolders."""

from pathlib import Path

from curator.hosts.claude_code.hooks import EVENT_NAMES
from curator.hosts.claude_code.layout import NAME, home
from curator.hosts.common.json_text import JsonText
from curator.hosts.common.settings_changes import Change, hook_command, is_our_hook, read_settings

NEXT_STEP = "It takes effect in the next session."
# Searching changes nothing, and brings no whole file into the prompt.
_TOOLS_BUT_READ = "Write|Edit|MultiEdit|NotebookEdit|Bash|WebFetch|mcp__.*"
_TOOLS = f"Read|{_TOOLS_BUT_READ}"
_TIMEOUT_SECONDS = 5


def settings_path() -> Path:
    return home() / "settings.json"


def plan_install(workspace: Path | None) -> list[Change]:
    before = read_settings(settings_path())
    settings = JsonText(before if before and before.strip() else "{}\n")
    hook = {"type": "command", "command": hook_command(NAME, workspace), "timeout": _TIMEOUT_SECONDS}
    for event in EVENT_NAMES.values():
        if ours := _ours(settings, event):
            settings.put((*ours[0], "command"), hook["command"])
            group = settings.items("hooks", event)[int(ours[0][2])]
            # A matcher that the owner has changed, or that another hook shares, is theirs.
            is_as_installed = isinstance(group, dict) and group.get("matcher") == _TOOLS_BUT_READ
            if is_as_installed and len(settings.items(*ours[0][:-1])) == 1:
                settings.put((*ours[0][:3], "matcher"), _TOOLS)
        else:
            matcher = {"matcher": _TOOLS} if event == "PreToolUse" else {}
            settings.append(("hooks", event), {**matcher, "hooks": [hook]})
    return [Change(settings_path(), before, settings.text)]


def plan_uninstall() -> list[Change]:
    before = read_settings(settings_path())
    if not before or not before.strip():
        return []
    settings = JsonText(before)
    for event in EVENT_NAMES.values():
        for keys in reversed(_ours(settings, event)):
            is_alone = len(settings.items(*keys[:-1])) == 1
            settings.drop(*(keys[:-2] if is_alone else keys))
    return [Change(settings_path(), before, settings.text)]


def _ours(settings: JsonText, event: str) -> list[tuple[str | int, ...]]:
    return [
        ("hooks", event, group, "hooks", at)
        for group in range(len(settings.items("hooks", event)))
        for at, hook in enumerate(settings.items("hooks", event, group, "hooks"))
        if is_our_hook(hook, NAME)
    ]
