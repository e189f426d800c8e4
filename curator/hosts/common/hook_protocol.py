"""How a host's hook events are read and answered, and what its hooks can do."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from curator.hosts.common.hook_events import Event, Reply
from curator.hosts.common.json_values import Data

MOST_ADDED = 10_000
"""Claude Code and Hermes put longer output in a file, which the agent does not read."""


class Protocol(NamedTuple):
    name: str
    read: Callable[[Data], Event | None]
    """None for an event that is no chokepoint."""
    write: Callable[[Event, Reply], str]
    default_place: Callable[[], Path] | None = None
    """The workspace of a session whose folder leads to no other."""
    own_place: Callable[[], Path | None] | None = None
    """A workspace whose files the host loads beside those of any project."""
    runs_in_projects: bool = True
    """An event's folder may lie below the workspace. Otherwise it is the workspace."""
    replaces_files: bool = False
    starts_with_message: bool = False
    """It has no event for the start whose output reaches the agent safely."""
    advises_on_tools: bool = False
    """Otherwise advice waits for the next message."""
    keeps_notes: bool = True
    """What a hook adds to a message stays in the conversation. Otherwise it is gone with the turn."""
