"""Corrections for the files that the host does not load at the start. Standard library only."""

import json
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from curator import system
from curator.workspace import Workspace

_NAME = "corrected-files-1.json"


class Correction(NamedTuple):
    finding: str
    line: int
    checksums: list[int]
    """Of the faulty lines. It holds for those word for word, wherever they have moved."""
    text: str


class Unloaded(NamedTuple):
    name: str
    path: str
    globs: list[str]
    """From the root: the files whose use makes the host load it."""
    corrections: list[Correction]


def save_triggers(workspace: Workspace, files: list[Unloaded]) -> None:
    """Apart from the plan, so that the many reads that need no correction need not load that."""
    triggers = {file.name: [file.path, file.globs] for file in files}
    system.save_in_cache(workspace.cache_dir / _NAME, json.dumps(triggers).encode())


def last_refresh(workspace: Workspace) -> str:
    """Another value after each."""
    return system.file_stamp(workspace.cache_dir / _NAME)


def files_reached(workspace: Workspace, paths: Collection[str]) -> list[str] | None:
    """The names of the corrected files that come into the prompt with these paths; None without a cache."""
    try:
        triggers = json.loads((workspace.cache_dir / _NAME).read_bytes())
        return [name for name, (path, globs) in triggers.items() if any(_hits(workspace, paths, path, globs))]
    except (AttributeError, OSError, TypeError, ValueError):
        return None


def _hits(workspace: Workspace, paths: Collection[str], own: str, globs: list[str]) -> Iterator[bool]:
    root = f"{workspace.root}/"
    for path in paths:
        yield path == own or ("*" in path and Path(own).match(path))
        yield path.startswith(root) and any(fnmatchcase(path.removeprefix(root), glob) for glob in globs)
