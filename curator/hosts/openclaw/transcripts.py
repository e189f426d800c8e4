"""OpenClaw: the same events in SQLite, some packed with Zstandard, and in the older JSONL files."""

import re
from collections.abc import Iterator
from functools import cached_property

from curator.hosts.common.json_values import Data, table_in, tables_in, text_in, words_in
from curator.hosts.common.transcripts.database import Database, Row, TableStore
from curator.hosts.common.transcripts.events import (
    Called,
    Event,
    Owns,
    Place,
    Returned,
    Said,
    Skipped,
    Store,
    events_of,
    moment_of,
    table_of,
)
from curator.hosts.common.transcripts.lines import Dialect

_LARGEST_EVENT = 8 * 1024 * 1024
_BOOKKEEPING = (
    *("session", "session_info", "model_change", "thinking_level_change", "custom", "custom_message"),
    *("compaction", "branch_summary", "label", "leaf", "reset"),
)
_SHARED, _UNATTENDED = {"group", "channel", "room"}, {"cron", "subagent", "hook", "heartbeat"}
_OWN_PROMPTS = (
    *("[cron:", "[OpenClaw heartbeat", "Read HEARTBEAT.md", "Pre-compaction memory flush"),
    *("A new session was started via", "[Subagent Context]", "[Inter-session message]", "[System Message]"),
)
_SILENCE = ("HEARTBEAT_OK", "NO_REPLY")
# What a channel puts before a message: tables of metadata, earlier messages, system events and the time.
_METADATA = re.compile(r"(?m)^[^\n]{0,120}(?:\(untrusted[^\n]{0,60}|⟦openclaw:ctx⟧:?)\n```json\n[^`]*+```")
_SYSTEM_LINE = re.compile(r"(?m)^System(?: \(untrusted\))?: \[.*|^\[message_id: .*")
_ENVELOPE = re.compile(r"^\[[^\]\n]{0,200}\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]{0,40}\] ?")
_CURRENT = "[Current message - respond to this]"
_DIRECTIVE = re.compile(r"\[\[ ?(?:reply_to|audio_as_voice)[^\]\n]{0,80}\]\]|</?final>")


def _read(event: Data, key: str = "") -> Iterator[Event]:
    if event.get("type") != "message":
        yield from [] if event.get("type") in _BOOKKEEPING else [Skipped.UNKNOWN]
        return
    message = table_in(event, "message")
    moment = moment_of(event.get("timestamp")) or moment_of(message.get("timestamp"))
    match message.get("role"):
        case "user":
            yield from _prompt(message, set(key.lower().split(":")[2:]), moment)
        case "assistant":
            text = _DIRECTIVE.sub("", words_in(message, "content")).strip()
            if text not in _SILENCE and message.get("model") != "delivery-mirror":
                yield Said("agent", text, moment)
            yield from (_call(b) for b in tables_in(message, "content") if b.get("type") == "toolCall")
        case "toolResult":
            yield _result(message, moment)
        # A custom message repeats a wrapped call and its result.
        case "custom" | "system" | "bashExecution" | "compactionSummary" | "branchSummary":
            pass
        case _:
            yield Skipped.UNKNOWN


def _prompt(message: Data, key: set[str], moment: int) -> Iterator[Event]:
    whole = words_in(message, "content")
    text = _SYSTEM_LINE.sub("", _METADATA.sub("", whole.rpartition(_CURRENT)[2])).strip()
    text = _ENVELOPE.sub("", text)
    is_relayed = table_in(message, "provenance").get("kind") in ("inter_session", "internal_system")
    if is_relayed or key & _UNATTENDED or text.startswith(_OWN_PROMPTS):
        return
    is_owner = table_in(message, "__openclaw").get("senderIsOwner")
    if is_owner is None:
        is_owner = not (key & _SHARED or _CURRENT in whole or '"is_group_chat": true' in whole)
    yield Said("owner" if is_owner else "other", text, moment)


def _call(block: Data) -> Called:
    tool, arguments = text_in(block, "name"), table_in(block, "arguments")
    if tool == "tool_call":
        tool, arguments = text_in(arguments, "id").rpartition(":")[2], table_in(arguments, "args")
    return Called(text_in(block, "id"), tool, arguments)


def _result(message: Data, moment: int) -> Returned:
    wrapped = table_in(table_in(message, "details"), "result")
    result = wrapped if message.get("toolName") == "tool_call" and "content" in wrapped else message
    details = table_in(result, "details")
    has_failed = message.get("isError") or details.get("exitCode") or details.get("status") == "error"
    return Returned(text_in(message, "toolCallId"), words_in(result, "content"), bool(has_failed), moment)


def _recognises(event: Data) -> bool:
    is_message = event.get("type") == "message" and "role" in table_in(event, "message")
    return is_message or (event.get("type") == "session" and "id" in event)


def _origin(event: Data) -> tuple[str, str]:
    return (text_in(event, "id"), text_in(event, "cwd")) if event["type"] == "session" else ("", "")


DIALECT = Dialect(_recognises, _read, _origin)


def open_store(database: Database, owns: Owns | None) -> Store | None:
    is_its = {"session_id", "seq", "event_json"} <= database.columns("transcript_events")
    return EventStore(database, owns) if is_its else None


class EventStore(TableStore):
    table, number = "transcript_events", "seq"

    def sessions(self) -> list[str]:
        # From one session's first row to the next one's, which reads far less than grouping every row.
        sql = "SELECT session_id, seq FROM transcript_events WHERE session_id > ? ORDER BY 1, 2 LIMIT 1"
        found, session = [], ""
        while (firsts := self.database.rows(sql, session)) and firsts[0]["session_id"] != session:
            if not isinstance(session := firsts[0]["session_id"], str):
                break
            # A dream retells the memory.
            if "dreaming" not in self._keys.get(session, "") and self._is_own(session, firsts[0]["seq"]):
                found.append(session)
        return found

    def events(self, session: str, row: Row, place: Place) -> Iterator[Event]:
        yield from events_of(_unpacked(row), lambda event: _read(event, self._keys.get(session, "")))

    def edition(self, session: str, at: int) -> object:
        return self._generations.get(session)

    def last_words(self, row: Row) -> object:
        return row["event_json"], row.get("event_zstd")

    def _is_own(self, session: str, first: int) -> bool:
        if not self.owns:
            return True
        folders = (text_in(table_of(_unpacked(row)), "cwd") for row in self._rows(session, [first]))
        return self.owns(next(folders, ""))

    @cached_property
    def _keys(self) -> dict[str, str]:
        return self._by_session("session_windows", "session_key")

    @cached_property
    def _generations(self) -> dict[str, str]:
        return self._by_session("transcript_rewrite_watermarks", "generation")

    def _by_session(self, table: str, column: str) -> dict[str, str]:
        if not {"session_id", column} <= self.database.columns(table):
            return {}
        rows = self.database.rows(f"SELECT session_id, {column} FROM {table}")
        return {row["session_id"]: str(row[column]) for row in rows}


def _unpacked(row: Row) -> str | bytes:
    """Empty if it is damaged."""
    if isinstance(text := row["event_json"], str | bytes):
        return text
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(row.get("event_zstd") or b"").read(_LARGEST_EVENT)
    except (zstandard.ZstdError, TypeError):
        return ""
