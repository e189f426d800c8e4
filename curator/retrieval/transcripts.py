"""Bring the index up to date with the transcripts, reading only what is new in them."""

import json
import shutil
import sqlite3
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any

from curator.hosts import open_transcript
from curator.hosts.common.transcripts.events import (
    Called,
    Place,
    Skipped,
    Store,
    TranscriptError,
    UnknownFormatError,
    moment_of,
)
from curator.hosts.common.transcripts.finding import Transcript
from curator.hosts.common.transcripts.tools import Tools
from curator.retrieval.credential_tracking import Learning
from curator.retrieval.known_credentials import remembered
from curator.retrieval.masking import Masker
from curator.retrieval.passage import id_range
from curator.retrieval.rows import SELECT_ROWS, Row, add_rows, remove_rows
from curator.retrieval.turns import Conversation, Search, Turn
from curator.text.credentials.fingerprints import Fingerprints
from curator.workspace import Workspace
from curator.workspace.files import ONE_OFF_PREFIX

_ONE_OFF_SECONDS = 86_400
_BATCH = 500


@dataclass
class _State:
    """What is kept of a session between two readings."""

    place: dict[str, Any] = field(default_factory=dict)
    open_calls: dict[str, list[str]] = field(default_factory=dict)
    passages: int = 0
    turns: int = 0
    moment: int = 0
    unknown: int = 0
    torn: int = 0


def index_transcripts(
    database: sqlite3.Connection,
    workspace: Workspace,
    learning: Learning,
    progress: Callable[[str, int, int], None],
) -> None:
    """Call it in a transaction."""
    _drop_one_off_caches(workspace)
    found = workspace.transcripts()
    stamps = {name: each.stamp() for name, each in found.items()}
    stored = dict(database.execute("SELECT name, stamp FROM transcripts"))
    if not found and not stored:
        return
    indexer = _Indexer(database, workspace, learning.masker)
    for name in stored.keys() - found.keys():
        indexer.keep_only(name, ())
        database.execute("DELETE FROM transcripts WHERE name = ?", (name,))
    changed = [name for name in found if stored.get(name) != stamps[name]]
    for done, name in enumerate(changed):
        progress("Reading transcripts", done, len(changed))
        indexer.read(name, found[name], stamps[name])
    if learning.has_news:
        indexer.hide_late_credentials()


def passages_said(workspace: Workspace, name: str, session: str) -> list[str]:
    """The texts of a session's passages, read from the transcript. None if it cannot be read."""
    if not (transcript := workspace.transcripts().get(name)):
        return []
    conversation = Conversation(_tools(workspace), Masker(remembered(workspace), Fingerprints()), {})
    with suppress(TranscriptError), open_transcript(transcript.path, transcript.owns) as store:
        own_names = [each for each in store.sessions() if _storable(each) == session]
        events = (event for own_name in own_names for event in store.read(own_name, Place()))
        turns = (conversation.follow(event) for event in events if not isinstance(event, Skipped))
        return [text for turn in turns if isinstance(turn, Turn) for _, text in turn.pieces]
    return []


def _tools(workspace: Workspace) -> Tools:
    files = [file for file in workspace.at_hand if file.role != "topic"]
    indexes = (file.path for file in files if file.is_index)
    return Tools((file.path for file in files), next((path.parent for path in indexes), None))


