"""Results worked out from the index, kept until a passage that shares a term with them changes."""

import pickle
import sqlite3
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import TypeVar, cast

T = TypeVar("T")

# Rarities shift with the size of the record, even where no term of a result was touched.
_MOST_GROWTH = 0.03


def forget_memos(database: sqlite3.Connection, touched: set[str] | None) -> None:
    """Call it in the transaction that changes the index. None forgets all."""
    rows = database.execute("SELECT key, terms FROM memos").fetchall()
    stale = [(key,) for key, terms in rows if touched is None or not touched.isdisjoint(terms.split())]
    database.executemany("DELETE FROM memos WHERE key = ?", stale)
    database.execute(f"PRAGMA user_version = {(_generation(database) + 1) % 2**31}")


class Memos:
    """For one scan."""

    def __init__(self, database: sqlite3.Connection, size: int) -> None:
        self._database, self._size = database, size
        self._generation = _generation(database)
        sql = "SELECT key, value FROM memos WHERE abs(size - ?1) <= ?1 * ?2"
        self._saved: dict[str, bytes] = dict(database.execute(sql, (size, _MOST_GROWTH)))
        self._unused = set(self._saved)
        self._new: list[tuple[str, str, int, bytes]] = []

    def get(self, key: str, work: Callable[[], T], terms: Callable[[], Collection[str]]) -> T:
        self._unused.discard(key)
        if key in self._saved:
            # A damaged pickle can raise anything.
            with suppress(Exception):
                return cast(T, pickle.loads(self._saved[key]))
        value = work()
        self._new.append((key, " ".join(terms()), self._size, pickle.dumps(value)))
        return value

    def save(self) -> None:
        """Ends the scan's snapshot. Nothing is kept if another process has changed the index, or is at it."""
        database = self._database
        database.commit()
        if not self._new:
            return
        database.execute("PRAGMA busy_timeout = 100")
        with suppress(sqlite3.OperationalError), database:
            database.execute("BEGIN IMMEDIATE")
            if _generation(database) == self._generation:
                database.executemany("DELETE FROM memos WHERE key = ?", [(key,) for key in self._unused])
                database.executemany("REPLACE INTO memos VALUES (?, ?, ?, ?)", self._new)


def _generation(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])
