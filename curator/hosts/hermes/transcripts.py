"""Hermes: one database with the sessions of every project and chat."""

import hashlib
from collections.abc import Iterator
from functools import cached_property

from curator.hosts.common.json_values import text_in, words_in
from curator.hosts.common.transcripts.chat import chat_events
from curator.hosts.common.transcripts.database import Database, Row, TableStore
from curator.hosts.common.transcripts.events import Event, Owns, Place, Store, parsed
from curator.hosts.hermes.layout import SUMMARY_OPENINGS

_TERMINALS = ("cli", "tui", "acp", "desktop")
_UNATTENDED = ("cron", "subagent", "webhook")
_OWN_PROMPTS = ("[SYSTEM:", "[System:", "[IMPORTANT:", "[Your active task list")
_PARTS = "\0json:"
_FACTS = ("id", "source", "user_id", "chat_type", "cwd", "parent_session_id", "model_config")


def open_store(database: Database, owns: Owns | None) -> Store | None:
    has_sessions = {"id", "source", "started_at"} <= database.columns("sessions")
    is_its = has_sessions and {"id", "session_id", "role", "content"} <= database.columns("messages")
    return MessageStore(database, owns) if is_its else None


class MessageStore(TableStore):
    table, number = "messages", "id"

    def sessions(self) -> list[str]:
        # A program that calls Hermes as a tool, a judge for one, gets back what it put in.
        names = [name for name, facts in self._sessions.items() if facts["source"] != "tool"]
        return [name for name in names if not self.owns or self.owns(self._folder(name))]

    def read(self, session: str, place: Place) -> Iterator[Event]:
        # A compaction may also go on in a new session, which begins with copies of its parent's messages.
        if place.at < 0 and (parent := self._sessions[session].get("parent_session_id")):
            sql = "SELECT * FROM messages WHERE session_id = ? AND role != 'tool'"
            place.marks = [_digest(row) for row in self.database.rows(sql, parent)]
        yield from super().read(session, place)

    def events(self, session: str, row: Row, place: Place) -> Iterator[Event]:
        # Compaction keeps the old rows, which are the record, and inserts the last of them once more.
        if (digest := _digest(row)) in place.marks:
            return
        if row.get("compacted"):
            place.marks.append(digest)
        elif row.get("active") == 0:
            return
        content = text_in(row, "content")
        if content.startswith(_PARTS):
            content = words_in({"parts": parsed(content.removeprefix(_PARTS))}, "parts")
        if not content.startswith(SUMMARY_OPENINGS + _OWN_PROMPTS):
            message = row | {"content": content, "tool_calls": parsed(text_in(row, "tool_calls"))}
            yield from chat_events(message, "other" if row.get("observed") else self._user(session))

    def edition(self, session: str, at: int) -> object:
        if not self._has_active:
            return None
        sql = "SELECT sum(active) FROM messages WHERE session_id = ? AND id <= ?"
        return self.database.rows(sql, session, at)

    def last_words(self, row: Row) -> object:
        return row["content"]

    def _user(self, session: str) -> str:
        """Hermes records no owner, so on each platform it is whoever first wrote to the agent in private."""
        facts = self._sessions[session]
        if facts["source"] in _UNATTENDED or "_delegate_from" in text_in(facts, "model_config"):
            return ""
        if facts["source"] in _TERMINALS:
            return "owner"
        is_shared_by_all = not facts.get("user_id") and not _is_direct(facts)
        is_owner = self._owners.get(facts["source"], "") == facts.get("user_id")
        return "owner" if is_owner and not is_shared_by_all else "other"

    def _folder(self, session: str) -> str:
        facts = self._sessions[session]
        return text_in(facts, "cwd") or text_in(
            self._sessions.get(facts.get("parent_session_id", ""), {}), "cwd"
        )

    @cached_property
    def _sessions(self) -> dict[str, Row]:
        """Latest first."""
        columns = ", ".join(self.database.columns("sessions").intersection(_FACTS))
        rows = self.database.rows(f"SELECT {columns} FROM sessions ORDER BY started_at DESC")
        return {str(row["id"]): row for row in rows}

    @cached_property
    def _owners(self) -> dict[str, object]:
        return {
            facts["source"]: facts.get("user_id") for facts in self._sessions.values() if _is_direct(facts)
        }

    @cached_property
    def _has_active(self) -> bool:
        return "active" in self.database.columns("messages")


def _is_direct(facts: Row) -> bool:
    return facts.get("chat_type") in (None, "dm")


def _digest(row: Row) -> str:
    # The copy of a tool's result may be shortened, so it goes by its call.
    facts = row["role"], row.get("tool_call_id") or (row["content"], row.get("tool_calls"))
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:12]
