"""Disposable SQLite databases in the user's cache folder."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from curator import system
from curator.errors import CuratorError
from curator.integrity import drop_database, verified

T = TypeVar("T")

_WAIT_FOR_WRITER_SECONDS = 120


def use_verified_database(path: Path, schema: str, work: Callable[[sqlite3.Connection], T]) -> T:
    """For one whose values are believed: it is rebuilt if a byte has changed since we last closed it."""
    with verified(path) as state:
        # After a kill there is no checksum to tell damage from a bug. A bug shows by the next run.
        is_unproven = state == "unknown" and os.path.exists(path)  # noqa: PTH110
        return _use(path, schema, work, _may_be_damage if is_unproven else _is_damage)


def use_database(path: Path, schema: str, work: Callable[[sqlite3.Connection], T]) -> T:
    """Run `work` on the database; a damaged one is rebuilt, and `work` runs again.

    `schema` must be idempotent. Put the format's version in the file's name. `work` checks its own values.
    """
    return _use(path, schema, work, lambda error: isinstance(error, sqlite3.Error) and _may_be_damage(error))


def _use(
    path: Path, schema: str, work: Callable[[sqlite3.Connection], T], is_damage: Callable[[Exception], bool]
) -> T:
    try:
        with closing(_connect(path, schema)) as database:
            return work(database)
    except Exception as error:
        if not is_damage(error):
            raise
    drop_database(path)
    with closing(_connect(path, schema)) as database:
        return work(database)


def _is_damage(error: Exception) -> bool:
    return _code_of(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _may_be_damage(error: Exception) -> bool:
    is_foreign = isinstance(error, CuratorError | OSError)
    return _is_damage(error) or (not is_foreign and _code_of(error) == sqlite3.SQLITE_ERROR)


def _code_of(error: Exception) -> int:
    # The low byte of an extended result code is its primary code.
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF


def _remove_older_formats(path: Path) -> None:
    """They take room, and may hold a credential that an earlier release did not mask."""
    name, _, version = path.stem.rpartition("-")
    for other in path.parent.glob(f"{name}-*.sqlite*") if version.isdigit() else ():
        number = other.name.removeprefix(f"{name}-").partition(".")[0]
        if number.isdigit() and int(number) < int(version):
            other.unlink(missing_ok=True)


def _connect(path: Path, schema: str) -> sqlite3.Connection:
    try:
        system.make_folder(path.parent, 0o700)
        if not path.exists():
            _remove_older_formats(path)
            path.touch(mode=0o600)
            system.give_to_owner(path)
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
