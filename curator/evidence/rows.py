"""Write one file's passages to the index, touching only those that changed."""

import sqlite3
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from curator.evidence.reader import FIELD_SEPARATOR, id_range
from curator.text.terms import terms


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


def replace_rows(database: sqlite3.Connection, file_id: int, rows: Iterable[Row]) -> set[str]:
    """Returns the terms of every passage that came, went or changed."""
    fresh = set(rows)
    stored = database.execute("SELECT * FROM passages WHERE id BETWEEN ? AND ?", id_range(file_id)).fetchall()
    touched: set[str] = set()
    for key, *_ in (row for row in stored if row not in fresh):
        touched |= remove_rows(database, key, key)
    return touched | add_rows(database, sorted(fresh.difference(stored)))


def remove_rows(database: sqlite3.Connection, low: int, high: int) -> set[str]:
    """Returns their terms."""
    touched: set[str] = set()
    sql = "SELECT body, context FROM terms WHERE rowid BETWEEN ? AND ?"
    for body, context in database.execute(sql, (low, high)):
        touched.update(body.split(), context.split())
    database.execute("DELETE FROM terms WHERE rowid BETWEEN ? AND ?", (low, high))
    database.execute("DELETE FROM passages WHERE id BETWEEN ? AND ?", (low, high))
    return touched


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
