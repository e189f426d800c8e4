"""nanobot: chat messages, in a database or, before 0.5, in a JSONL file for each session."""

import zlib
from collections.abc import Iterator

from curator.hosts.common.json_values import Data, table_in, text_in
from curator.hosts.common.transcripts.chat import chat_events
from curator.hosts.common.transcripts.database import Database, Row, TableStore
from curator.hosts.common.transcripts.events import Event, Owns, Place, Store, events_of, table_of
from curator.hosts.common.transcripts.lines import Dialect
from curator.hosts.nanobot.transcript_files import UNATTENDED

_NOT_SPEECH = ("_hidden_history", "_command")
_NOT_THE_OWNER = ("injected_event", "_automation_turn", "_cron_turn", "_session_message")
_LONGEST_RECORD = 16 * 1024 * 1024


def _is_summary(record: Data) -> bool:
    """memory/history.jsonl holds what compaction made of old turns."""
    return {"cursor", "timestamp", "content"} <= record.keys()


def _recognises(record: Data) -> bool:
    is_message = "role" in record and {"content", "timestamp"} <= record.keys()
    return record.get("_type") == "metadata" or is_message or _is_summary(record)


def _read(record: Data, user: str = "owner") -> Iterator[Event]:
    if _is_summary(record) or "_type" in record or any(map(record.get, _NOT_SPEECH)):
        return
    if added := text_in(table_in(record, "_runtime_context"), "suffix"):
        record = {**record, "content": text_in(record, "content").removesuffix(added)}
    yield from chat_events(record, "" if any(map(record.get, _NOT_THE_OWNER)) else user)


DIALECT = Dialect(_recognises, _read, lambda record: (text_in(record, "key"), ""))


def open_store(database: Database, owns: Owns | None) -> Store | None:
    is_ours = {"session_key", "position", "record"} <= database.columns("messages")
    return MessageStore(database, owns) if is_ours else None


class MessageStore(TableStore):
    """A database serves one workspace."""

    table, number, owner = "messages", "position", "session_key"

    def __init__(self, database: Database, owns: Owns | None) -> None:
        super().__init__(database, owns)
        rows = database.rows("SELECT key, metadata, generation FROM sessions ORDER BY updated_at")
        self._sessions = {str(row["key"]): row for row in rows}
        self._subagents = {
            key
            for key, row in self._sessions.items()
            if table_of(row["metadata"]).get("session_type") == "subagent"
        }

    def sessions(self) -> list[str]:
        return [key for key in self._sessions if key.partition(":")[0] not in UNATTENDED]

    def events(self, session: str, row: Row, place: Place) -> Iterator[Event]:
        user = "" if session in self._subagents else "owner"
        yield from events_of(self.last_words(row), lambda record: _read(record, user))

    def edition(self, session: str, at: int) -> object:
        return self._sessions[session]["generation"]

    def last_words(self, row: Row) -> str:
        """The records of an archived session are compressed in place."""
        if not isinstance(record := row["record"], bytes):
            return str(record)
        try:
            return zlib.decompressobj().decompress(record, _LONGEST_RECORD).decode("utf-8", "replace")
        except zlib.error:
            return ""
