"""Our hooks in a JSON file of Claude Code's shape: under `hooks`, a list of groups for each event."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from curator.hosts.common.json_text import JsonText
from curator.hosts.common.settings_changes import Change, hook_command, is_our_hook, read_settings


def plan_adding(
    path: Path,
    host: str,
    workspace: Path | None,
    matchers: Mapping[str, str],
    timeout: int,
    outdated_matcher: str = "",
    options: Mapping[str, object] | None = None,
) -> list[Change]:
    """`matchers` has each event, with its tools or nothing. `timeout` is in the host's unit."""
    before = read_settings(path)
    settings = JsonText(before if before and before.strip() else "{}\n")
    hook = {"type": "command", "command": hook_command(host, workspace), "timeout": timeout}
    hook |= options or {}
    for event, matcher in matchers.items():
        if ours := _ours(settings, host, event):
            settings.put((*ours[0], "command"), hook["command"])
            group = settings.items("hooks", event)[int(ours[0][2])]
            # A matcher that the owner has changed, or that another hook shares, is theirs.
            is_as_installed = isinstance(group, dict) and group.get("matcher") == outdated_matcher
            if matcher and outdated_matcher and is_as_installed and len(settings.items(*ours[0][:-1])) == 1:
                settings.put((*ours[0][:3], "matcher"), matcher)
        else:
            settings.append(("hooks", event), {**({"matcher": matcher} if matcher else {}), "hooks": [hook]})
    return [Change(path, before, settings.text)]


def plan_removing(path: Path, host: str, events: Iterable[str]) -> list[Change]:
    before = read_settings(path)
    if not before or not before.strip():
        return []
    settings = JsonText(before)
    for event in events:
        for keys in reversed(_ours(settings, host, event)):
            is_alone = len(settings.items(*keys[:-1])) == 1
            settings.drop(*(keys[:-2] if is_alone else keys))
    return [Change(path, before, settings.text)]


def _ours(settings: JsonText, host: str, event: str) -> list[tuple[str | int, ...]]:
    return [
        ("hooks", event, group, "hooks", at)
        for group in range(len(settings.items("hooks", event)))
        for at, hook in enumerate(settings.items("hooks", event, group, "hooks"))
        if is_our_hook(hook, host)
    ]
