"""What each host's module provides."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from curator.hosts.common.hook_events import Event, Reply
from curator.hosts.common.json_values import Data
from curator.workspace import Workspace

HOSTS = ("openclaw", "claude-code", "hermes")
MOST_ADDED = 10_000
"""Claude Code and Hermes put longer output in a file, which the agent does not read."""


class Protocol(NamedTuple):
    name: str
    read: Callable[[Data], Event | None]
    """None for an event that is no chokepoint."""
    write: Callable[[Event, Reply], str]
    locate: Callable[[Path | None], Workspace | None]
    replaces_files: bool = False
    starts_with_message: bool = False
    """It has no event for the start whose output reaches the agent."""
    advises_on_tools: bool = False
    """Otherwise advice waits for the next message."""
    keeps_notes: bool = True
    """What a hook adds to a message stays in the conversation. Otherwise it is gone with the turn."""


def protocol_of(host: str) -> Protocol:
    protocol: Protocol = import_module(f"curator.hosts.{host.replace('-', '_')}.hooks").PROTOCOL
    return protocol
