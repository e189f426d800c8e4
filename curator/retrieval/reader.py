"""Look terms and passages up: SQLite FTS5 over terms that we cut ourselves. Hooks import this."""

import json
import math
import os
import sqlite3
from collections.abc import Iterable
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from curator.retrieval.passage import Passage

if TYPE_CHECKING:
    from curator.retrieval.columns import Columns

# A row of `files` is a file of the workspace, or one session of a transcript.
SCHEMA = """
PRAGMA secure_delete=ON;
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, name TEXT, stamp TEXT, day INTEGER, problems TEXT, sites TEXT, traces TEXT,
    session TEXT NOT NULL DEFAULT '', state TEXT, UNIQUE (session, name));
CREATE TABLE IF NOT EXISTS transcripts (
    name TEXT PRIMARY KEY, path BLOB, stamp TEXT, has_torn_end INTEGER, problem TEXT);
CREATE INDEX IF NOT EXISTS files_by_name ON files (name);
CREATE TABLE IF NOT EXISTS traced (print TEXT PRIMARY KEY, is_everywhere INTEGER, is_scrubbed INTEGER);
CREATE TABLE IF NOT EXISTS searches (file INTEGER, day INTEGER, is_empty INTEGER);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, file INTEGER, first INTEGER, last INTEGER, form TEXT, text TEXT,
    context TEXT, columns TEXT, day INTEGER, speaker TEXT, moment INTEGER, size INTEGER, template INTEGER);
CREATE INDEX IF NOT EXISTS passages_by_file ON passages (file);
CREATE INDEX IF NOT EXISTS passages_by_day ON passages (day);
CREATE TABLE IF NOT EXISTS results (state TEXT, key TEXT, value TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5 (
    body, context, detail=column, columnsize=0, tokenize="ascii tokenchars '-_./:,'''");
"""
FIELD_SEPARATOR = "\x1f"
_DISTINCTIVE_SHARE = 0.01
# In a handful of lines, 1% would leave no term at all.
_ALWAYS_DISTINCTIVE = 5


def index_path(cache_dir: Path) -> Path:
    return cache_dir / "index-16.sqlite"


