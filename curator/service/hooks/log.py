"""A bounded log of the hooks' firings. It holds nothing that anyone wrote or asked."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from curator import system
from curator.errors import CuratorError
from curator.hosts.common.hook_events import HookError

_MOST_BYTES = 256 * 1024
_LONGEST_ERROR = 300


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


def new_firing() -> Firing:
    return Firing(system.utc_time())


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


def describe(failure: BaseException) -> str:
    """Any other exception's message could quote the user, so its place stands in for it."""
    if isinstance(failure, HookError):
        return str(failure)
    if isinstance(failure, CuratorError):
        from curator.text.credentials import mask

        return mask(str(failure))[:_LONGEST_ERROR]
    place, trace = "", failure.__traceback__
    while trace:
        place = f" at {Path(trace.tb_frame.f_code.co_filename).name}:{trace.tb_lineno}"
        trace = trace.tb_next
    cause = getattr(failure, "strerror", None) or getattr(failure, "sqlite_errorname", None)
    return type(failure).__name__ + place + (f": {cause}" if cause else "")
