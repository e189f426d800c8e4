"""Whose a journal is. The proofs lie outside its bytes, since a clone or an archive can bring any."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from curator import system
from curator.hosts.reach import is_present, peek
from curator.journal.lines import Record

Origin = Literal["own", "copy", "clone"]
"""A clone is a copy that git tracks."""

KNOWN_BY = 3
"""A journal is known by its first few records, so that damage to one does not make it a stranger's."""
_TRACKED = "tracked"
# A first run takes the lock when it starts, and may write nothing until it ends.
_SECONDS_TO_FIRST_RECORD = 3600


def folder_mark(lock: Path) -> str:
    """The lock file is never written to. A move keeps its inode and change time, and no copy can."""
    try:
        status = lock.lstat()
    except OSError:
        return ""
    return hashlib.sha256(b"%d %d" % (status.st_ino, status.st_ctime_ns)).hexdigest()[:10]


def was_begun_with(lock: Path, record: Record) -> bool:
    """Unpacking puts a file's old time back, and a plain copy makes it newer than the first record."""
    with suppress(OSError, ValueError, OverflowError):
        status = lock.lstat()
        delay = datetime.fromisoformat(record["time"]).timestamp() - int(status.st_ctime)
        return status.st_mtime_ns == status.st_ctime_ns and -1 <= delay <= _SECONDS_TO_FIRST_RECORD
    return False


def is_known(first: Iterable[Record]) -> bool:
    return any(is_present(_entry(record)) for record in first)


def may_be_tracked(first: Iterable[Record]) -> bool:
    return any(peek(_entry(record)) == _TRACKED for record in first)


def make_known(first: Iterable[Record], *, tracked: bool = False) -> None:
    """With the settings, where neither a clone nor a cleared cache reaches. Raises OSError."""
    for path in map(_entry, first):
        if tracked or not is_present(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            system.replace_file(path, _TRACKED.encode() * tracked)


def _entry(record: Record) -> Path:
    name = hashlib.sha256(ascii((record["id"], record["time"])).encode()).hexdigest()[:24]
    return system.config_home() / "journals-1" / name