class IndexReader:
    """A read-only view. It remembers what it has read, so it should live for one scan or one query."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._postings: dict[tuple[str, str], frozenset[int]] = {}
        self._passages: dict[int, Passage] = {}
        self._left_out: frozenset[int] = frozenset()
        self._idfs: dict[str, float] = {}
        self.size: int = database.execute("SELECT count(*) FROM passages").fetchone()[0]
        self.distinctive_limit = max(_ALWAYS_DISTINCTIVE, int(self.size * _DISTINCTIVE_SHARE))

    def postings(self, term: str, column: str = "body") -> frozenset[int]:
        """The passages that hold the term, in their `body` or in their `context`."""
        found = self._postings.get((term, column))
        if found is None:
            found = frozenset(json.loads(f"[{self._matching([term], column) or ''}]"))
            found = found - self._left_out if self._left_out else found
            self._postings[term, column] = found
        return found

    def by_context(self, ids: Iterable[int]) -> list[tuple[frozenset[str], list[int]]]:
        """Grouped by the terms of their context. A heading's word can have far more postings than these."""
        sql = "SELECT c1, json_group_array(t.id) FROM json_each(?) j JOIN terms_content t ON t.id = j.value"
        rows = self._database.execute(f"{sql} GROUP BY c1", (json.dumps(list(ids)),))
        return [(_term_set(around), json.loads(keys)) for around, keys in rows]

    def _matching(self, terms: Iterable[str], column: str) -> str | None:
        """The ids of the passages that hold any of them, joined by commas."""
        query = " OR ".join(_quoted(term) for term in terms if " " not in term)
        sql = "SELECT group_concat(rowid) FROM terms WHERE terms MATCH ?"
        return self._database.execute(sql, (f"{column} : ({query})",)).fetchone()[0] if query else None

    @cached_property
    def columns(self) -> "Columns":
        # Imported here, because most hooks have no time for NumPy and no need of it.
        from curator.retrieval.column_loading import load_columns

        return load_columns(self._database, self._matching, self._left_out)

    def _count(self, term: str) -> int:
        """Never loads the columns."""
        return len(self.columns.own(term) if "columns" in vars(self) else self.postings(term))

    def stamps(self) -> dict[str, str]:
        """Each file's `file_stamp` when it was indexed."""
        rows = self._database.execute("SELECT name, stamp FROM files WHERE session = ''")
        return {name: stamp.rpartition(" ")[0] for name, stamp in rows}

    def transcript_stamps(self) -> dict[str, str]:
        return dict(self._database.execute("SELECT name, stamp FROM transcripts"))

    def place_in(self, name: str, session: str) -> tuple[Path, str, dict[str, Any]] | None:
        """A transcript's path and stamp, and how far the session has been read."""
        sql = "SELECT t.path, t.stamp, f.state FROM files f JOIN transcripts t USING (name)"
        row = self._database.execute(f"{sql} WHERE name = ? AND session = ?", (name, session)).fetchone()
        return (Path(os.fsdecode(row[0])), row[1], json.loads(row[2])["place"]) if row else None

    def leave_out_sessions(self, sessions: Iterable[str]) -> None:
        sql = (
            "SELECT p.id FROM json_each(?) j JOIN files f ON f.session = j.value"
            " JOIN passages p ON p.file = f.id"
        )
        rows = self._database.execute(sql, (json.dumps(list(filter(None, sessions))),))
        self._leave_out(key for (key,) in rows)

    def _leave_out(self, keys: Iterable[int]) -> None:
        self._left_out = self._left_out.union(keys)
        self._postings.clear()
        self._idfs.clear()
        vars(self).pop("columns", None)

    def with_credentials(self) -> list[str]:
        """The files whose credentials are masked in other files too."""
        return [name for (name,) in self._database.execute("SELECT name FROM files WHERE traces = 'true'")]

    def is_distinctive(self, term: str) -> bool:
        return self._count(term) <= self.distinctive_limit

    def idf(self, term: str) -> float:
        """From near 0 for a term in every passage to 1 for a term in at most one."""
        if term not in self._idfs:
            # The padding keeps a word from looking common only because the record is short.
            size = self.size + 100
            self._idfs[term] = math.log(size / max(1, self._count(term))) / math.log(size)
        return self._idfs[term]

    def passages(self, ids: Iterable[int]) -> list[Passage]:
        ids = list(ids)
        if missing := [each for each in ids if each not in self._passages]:
            rows = self._database.execute(
                "SELECT p.id, f.name, p.first, p.last, p.form, p.text, p.context, p.columns, p.day, f.day,"
                " t.c0, t.c1, p.speaker, f.session, p.moment"
                " FROM json_each(?) j JOIN passages p ON p.id = j.value"
                " JOIN files f ON f.id = p.file JOIN terms_content t ON t.id = p.id",
                (json.dumps(missing),),
            )
            for key, name, first, last, form, text, context, columns, day, file_day, *rest in rows:
                own, around, speaker, session, moment = rest
                self._passages[key] = Passage(
                    name,
                    first,
                    last,
                    form,
                    text,
                    _fields(context),
                    _fields(columns),
                    date.fromordinal(day or file_day),
                    bool(day),
                    frozenset(own.split()),
                    _term_set(around),
                    speaker,
                    session,
                    (moment, key) if session else (0, 0),
                )
        return [self._passages[each] for each in ids if each in self._passages]


def _quoted(term: str) -> str:
    return '"{}"'.format(term.replace('"', '""'))


@lru_cache(maxsize=1 << 13)
def _term_set(joined: str) -> frozenset[str]:
    return frozenset(joined.split())


def _fields(joined: str) -> tuple[str, ...]:
    return tuple(joined.split(FIELD_SEPARATOR)) if joined else ()
