"""Write one file's passages to the index, touching only those that changed."""

import sqlite3
import zlib
from functools import lru_cache
from typing import NamedTuple

from curator.retrieval.passage import id_range
from curator.retrieval.reader import FIELD_SEPARATOR
from curator.text.terms import spaced_terms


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


SELECT_ROWS = f"SELECT {', '.join(Row._fields)} FROM passages"
_title_terms = lru_cache(maxsize=256)(spaced_terms)


def replace_rows(database: sqlite3.Connection, file_id: int, rows: list[Row]) -> None:
    stored = database.execute(f"{SELECT_ROWS} WHERE id BETWEEN ? AND ?", id_range(file_id)).fetchall()
    new = sorted(set(rows).difference(stored) if stored else rows)
    for key, *_ in set(stored).difference(rows):
        remove_rows(database, key, key)
    add_rows(database, new)


def remove_rows(database: sqlite3.Connection, low: int, high: int) -> None:
    database.execute("DELETE FROM terms WHERE rowid BETWEEN ? AND ?", (low, high))
    database.execute("DELETE FROM passages WHERE id BETWEEN ? AND ?", (low, high))


def add_rows(database: sqlite3.Connection, rows: list[Row]) -> None:
    found = [(row.id, spaced_terms(row.text), _context_terms(row.context, row.columns)) for row in rows]
    measured = [
        (*row, len(set(own.split())), _template(row)) for row, (_, own, _) in zip(rows, found, strict=True)
    ]
    places = ", ".join("?" * (len(Row._fields) + 2))
    database.executemany(f"INSERT INTO passages VALUES ({places})", measured)
    database.executemany("INSERT INTO terms (rowid, body, context) VALUES (?, ?, ?)", found)


def _template(row: Row) -> int:
    """The same for the lines that a job writes again and again, with other numbers."""
    title = row.context.rpartition(FIELD_SEPARATOR)[2]
    return zlib.crc32(f"{title}\0{row.text}".encode("utf-8", "replace").translate(None, b"0123456789.,"))


@lru_cache(maxsize=256)
def _context_terms(context: str, columns: str) -> str:
    return " ".join(map(_title_terms, f"{context}{FIELD_SEPARATOR}{columns}".split(FIELD_SEPARATOR)))
