"""What doctor is told about the hooks. They lie above this layer, so a front gathers it."""

from datetime import date
from typing import Literal, NamedTuple


class Call(NamedTuple):
    day: date
    host: str
    chokepoint: str
    """Empty if it failed before one, or was background work."""
    spoke: bool = False
    characters: int = 0
    error: str = ""


class Installation(NamedTuple):
    host: str
    state: Literal["installed", "different", "missing", "unreadable"]
    detail: str
    """Why the settings cannot be read, or else what to do after installing."""


class Hooks(NamedTuple):
    installations: list[Installation]
    """For those of the workspace's hosts that have hooks."""
    calls: list[Call]
    """Oldest first."""
    is_paused: bool = False
