"""The history's cache: JSON values by key."""

import hashlib
import json
import sqlite3
from pathlib import Path
from typing import Any

from curator.cache import use_database

_FILE = "history-4.sqlite"
_SCHEMA = "CREATE TABLE IF NOT EXISTS cached (key TEXT PRIMARY KEY, value TEXT NOT NULL, sum TEXT NOT NULL);"


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()


class Store:
    def __init__(self, cache_dir: Path, top: Path) -> None:
        self._path, self._top = cache_dir / _FILE, str(top)

    def get(self, key: str) -> Any:
        def read(database: sqlite3.Connection) -> Any:
            query = "SELECT value, sum FROM cached WHERE key = ?"
            row = database.execute(query, (digest(self._top, key),)).fetchone()
            # SQLite notices damage to its pages, but not to the text within them.
            is_whole = row and isinstance(row[0], str) and digest(row[0]) == row[1]
            return json.loads(row[0]) if is_whole else None

        return use_database(self._path, _SCHEMA, read)

    def put(self, key: str, value: object) -> None:
        def write(database: sqlite3.Connection) -> None:
            with database:
                text = json.dumps(value, separators=(",", ":"))
                row = (digest(self._top, key), text, digest(text))
                database.execute("INSERT OR REPLACE INTO cached VALUES (?, ?, ?)", row)

        use_database(self._path, _SCHEMA, write)
