"""Hermes's hooks go in config.yaml, line by line, so that its comments stay."""

import json
from pathlib import Path
from typing import Any

import yaml

from curator.hosts.common.profiles import Profile
from curator.hosts.common.settings_changes import Change, hook_command, is_our_hook, read_settings
from curator.hosts.hermes.layout import NAME
from curator.hosts.hermes.profiles import CONFIG, active_home

NEXT_STEP = "Hermes asks for your consent to each hook when it next starts in a terminal."
_EVENTS = ("pre_llm_call", "pre_tool_call")
_TIMEOUT_SECONDS = 5

Config = dict[str, Any]


def settings_path() -> Path:
    return active_home() / CONFIG


def plan_install(workspace: Path | None, profile: Profile | None = None) -> list[Change]:
    return [_plan(hook_command(NAME, workspace), profile)]


def plan_uninstall(profile: Profile | None = None) -> list[Change]:
    return [_plan(None, profile)]


def _plan(command: str | None, profile: Profile | None) -> Change:
    path = profile.settings if profile else settings_path()
    before = read_settings(path)
    text = (before or "").replace("\r\n", "\n")
    config = _load(text)
    hooks = _wanted_hooks(config.get("hooks") or {}, command)
    if hooks == (config.get("hooks") or {}):
        return Change(path, before, before)
    text += "\n" if text and not text.endswith("\n") else ""
    for edit in (_edit_lines, _rewrite_hooks):
        try:
            after = edit(text, command, hooks)
            if _same(_load(after), config | {"hooks": hooks}):
                line_end = "\r\n" if "\r\n" in (before or "") else "\n"
                return Change(path, before, after.replace("\n", line_end))
        except (ValueError, yaml.YAMLError):
            continue
    raise ValueError("its hooks cannot be changed without changing other settings")


def _load(text: str) -> Config:
    try:
        config = yaml.safe_load(text) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise ValueError(f"{f'line {mark.line + 1}' if mark else 'it'} is not valid YAML") from error
    if not isinstance(config, dict) or not isinstance(config.get("hooks") or {}, dict):
        raise ValueError("hooks has an unexpected shape")
    return config


def _wanted_hooks(hooks: Config, command: str | None) -> Config:
    wanted = dict(hooks)
    for event in _EVENTS:
        if not isinstance(listed := hooks.get(event) or [], list):
            raise ValueError(f"hooks.{event} is not a list")
        ours = [hook["command"] for hook in listed if is_our_hook(hook, NAME)]
        if ours != ([command] if command else []):
            wanted[event] = [hook for hook in listed if not is_our_hook(hook, NAME)]
            wanted[event] += [{"command": command, "timeout": _TIMEOUT_SECONDS}] if command else []
            if not wanted[event]:
                del wanted[event]
    return wanted


def _same(one: Config, other: Config) -> bool:
    return one | {"hooks": one.get("hooks") or {}} == other


def _edit_lines(text: str, command: str | None, hooks: Config) -> str:
    """For the block style. The caller checks the result."""
    for event in _EVENTS:
        text = _without_ours(text, event)
    for event in _EVENTS if command else ():
        item = [f"- command: {json.dumps(command, ensure_ascii=False)}", f"  timeout: {_TIMEOUT_SECONDS}"]
        table = _member(yaml.compose(text), "hooks")
        if not table:
            text = _insert(text, len(text), 0, ["hooks:", f"  {event}:", *(f"    {line}" for line in item)])
        elif listed := _member(table[1], event):
            text = _insert(text, _end(text, listed[1]), listed[1].start_mark.column, item)
        else:
            lines = [f"{event}:", *(f"  {line}" for line in item)]
            text = _insert(text, _end(text, table[1]), table[1].start_mark.column, lines)
    return text


def _without_ours(text: str, event: str) -> str:
    table = _member(yaml.compose(text), "hooks")
    if not table or not (listed := _member(table[1], event)) or not isinstance(listed[1], yaml.SequenceNode):
        return text
    for item in reversed(listed[1].value):
        if (command := _member(item, "command")) and is_our_hook({"command": command[1].value}, NAME):
            first = item if len(listed[1].value) > 1 else listed[0] if len(table[1].value) > 1 else table[0]
            text = text[: text.rfind("\n", 0, first.start_mark.index) + 1] + text[_end(text, item) :]
    return text


def _rewrite_hooks(text: str, command: str | None, hooks: Config) -> str:
    """For any other style. Only the comments within `hooks` are lost, and the diff shows that."""
    block = yaml.safe_dump({"hooks": hooks}, sort_keys=False, allow_unicode=True, width=10_000)
    if not (table := _member(yaml.compose(text), "hooks")):
        return text + block
    return text[: table[0].start_mark.index] + (block if hooks else "") + text[_end(text, table[1]) :]


def _member(node: yaml.Node | None, name: str) -> tuple[yaml.Node, yaml.Node] | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((pair for pair in pairs if pair[0].value == name), None)


def _end(text: str, node: yaml.Node) -> int:
    """The start of the line after the node. A block's own end mark lies past the comments that follow."""
    while isinstance(node, yaml.CollectionNode) and node.value and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return text.index("\n", node.end_mark.index - 1) + 1


def _insert(text: str, at: int, column: int, lines: list[str]) -> str:
    return text[:at] + "".join(f"{' ' * column}{line}\n" for line in lines) + text[at:]
