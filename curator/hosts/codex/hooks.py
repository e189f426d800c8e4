"""Codex's hooks, which can only add text."""

from functools import partial
from pathlib import Path

from curator.hosts.codex import HOST
from curator.hosts.codex.layout import default_place
from curator.hosts.common.hook_events import Event
from curator.hosts.common.hook_json import EventNames, read_event, write_reply
from curator.hosts.common.hook_protocol import Protocol
from curator.hosts.common.json_values import Data
from curator.hosts.common.reach import is_present

EVENT_NAMES: EventNames = {"start": "SessionStart", "recall": "UserPromptSubmit", "tool": "PreToolUse"}


def _read(data: Data) -> Event | None:
    event = read_event(data, HOST.name, EVENT_NAMES)
    if event and event.chokepoint == "tool":
        # `cwd` is that one command's, and may lie outside the session's project.
        return event._replace(folder=None)
    # A subagent's prompt is a brief, and its start is not the session's.
    return None if event and event.subagent else event


def _own_place() -> Path | None:
    """Opening it as a workspace takes milliseconds, and it often holds nothing to correct."""
    home, names = default_place(), ("AGENTS.md", "AGENTS.override.md", "memories")
    return home if home and any(is_present(home / name) for name in names) else None


PROTOCOL = Protocol(
    HOST.name, _read, partial(write_reply, EVENT_NAMES), advises_on_tools=True, own_place=_own_place
)
