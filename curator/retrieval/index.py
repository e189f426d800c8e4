"""The index, with what a scan asks of it beyond terms and passages."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import NamedTuple

from curator.errors import Problem
from curator.retrieval.passage import VOICES, Passage, id_range
from curator.retrieval.reader import IndexReader
from curator.text.dated_names import date_in_name
from curator.workspace.entry import CredentialSite
from curator.workspace.history.store import digest

_FEWEST_COPIED, _COPIED_SHARE = 5, 0.25


class SearchCall(NamedTuple):
    """The agent looked something up in its memory."""

    day: date
    session: str
    is_empty: bool


class FileState(NamedTuple):
    mark: str
    """Changes with the content, and not with a copy or a checkout."""
    places: slice
    """In `Index.columns`."""
    is_session: bool


class TranscriptCounts(NamedTuple):
    files: int = 0
    sessions: int = 0
    turns: int = 0
    unknown: int = 0
    """Records of a kind that no reader knows."""
    torn: int = 0
    """Records that are cut short or damaged."""


class Index(IndexReader):
    def __init__(self, database: sqlite3.Connection, known_credentials: frozenset[str] = frozenset()) -> None:
        super().__init__(database)
        self.known_credentials = known_credentials

    def state(self) -> str:
        """Changes with any passage, its day, and what is masked or left out."""
        files = self._database.execute(
            "SELECT f.*, t.stamp FROM files f LEFT JOIN transcripts t USING (name)"
            " WHERE EXISTS (SELECT 1 FROM passages WHERE file = f.id) ORDER BY f.id"
        )
        masked = self._database.execute("SELECT print, is_everywhere FROM traced ORDER BY print")
        return digest(files.fetchall(), masked.fetchall(), sorted(self._left_out))

    def kept_results(self, state: str) -> dict[str, str]:
        return dict(self._database.execute("SELECT key, value FROM results WHERE state = ?", (state,)))

    def keep_results(self, state: str, results: Mapping[str, str]) -> None:
        """Ends the scan's snapshot. Nothing is kept if another process has written since, or is at it."""
        database = self._database
        with suppress(sqlite3.OperationalError), database:
            if results:
                database.execute("DELETE FROM results WHERE state != ?", (state,))
                rows = ((state, *result) for result in results.items())
                database.executemany("INSERT INTO results VALUES (?, ?, ?)", rows)

    def places_of(self, name: str) -> slice:
        """Where a file's passages stand in `columns`."""
        row = self._database.execute(
            "SELECT id FROM files WHERE session = '' AND name = ?", (name,)
        ).fetchone()
        low, high = id_range(row[0]) if row else (0, -1)
        return slice(*self.columns.keys.searchsorted([low, high + 1]).tolist())

    def file_states(self) -> list[FileState]:
        """Of each file and each session that has passages."""
        rows = self._database.execute(
            "SELECT f.id, f.name, f.session, count(*), sum(length(p.text)), sum(p.template)"
            " FROM passages p JOIN files f ON f.id = p.file GROUP BY p.file"
        )
        states = []
        for key, name, session, *content in rows:
            low, high = id_range(key)
            places = slice(*self.columns.keys.searchsorted([low, high + 1]).tolist())
            states.append(FileState(digest(name, session, content)[:8], places, bool(session)))
        return states

    def whole(self, most_characters: int) -> list[Passage]:
        """Every passage of the notes, the owner and the agent; none if they are longer than this."""
        heard = "FROM passages WHERE speaker IN ('', 'owner', 'agent')"
        if self._database.execute(f"SELECT total(length(text)) {heard}").fetchone()[0] > most_characters:
            return []
        keys = (key for (key,) in self._database.execute(f"SELECT id {heard}"))
        return self.passages(key for key in keys if key not in self._left_out)

    def copies_of(self, texts: Iterable[str]) -> frozenset[str]:
        """The notes that largely repeat these texts word for word. A dated file is a record, and no copy."""
        files = self._database.execute("SELECT id, name FROM files WHERE session = ''")
        undated = {key: name for key, name in files if not date_in_name(name)}
        sql = (
            "SELECT file FROM passages WHERE file IN (SELECT value FROM json_each(?)) AND form != 'heading'"
            " GROUP BY file HAVING sum(text IN (SELECT value FROM json_each(?))) >= max(?, ? * count(*))"
            " OR max(form = 'moved')"
        )
        values = json.dumps(list(undated)), json.dumps(list(texts)), _FEWEST_COPIED, _COPIED_SHARE
        return frozenset(undated[key] for (key,) in self._database.execute(sql, values))

    def leave_out(self, files: Iterable[str]) -> None:
        sql = (
            "SELECT p.id FROM json_each(?) j CROSS JOIN files f ON f.session = '' AND f.name = j.value"
            " CROSS JOIN passages p ON p.file = f.id"
        )
        self._leave_out(key for (key,) in self._database.execute(sql, (json.dumps(list(files)),)))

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

    def in_file(self, name: str) -> list[Passage]:
        sql = "SELECT p.id FROM files f JOIN passages p ON p.file = f.id WHERE f.name = ? ORDER BY p.id"
        return self.passages(key for (key,) in self._database.execute(sql, (name,)))

    def following(self, passage: Passage, count: int) -> list[Passage]:
        """The next few of its section or conversation."""
        sql = (
            "SELECT p.id FROM files f JOIN passages p ON p.file = f.id WHERE f.name = ? AND f.session = ?"
            " AND p.first > ? AND p.form != 'heading' ORDER BY p.id LIMIT ?"
        )
        rows = self._database.execute(sql, (passage.file, passage.session, passage.first, count))
        depth = len(passage.context)
        return [p for p in self.passages(key for (key,) in rows) if p.context[:depth] == passage.context]

    def last_day_of(self, term: str) -> date | None:
        """The last on which a diary or a conversation has the term."""
        places = self.columns.own(term)
        days = self.columns.days[places[self.columns.voices[places] >= VOICES.index("diary")]]
        return date.fromordinal(days.max()) if days.size else None

    def on_day(self, day: date) -> list[Passage]:
        sql = "SELECT id FROM passages WHERE day = ? ORDER BY id"
        return self.passages(key for (key,) in self._database.execute(sql, (day.toordinal(),)))

    def days(self) -> frozenset[date]:
        """The days that the record speaks of."""
        rows = self._database.execute("SELECT DISTINCT day FROM passages WHERE day IS NOT NULL")
        return frozenset(date.fromordinal(day) for (day,) in rows)

    @cached_property
    def last_day(self) -> date:
        (day,) = self._database.execute("SELECT max(day) FROM passages").fetchone()
        return date.fromordinal(day or 1)

    def first_turn_day(self) -> date | None:
        """Where the surviving transcripts begin."""
        return self._first_turn_day

    @cached_property
    def _first_turn_day(self) -> date | None:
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

    def transcript_counts(self) -> TranscriptCounts:
        sums = ", ".join(f"total(json_extract(state, '$.{key}'))" for key in ("turns", "unknown", "torn"))
        sql = f"SELECT count(DISTINCT name), count(DISTINCT session), {sums} FROM files WHERE session != ''"
        *counts, torn = map(int, self._database.execute(sql).fetchone())
        (ends,) = self._database.execute("SELECT count(*) FROM transcripts WHERE has_torn_end").fetchone()
        return TranscriptCounts._make([*counts, torn + ends])

    def problems(self) -> list[Problem]:
        rows = self._database.execute(
            "SELECT name, problems FROM files WHERE session = ''"
            " UNION ALL SELECT name, json_array(problem) FROM transcripts WHERE problem != '' ORDER BY name"
        )
        return [Problem(name, message) for name, problems in rows for message in json.loads(problems)]

    def credential_sites(self) -> list[tuple[str, CredentialSite]]:
        rows = self._database.execute("SELECT name, sites FROM files WHERE session = '' ORDER BY name")
        return [(name, CredentialSite(*site)) for name, sites in rows for site in json.loads(sites)]
