"""One line of the set-up check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Item:
    topic: Literal[
        "hooks", "files", "trust", "index", "transcripts", "history", "runs", "profiles", "version"
    ]
    status: Literal["ok", "note", "problem"]
    message: str
    command: str | None = None
    """Every problem has one."""