def _drop_one_off_caches(workspace: Workspace) -> None:
    """They stay for a day, because a scan tends to be followed by `show` and `apply`."""
    for folder in workspace.usual_cache_dir.glob(f"{ONE_OFF_PREFIX}*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _ONE_OFF_SECONDS and folder != workspace.cache_dir:
                shutil.rmtree(folder)


class _Indexer:
    def __init__(self, database: sqlite3.Connection, workspace: Workspace, masker: Masker) -> None:
        self._database, self._masker, self._tools = database, masker, _tools(workspace)

    def read(self, name: str, transcript: Transcript, stamp: str) -> None:
        problem, is_torn = "", False
        try:
            with open_transcript(transcript.path, transcript.owns) as store:
                saved = moment_of(transcript.path.stat().st_mtime)
                sessions = {_storable(each): each for each in store.sessions() if each}
                self.keep_only(name, sessions)
                for session, own_name in sessions.items():
                    if not self._is_in_database(name, session):
                        self._read_session(store, name, session, own_name, saved)
                is_torn = store.has_torn_end()
        except UnknownFormatError as error:
            problem = str(error)
            self.keep_only(name, ())
        except TranscriptError as error:
            # It may be locked for a moment: what was read before stays, and the next run tries again.
            problem, stamp = str(error), ""
        sql = "REPLACE INTO transcripts VALUES (?, ?, ?, ?, ?)"
        self._database.execute(sql, (name, bytes(transcript.path), stamp, is_torn, problem))

    def keep_only(self, name: str, sessions: Collection[str]) -> None:
        sql = "SELECT id, session FROM files WHERE name = ? AND session != ''"
        for file_id, session in self._database.execute(sql, (name,)).fetchall():
            if session not in sessions:
                self._forget(file_id)

    def hide_late_credentials(self) -> None:
        """A value may have been indexed before anything showed it to be a credential."""
        hide, changed = self._masker.hide_traced, []
        for row in map(Row._make, self._database.execute(f"{SELECT_ROWS} WHERE speaker != ''")):
            if (masked := row._replace(text=hide(row.text), context=hide(row.context))) != row:
                changed.append(masked)
        for row in changed:
            remove_rows(self._database, row.id, row.id)
        add_rows(self._database, changed)
        sql = "SELECT id, state FROM files WHERE session != ''"
        for file_id, stored in self._database.execute(sql).fetchall():
            state = _State(**json.loads(stored or "{}"))
            calls = {key: [use, hide(label)] for key, (use, label) in state.open_calls.items()}
            if calls != state.open_calls:
                text = json.dumps(asdict(state) | {"open_calls": calls})
                self._database.execute("UPDATE files SET state = ? WHERE id = ?", (text, file_id))

    def _is_in_database(self, name: str, session: str) -> bool:
        """OpenClaw leaves the old file behind when it moves a session into its database."""
        sql = "SELECT id, name FROM files WHERE session = ? AND name != ?"
        twins = self._database.execute(sql, (session, name)).fetchall()
        if not name.endswith(".sqlite"):
            return any(other.endswith(".sqlite") for _, other in twins)
        for file_id, other in twins:
            if ".jsonl" in other:
                self._forget(file_id)
        return False

    def _read_session(self, store: Store, name: str, session: str, own_name: str, saved: int) -> None:
        database, state, file_id, stored = self._database, _State(), None, ""
        sql = "SELECT id, state FROM files WHERE session = ? AND name = ?"
        if row := database.execute(sql, (session, name)).fetchone():
            (file_id, stored), state = row, _State(**json.loads(row[1]))
            if not store.holds(own_name, _place(state)):
                self._forget(file_id)
                file_id, state, stored = None, _State(), ""
        if file_id is None:
            sql = "INSERT INTO files (name, session) VALUES (?, ?) RETURNING id"
            (file_id,) = database.execute(sql, (name, session)).fetchall()[0]
        try:
            self._add_turns(store, own_name, file_id, state, saved)
        except (TranscriptError, OSError):
            self._forget(file_id)
            raise
        if (text := json.dumps(asdict(state))) != stored:
            first_day = "(SELECT min(day) FROM passages WHERE id BETWEEN ? AND ?)"
            sql = f"UPDATE files SET state = ?, day = coalesce(day, {first_day}) WHERE id = ?"
            database.execute(sql, (text, *id_range(file_id), file_id))

    def _add_turns(self, store: Store, session: str, file_id: int, state: _State, saved: int) -> None:
        conversation, place = Conversation(self._tools, self._masker, state.open_calls), _place(state)
        rows: list[Row] = []
        for event in store.read(session, place):
            if isinstance(event, Skipped):
                state.unknown += event is Skipped.UNKNOWN
                state.torn += event is Skipped.TORN
                continue
            outcome = conversation.follow(event)
            if outcome is None or isinstance(event, Called):
                continue
            state.moment = event.moment or state.moment
            moment = state.moment or saved
            if isinstance(outcome, Search):
                day = date.fromtimestamp(moment).toordinal()
                self._database.execute("INSERT INTO searches VALUES (?, ?, ?)", (file_id, day, *outcome))
            else:
                rows += _rows(outcome, file_id, state, moment)
            if len(rows) >= _BATCH:
                add_rows(self._database, rows)
                rows = []
        add_rows(self._database, rows)
        state.place = vars(place)

    def _forget(self, file_id: int) -> None:
        self._database.execute("DELETE FROM files WHERE id = ?", (file_id,))
        self._database.execute("DELETE FROM searches WHERE file = ?", (file_id,))
        remove_rows(self._database, *id_range(file_id))


def _rows(turn: Turn, file_id: int, state: _State, moment: int) -> list[Row]:
    start, day = id_range(file_id)[0] + state.passages, date.fromtimestamp(moment).toordinal()
    state.turns += 1
    state.passages += len(turn.pieces)
    return [
        Row(key, file_id, state.turns, state.turns, form, text, turn.context, "", day, turn.speaker, moment)
        for key, (form, text) in enumerate(turn.pieces, start)
    ]


def _place(state: _State) -> Place:
    return Place(**state.place)


def _storable(session: str) -> str:
    return session.encode("utf-8", "replace").decode()
