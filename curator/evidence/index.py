"""The index, with what a scan asks of it beyond terms and passages."""

import json
import sqlite3
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from curator.errors import Problem
from curator.evidence.memos import Memos
from curator.evidence.passage import Passage
from curator.evidence.reader import IndexReader
from curator.workspace.dating import date_in_name
from curator.workspace.entry import CredentialSite

_FEWEST_COPIED, _COPIED_SHARE = 5, 0.25


class SearchCall(NamedTuple):
    """The agent looked something up in its memory."""

    day: date
    session: str
    is_empty: bool


class Index(IndexReader):
    def __init__(self, database: sqlite3.Connection, known_credentials: frozenset[str] = frozenset()) -> None:
        super().__init__(database)
        self.known_credentials = known_credentials

    def memos(self) -> Memos:
        return Memos(self._database, self.size)

    def copies_of(self, texts: Iterable[str]) -> frozenset[str]:
        """The notes that largely repeat these texts word for word. A dated file is a record, and no copy."""
        sql = (
            "SELECT f.name FROM files f JOIN passages p ON p.file = f.id"
            " WHERE f.session = '' AND p.form != 'heading' GROUP BY f.id"
            " HAVING sum(p.text IN (SELECT value FROM json_each(?))) >= max(?, ? * count(*))"
            " OR max(p.form = 'moved')"
        )
        rows = self._database.execute(sql, (json.dumps(list(texts)), _FEWEST_COPIED, _COPIED_SHARE))
        return frozenset(name for (name,) in rows if not date_in_name(name))

    def leave_out(self, files: Iterable[str]) -> None:
        sql = (
            "SELECT p.id FROM json_each(?) j JOIN files f ON f.session = '' AND f.name = j.value"
            " JOIN passages p ON p.file = f.id"
        )
        self._left_out = frozenset(key for (key,) in self._database.execute(sql, (json.dumps(list(files)),)))
        self._postings.clear()

    def latest(self, count: int) -> list[Passage]:
        """The last dated passages, latest first."""
        sql = "SELECT id FROM passages WHERE day IS NOT NULL ORDER BY day DESC, id DESC LIMIT ?"
        return self.passages(key for (key,) in self._database.execute(sql, (count,)))

    def sample(self, count: int) -> list[Passage]:
        """Spread evenly over the record, and the same for the same record."""
        keys = [key for (key,) in self._database.execute("SELECT id FROM passages ORDER BY id")]
        return self.passages(keys[:: max(1, len(keys) // count)])

    def texts(self) -> dict[int, str]:
        return dict(self._database.execute("SELECT id, text FROM passages ORDER BY id"))

    def days(self) -> frozenset[date]:
        """The days that the record speaks of."""
        rows = self._database.execute("SELECT DISTINCT day FROM passages WHERE day IS NOT NULL")
        return frozenset(date.fromordinal(day) for (day,) in rows)

    def first_turn_day(self) -> date | None:
        """Where the surviving transcripts begin."""
        (day,) = self._database.execute("SELECT min(day) FROM files WHERE session != ''").fetchone()
        return date.fromordinal(day) if day else None

    def search_calls(self) -> list[SearchCall]:
        """Earliest first."""
        rows = self._database.execute(
            "SELECT s.day, f.session, s.is_empty FROM searches s JOIN files f ON f.id = s.file"
            " ORDER BY s.day, s.rowid"
        )
        return [SearchCall(date.fromordinal(day), session, bool(empty)) for day, session, empty in rows]

    def turns_by_day(self) -> dict[date, int]:
        """How often the owner spoke."""
        rows = self._database.execute(
            "SELECT day, count(*) FROM (SELECT DISTINCT day, file, first FROM passages"
            " WHERE speaker = 'owner') GROUP BY day"
        )
        return {date.fromordinal(day): count for day, count in rows}

    def problems(self) -> list[Problem]:
        rows = self._database.execute("SELECT name, problems FROM files WHERE session = '' ORDER BY name")
        return [Problem(name, message) for name, problems in rows for message in json.loads(problems)]

    def credential_sites(self) -> list[tuple[str, CredentialSite]]:
        rows = self._database.execute("SELECT name, sites FROM files WHERE session = '' ORDER BY name")
        return [(name, CredentialSite(*site)) for name, sites in rows for site in json.loads(sites)]
