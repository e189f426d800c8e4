"""A host's SQLite database, read without a write and without holding the host up."""

import sqlite3
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from curator.hosts.common.reach import is_present
from curator.hosts.common.transcripts.events import Event, Owns, Place, TranscriptError

Row = dict[str, Any]

_WAIT_SECONDS = 0.5
_PAGE_ROWS = 16
_LATEST_ROWS = 1000


class Database:
    def __init__(self, path: Path, is_wal: bool) -> None:
        # With no log there is no writer, and even a read-only connection would leave a log behind.
        mode = "immutable=1" if is_wal and not is_present(Path(f"{path}-wal")) else "mode=ro"
        try:
            self._connection = sqlite3.connect(f"{path.as_uri()}?{mode}", timeout=_WAIT_SECONDS, uri=True)
        except sqlite3.Error as error:
            raise TranscriptError(f"cannot be read: {error}") from error
        self._connection.text_factory = lambda data: data.decode("utf-8", "replace")
        self._connection.row_factory = sqlite3.Row
        # One snapshot throughout, but only where that blocks no writer.
        if is_wal:
            self.rows("BEGIN")

    def close(self) -> None:
        self._connection.close()

    def rows(self, sql: str, *values: object) -> list[Row]:
        try:
            return [dict(row) for row in self._connection.execute(sql, values)]
        except sqlite3.Error as error:
            # It must not pass for damage to our own index.
            raise TranscriptError(f"cannot be read: {error}") from error

    def columns(self, table: str) -> set[str]:
        return {row["name"] for row in self.rows("SELECT name FROM pragma_table_info(?)", table)}


class TableStore:
    """Sessions whose records are the numbered rows of one table."""

    table = ""
    number = ""
    owner = "session_id"
    """The column that names a row's session."""

    def __init__(self, database: Database, owns: Owns | None) -> None:
        self.database, self.owns = database, owns

    def sessions(self) -> list[str]:
        raise NotImplementedError

    def latest_sessions(self) -> list[str]:
        """Those of the rows that were written last, the latest first."""
        sql = f"SELECT {self.owner} AS name FROM {self.table} ORDER BY rowid DESC LIMIT {_LATEST_ROWS}"
        known = set(self.sessions())
        names = dict.fromkeys(row["name"] for row in self.database.rows(sql))
        return [name for name in names if name in known]

    def events(self, session: str, row: Row, place: Place) -> Iterator[Event]:
        raise NotImplementedError

    def edition(self, session: str, at: int) -> object:
        """Changes when the host revises rows in place."""
        raise NotImplementedError

    def holds(self, session: str, place: Place) -> bool:
        return self._seal(session, place.at) == place.seal

    def read(self, session: str, place: Place) -> Iterator[Event]:
        # The numbers come first: they need only an index, and the rows can then be read a few at a time.
        sql = f"SELECT {self.number} AS n FROM {self.table} WHERE {self.owner} = ? AND {self.number} > ?"
        found = self.database.rows(sql, session, place.at)
        numbers = sorted(row["n"] for row in found if isinstance(row["n"], int))
        for start in range(0, len(numbers), _PAGE_ROWS):
            for row in self._rows(session, numbers[start : start + _PAGE_ROWS]):
                yield from self.events(session, row, place)
                place.at = row[self.number]
        if numbers or not place.seal:
            place.seal = self._seal(session, place.at)

    def has_torn_end(self) -> bool:
        return False

    def last_words(self, row: Row) -> object:
        """The part of a row that only a rewrite changes."""
        return row

    def _rows(self, session: str, numbers: list[int]) -> list[Row]:
        chosen = f"{self.number} IN ({', '.join('?' * len(numbers))})"
        sql = f"SELECT * FROM {self.table} WHERE {self.owner} = ? AND {chosen} ORDER BY {self.number}"
        return self.database.rows(sql, session, *numbers)

    def _seal(self, session: str, at: int) -> str:
        sql = f"SELECT count(*) FROM {self.table} WHERE {self.owner} = ? AND {self.number} <= ?"
        last = [self.last_words(row) for row in self._rows(session, [at])]
        facts = self.database.rows(sql, session, at), last, self.edition(session, at)
        return str(zlib.crc32(ascii(facts).encode()))
