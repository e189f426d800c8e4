"""Cursor: its database of chats, and the JSONL copies, which date only prompts. Built from documentation."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from curator.hosts.common.json_values import Data, table_in, tables_in, text_in, words_in
from curator.hosts.common.transcripts.database import Database
from curator.hosts.common.transcripts.events import (
    Called,
    Event,
    Owns,
    Place,
    Returned,
    Said,
    Skipped,
    Store,
    moment_of,
    table_of,
)
from curator.hosts.common.transcripts.lines import Dialect

_CHAT = "composerData:"
_SPEAKERS = {"user": "owner", "assistant": "agent", "1": "owner", "2": "agent"}
_STAMP = re.compile(r"<timestamp>([^<>]{1,80})</timestamp>")
_ZONE = re.compile(r"\s\((?:UTC|GMT)(?:([+-])(\d\d?)(?::?(\d\d))?)?\)")
_TIME_FORMS = ("%A, %b %d, %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p", "%A, %b %d, %Y, %H:%M")


def _read(record: Data) -> Iterator[Event]:
    if not (speaker := _SPEAKERS.get(text_in(record, "role"))):
        yield from [] if record.get("type") == "turn_ended" else [Skipped.UNKNOWN]
        return
    text = words_in(table_in(record, "message"), "content")
    # The rest of such a message is what Cursor attached.
    attached, _, said = text.rpartition("<user_query>")
    stamp = (_STAMP.search(attached) or _STAMP.match(text.lstrip())) if speaker == "owner" else None
    said = said.partition("</user_query>")[0].strip()
    yield (
        Said(speaker, said.removeprefix(stamp[0]), _moment(stamp[1].strip()))
        if stamp
        else Said(speaker, said, 0)
    )


def _moment(stamp: str) -> int:
    """Such as `Monday, Mar 2, 2026, 9:05 PM (UTC+5:30)`."""
    for form in _TIME_FORMS:
        with suppress(ValueError):
            moment = datetime.strptime(_ZONE.sub("", stamp), form)
            if zone := _ZONE.search(stamp):
                offset = timedelta(hours=int(zone[2] or 0), minutes=int(zone[3] or 0))
                moment = moment.replace(tzinfo=timezone(-offset if zone[1] == "-" else offset))
            return moment_of(moment.isoformat())
    return moment_of(stamp)


DIALECT = Dialect(
    lambda record: "role" in record and bool(table_in(record, "message")),
    _read,
    lambda _: ("", ""),
    subagent_folder="subagents",
)


def open_store(database: Database, owns: Owns | None) -> Store | None:
    return BubbleStore(database) if {"key", "value"} <= database.columns("cursorDiskKV") else None


class BubbleStore:
    """A message is filled in while it streams, so a chat that has changed is read again."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def sessions(self) -> list[str]:
        rows = self._database.rows("SELECT key FROM cursorDiskKV WHERE key GLOB ?", f"{_CHAT}*")
        return [str(row["key"]).removeprefix(_CHAT) for row in rows]

    def holds(self, session: str, place: Place) -> bool:
        return self._seal(session) == place.seal

    def read(self, session: str, place: Place) -> Iterator[Event]:
        if place.seal:
            return
        place.seal, chat = self._seal(session), self._value(_CHAT + session)
        headers = tables_in(chat, "fullConversationHeadersOnly")
        kept_apart = (self._value(f"bubbleId:{session}:{text_in(each, 'bubbleId')}") for each in headers)
        for bubble in tables_in(chat, "conversation") or kept_apart:
            yield from _bubble(bubble, moment_of(bubble.get("createdAt")) or moment_of(chat.get("createdAt")))

    def has_torn_end(self) -> bool:
        return False

    def _value(self, key: str) -> Data:
        rows = self._database.rows("SELECT value FROM cursorDiskKV WHERE key = ?", key)
        return table_of(rows[0]["value"]) if rows else {}

    def _seal(self, session: str) -> str:
        sql = (
            "SELECT count(*), sum(length(value)) FROM cursorDiskKV WHERE key > ?1 || ':' AND key < ?1 || ';'"
        )
        facts = self._value(_CHAT + session), self._database.rows(sql, f"bubbleId:{session}")
        return str(zlib.crc32(ascii(facts).encode()))


def _bubble(bubble: Data, moment: int) -> Iterator[Event]:
    if not (speaker := _SPEAKERS.get(str(bubble.get("type")))):
        yield Skipped.UNKNOWN if bubble else Skipped.TORN
        return
    yield Said(speaker, text_in(bubble, "text"), moment)
    if tool := table_in(bubble, "toolFormerData"):
        yield Called("", text_in(tool, "name"), table_of(text_in(tool, "rawArgs", "params")))
        yield Returned("", text_in(tool, "result"), tool.get("status") == "error", moment)
