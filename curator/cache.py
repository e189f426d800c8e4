"""Disposable SQLite databases in the user's cache folder."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_WAIT_FOR_WRITER_SECONDS = 120


def use_database(
    path: Path,
    schema: str,
    work: Callable[[sqlite3.Connection], T],
    signs_of_damage: tuple[type[Exception], ...] = (),
) -> T:
    """Run `work` on the database; a damaged one is rebuilt, and `work` runs again.

    `schema` must be idempotent. Put the format's version in the file's name. SQLite notices damage to its
    pages, but not to the values within them: `signs_of_damage` are what `work` raises at such a value.
    """
    suspected = signs_of_damage if os.path.exists(path) else ()  # noqa: PTH110
    try:
        with closing(_connect(path, schema)) as database:
            return work(database)
    except sqlite3.DatabaseError as error:
        # The low byte of an extended result code is its primary code.
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGED:
            raise
    except suspected:
        # If the database was not the cause, the second run raises it again.
        pass
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    with closing(_connect(path, schema)) as database:
        return work(database)


def _remove_older_formats(path: Path) -> None:
    """They take room, and may hold a credential that an earlier release did not mask."""
    name, _, version = path.stem.rpartition("-")
    for other in path.parent.glob(f"{name}-*.sqlite*") if version.isdigit() else ():
        number = other.name.removeprefix(f"{name}-").partition(".")[0]
        if number.isdigit() and int(number) < int(version):
            other.unlink(missing_ok=True)


def _connect(path: Path, schema: str) -> sqlite3.Connection:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            _remove_older_formats(path)
        path.touch(mode=0o600)
        database = sqlite3.connect(path, timeout=_WAIT_FOR_WRITER_SECONDS)
    except OSError:
        # Without a cache everything is slower, and still right.
        database = sqlite3.connect(":memory:")
    try:
        database.executescript(
            f"PRAGMA page_size=16384; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; {schema}"
        )
    except sqlite3.Error:
        database.close()
        raise
    return database
