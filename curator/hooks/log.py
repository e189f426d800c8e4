"""A bounded log of the hooks' firings. It holds nothing that anyone wrote or asked."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from curator import system

_MOST_BYTES = 256 * 1024


class Firing(NamedTuple):
    time: str = ""
    """UTC, as 2026-03-20T09:30:00Z."""
    host: str = ""
    chokepoint: str = ""
    """start, recall, tool, compaction, or a refresh that failed. Empty if it did not get that far."""
    workspace: str = ""
    spoke: bool = False
    characters: int = 0
    milliseconds: int = 0
    reason: str = ""
    """Why it was silent, where that is more than having nothing to say."""
    error: str = ""


def log_path() -> Path:
    return system.cache_home() / "hooks-1.jsonl"


def record(firing: Firing) -> None:
    path = log_path()
    system.make_folder(path.parent, 0o700)
    # One write to a file opened for appending, so that hooks can run side by side.
    descriptor = system.open_or_create(path, os.O_WRONLY | os.O_APPEND | os.O_NONBLOCK)
    try:
        os.write(descriptor, json.dumps(firing._asdict()).encode() + b"\n")
        if os.fstat(descriptor).st_size > _MOST_BYTES and path.stat().st_size > _MOST_BYTES:
            path.replace(path.with_suffix(".old"))
    finally:
        os.close(descriptor)


def read_firings(workspace: Path | None = None) -> list[Firing]:
    """Oldest first: all of them, or those in the workspace with this root."""
    lines = []
    for path in (log_path().with_suffix(".old"), log_path()):
        with suppress(OSError):
            lines += path.read_bytes().splitlines()
    firings = (firing for firing in map(_parse, lines) if firing)
    return [firing for firing in firings if workspace is None or firing.workspace == str(workspace)]


def _parse(line: bytes) -> Firing | None:
    try:
        firing = Firing(**json.loads(line))
    except (TypeError, ValueError, RecursionError):
        return None
    return firing if list(map(type, firing)) == list(map(type, Firing())) else None
