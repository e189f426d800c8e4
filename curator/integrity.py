"""A checksum of a whole database, since SQLite notices damage to its pages but not to the values in them.

It is written by the last process to leave, and checked by the first to come. In between, its file is empty.
"""

import fcntl
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from curator import system
from curator.system import file_stamp, take_lock

State = Literal["sound", "damaged", "unknown"]
_CHUNK_BYTES = 1 << 20


@contextmanager
def verified(path: Path) -> Iterator[State]:
    """Close the database within the block. A damaged one has been dropped."""
    try:
        system.make_folder(path.parent, 0o700)
        lock = system.open_or_create(_checksum_file(path), os.O_RDWR)
    except OSError:
        lock = None
    if lock is None:
        yield "unknown"
        return
    try:
        saved = b""
        state: State = "unknown"
        if take_lock(lock, 0) and (saved := os.pread(lock, 200, 0)):
            os.ftruncate(lock, 0)
            state = "sound" if saved.rpartition(b"|")[2] == _checksum(path) else "damaged"
            if state == "damaged":
                drop_database(path)
        fcntl.flock(lock, fcntl.LOCK_SH)
        try:
            yield state
        finally:
            with suppress(OSError):
                if take_lock(lock, 0) and _is_at_rest(path):
                    stamp = file_stamp(path).encode() + b"|"
                    is_unchanged = state == "sound" and saved.startswith(stamp)
                    os.ftruncate(lock, 0)
                    os.pwrite(lock, saved if is_unchanged else stamp + _checksum(path), 0)
    finally:
        os.close(lock)


def is_tampered_with(path: Path) -> bool:
    """Whether it has been written to since its checksum was taken. A hook has no time to take another."""
    with suppress(OSError):
        stamp, saved = file_stamp(path).encode() + b"|", _checksum_file(path).read_bytes()
        return bool(saved) and not saved.startswith(stamp)
    return False


def drop_database(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        with suppress(OSError):
            Path(f"{path}{suffix}").unlink()


def _checksum_file(path: Path) -> Path:
    return Path(f"{path}-seal")


def _is_at_rest(path: Path) -> bool:
    """While a hook has it open, part of it may still lie in the write-ahead log."""
    log = Path(f"{path}-wal")
    return path.exists() and not (log.exists() and log.stat().st_size)


def _checksum(path: Path) -> bytes:
    total = 0
    with suppress(OSError), path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            total = zlib.crc32(chunk, total)
    return b"%08x" % total
