"""Write one file's passages to the index, touching only those that changed."""

import sqlite3
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from curator.evidence.reader import FIELD_SEPARATOR
from curator.text.terms import terms

# A passage's id is its file's id and then its place there, so neighbours have neighbouring ids.
# The stride is no power of two, under which all files would collide in a set.
_STRIDE = 12_345_701


class Row(NamedTuple):
    id: int
    file: int
    first: int
    last: int
    form: str
    text: str
    context: str
    columns: str
    day: int | None
    speaker: str = ""
    moment: int = 0


def id_range(file_id: int) -> tuple[int, int]:
    return file_id * _STRIDE, (file_id + 1) * _STRIDE - 1


def replace_rows(database: sqlite3.Connection, file_id: int, rows: Iterable[Row]) -> set[str]:
    """Returns the terms of every passage that came, went or changed."""
    fresh = set(rows)
    stored = database.execute("SELECT * FROM passages WHERE id BETWEEN ? AND ?", id_range(file_id)).fetchall()
    touched: set[str] = set()
    for key, *_ in (row for row in stored if row not in fresh):
        for body, context in database.execute("SELECT body, context FROM terms WHERE rowid = ?", (key,)):
            touched.update(body.split(), context.split())
        database.execute("DELETE FROM terms WHERE rowid = ?", (key,))
        database.execute("DELETE FROM passages WHERE id = ?", (key,))
    return touched | add_rows(database, sorted(fresh.difference(stored)))


def add_rows(database: sqlite3.Connection, rows: list[Row]) -> set[str]:
    """Returns their terms."""
    touched: set[str] = set()
    term_rows = []
    for row in rows:
        own, around = terms(row.text), _context_terms(row.context, row.columns)
        touched.update(own, around)
        term_rows.append((row.id, " ".join(own), " ".join(around)))
    database.executemany(f"INSERT INTO passages VALUES ({', '.join('?' * len(Row._fields))})", rows)
    database.executemany("INSERT INTO terms (rowid, body, context) VALUES (?, ?, ?)", term_rows)
    return touched


@lru_cache(maxsize=256)
def _context_terms(context: str, columns: str) -> list[str]:
    return terms(f"{context} {columns}".replace(FIELD_SEPARATOR, " "))
