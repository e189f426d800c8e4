"""The history's cache: JSON values by key."""

import hashlib
import json
import os
import sqlite3
from pathlib import Path
from typing import Any

from curator.cache import use_database

_FILE = "history-6.sqlite"
_SCHEMA = "CREATE TABLE IF NOT EXISTS cached (key TEXT PRIMARY KEY, value BLOB NOT NULL, sum BLOB NOT NULL);"


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()


def _sum(key: str, value: bytes) -> bytes:
    return hashlib.sha256(os.fsencode(key) + value).digest()


class Store:
    def __init__(self, cache_dir: Path, top: Path) -> None:
        self._path, self._top = cache_dir / _FILE, str(top)

    def get(self, key: str) -> Any:
        def read(database: sqlite3.Connection) -> Any:
            query = "SELECT CAST(value AS BLOB), CAST(sum AS BLOB) FROM cached WHERE key = ?"
            row = database.execute(query, (digest(self._top, key),)).fetchone()
            # SQLite notices damage to its pages, but not to the text within them.
            is_whole = row and row[0] and _sum(key, row[0]) == row[1]
            return json.loads(row[0]) if is_whole else None

        return use_database(self._path, _SCHEMA, read)

    def put(self, key: str, value: object) -> None:
        def write(database: sqlite3.Connection) -> None:
            with database:
                text = json.dumps(value, separators=(",", ":")).encode()
                row = (digest(self._top, key), text, _sum(key, text))
                database.execute("INSERT OR REPLACE INTO cached VALUES (?, ?, ?)", row)

        use_database(self._path, _SCHEMA, write)
