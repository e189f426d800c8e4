"""Helpers for finding a workspace's own transcripts. Another project's are never taken unasked."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from curator.hosts.common.reach import (
    is_folder,
    project_of,
    real,
)

if TYPE_CHECKING:
    from curator.hosts.common.transcripts.events import Owns

_DATABASES = (".sqlite", ".sqlite3", ".db", ".vscdb")
# What a host has deleted, and its copies of a session.
_NOT_THE_RECORD = (".deleted.", ".trajectory.", ".checkpoint.", ".bak", ".lock", ".tmp", ".sqlite.")
_NO_TRANSCRIPTS = (".curator", ".git", "node_modules")


class Transcript(NamedTuple):
    path: Path
    # Spelled out, because compiling a quoted annotation costs every hook a millisecond.
    owns: Callable[[str], bool] | None = None
    """None takes every session in it."""
    host: str = ""
    """Empty for one that the user named."""

    def stamp(self) -> str:
        return f"{transcript_stamp(self.path)}|{not self.owns}"


def transcripts_at(paths: Iterable[Path]) -> Iterator[Transcript]:
    """Those that the user named: files, and all that is in folders."""
    for path in map(real, paths):
        yield from map(Transcript, files_in(path, _DATABASES) if is_folder(path) else [path])


def in_reading_order(found: Iterable[Transcript]) -> list[Transcript]:
    """Each once. Databases first, so that a session which a host has moved into one is read from there."""
    unique = {each.path: each for each in found}.values()
    return sorted(unique, key=lambda each: (not each.path.name.endswith(_DATABASES), str(each.path)))


def transcript_stamp(path: Path) -> str:
    """A database's new rows are in its log, and leave the file itself as it was."""
    parts = []
    for name in (path, f"{path}-wal"):
        with suppress(OSError):
            status = os.stat(name)  # noqa: PTH116
            parts.append(f"{status.st_size} {status.st_mtime_ns} {status.st_ino}")
    return " ".join(parts)


def within(root: Path) -> "Owns":
    """Takes the sessions that ran in the root, or below it in the same repository."""

    @cache
    def owns(folder: str) -> bool:
        path = session_folder(folder)
        if not path or not path.is_relative_to(root):
            return False
        return project_of(path) == project_of(root)

    return owns


def session_folder(name: str) -> Path | None:
    """The folder that a transcript names, if that is a sound absolute path."""
    return real(Path(name)) if name.startswith("/") and name.isprintable() else None


def paths_in(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []


def files_in(folder: Path, suffixes: tuple[str, ...] = ()) -> Iterator[Path]:
    """At any depth. No link is followed, since it could lead to another project's."""
    for parent, folders, names in os.walk(real(folder)):
        folders[:] = [name for name in folders if name not in _NO_TRANSCRIPTS]
        for name in names:
            is_wanted = ".jsonl" in name or name.endswith(suffixes)
            if is_wanted and not any(mark in name for mark in _NOT_THE_RECORD):
                path = Path(parent, name)
                if not os.path.islink(path):  # noqa: PTH114
                    yield path
