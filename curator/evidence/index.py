"""The index of passages: SQLite FTS5 over terms that we cut ourselves."""

import json
import math
import sqlite3
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from curator.errors import Problem
from curator.evidence.passage import Passage
from curator.workspace.dating import date_in_name
from curator.workspace.entry import CredentialSite

SCHEMA = """
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, name TEXT UNIQUE, stamp TEXT, day INTEGER,
    problems TEXT, sites TEXT, traces TEXT);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, file INTEGER, first INTEGER, last INTEGER, form TEXT, text TEXT,
    context TEXT, columns TEXT, day INTEGER);
CREATE INDEX IF NOT EXISTS passages_by_file ON passages (file);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5 (
    body, context, detail=column, columnsize=0, tokenize="ascii tokenchars '-_./:,'''");
"""
FIELD_SEPARATOR = "\x1f"
_DISTINCTIVE_SHARE = 0.01
# In a handful of lines, 1% would leave no term at all.
_ALWAYS_DISTINCTIVE = 5
_FEWEST_COPIED, _COPIED_SHARE = 5, 0.25


def index_path(cache_dir: Path) -> Path:
    return cache_dir / "index-1.sqlite"


class Index:
    """A read-only view. It remembers what it has read, so it should live for one scan or one query."""

    def __init__(self, database: sqlite3.Connection, known_credentials: frozenset[str] = frozenset()) -> None:
        self.known_credentials = known_credentials
        self._database = database
        self._postings: dict[tuple[str, str], frozenset[int]] = {}
        self._passages: dict[int, Passage] = {}
        self._left_out: frozenset[int] = frozenset()
        self._rarities: dict[str, float] = {}
        self.size: int = database.execute("SELECT count(*) FROM passages").fetchone()[0]
        self.distinctive_limit = max(_ALWAYS_DISTINCTIVE, int(self.size * _DISTINCTIVE_SHARE))

    def postings(self, term: str, column: str = "body") -> frozenset[int]:
        """The passages that hold the term, in their own text or in their `context`."""
        if (term, column) not in self._postings:
            query = '{} : "{}"'.format(column, term.replace('"', '""'))
            sql = "SELECT json_group_array(rowid) FROM terms WHERE terms MATCH ?"
            found = "[]" if " " in term else self._database.execute(sql, (query,)).fetchone()[0]
            self._postings[term, column] = frozenset(json.loads(found)) - self._left_out
        return self._postings[term, column]

    def is_distinctive(self, term: str) -> bool:
        return len(self.postings(term)) <= self.distinctive_limit

    def rarity(self, term: str) -> float:
        """From near 0 for a term in every passage to 1 for a term in at most one."""
        if term not in self._rarities:
            # The padding keeps a word from looking common only because the record is short.
            size = self.size + 100
            self._rarities[term] = math.log(size / max(1, len(self.postings(term)))) / math.log(size)
        return self._rarities[term]

    def passages(self, ids: Iterable[int]) -> list[Passage]:
        ids = list(ids)
        if missing := [each for each in ids if each not in self._passages]:
            rows = self._database.execute(
                "SELECT p.id, f.name, p.first, p.last, p.form, p.text, p.context, p.columns, p.day, f.day,"
                " t.body, t.context FROM json_each(?) j JOIN passages p ON p.id = j.value"
                " JOIN files f ON f.id = p.file JOIN terms t ON t.rowid = p.id",
                (json.dumps(missing),),
            )
            for key, name, first, last, form, text, context, columns, day, file_day, own, around in rows:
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
                    frozenset(around.split()),
                )
        return [self._passages[each] for each in ids]

    def copies_of(self, texts: Iterable[str]) -> frozenset[str]:
        """The notes that largely repeat these texts word for word. A dated file is a record, and no copy."""
        sql = (
            "SELECT f.name FROM files f JOIN passages p ON p.file = f.id"
            " WHERE p.form != 'heading' GROUP BY f.id"
            " HAVING sum(p.text IN (SELECT value FROM json_each(?))) >= max(?, ? * count(*))"
            " OR max(p.form = 'moved')"
        )
        rows = self._database.execute(sql, (json.dumps(list(texts)), _FEWEST_COPIED, _COPIED_SHARE))
        return frozenset(name for (name,) in rows if not date_in_name(name))

    def leave_out(self, files: Iterable[str]) -> None:
        sql = (
            "SELECT p.id FROM json_each(?) j JOIN files f ON f.name = j.value"
            " JOIN passages p ON p.file = f.id"
        )
        self._left_out = frozenset(key for (key,) in self._database.execute(sql, (json.dumps(list(files)),)))
        self._postings.clear()

    def latest(self, count: int) -> list[Passage]:
        """The last dated passages, latest first."""
        sql = "SELECT id FROM passages WHERE day IS NOT NULL ORDER BY day DESC, id DESC LIMIT ?"
        return self.passages(key for (key,) in self._database.execute(sql, (count,)))

    def days(self) -> frozenset[date]:
        """The days that the record speaks of."""
        rows = self._database.execute("SELECT DISTINCT day FROM passages WHERE day IS NOT NULL")
        return frozenset(date.fromordinal(day) for (day,) in rows)

    def problems(self) -> list[Problem]:
        rows = self._database.execute("SELECT name, problems FROM files ORDER BY name")
        return [Problem(name, message) for name, problems in rows for message in json.loads(problems)]

    def credential_sites(self) -> list[tuple[str, CredentialSite]]:
        rows = self._database.execute("SELECT name, sites FROM files ORDER BY name")
        return [(name, CredentialSite(*site)) for name, sites in rows for site in json.loads(sites)]


def _fields(joined: str) -> tuple[str, ...]:
    return tuple(joined.split(FIELD_SEPARATOR)) if joined else ()
