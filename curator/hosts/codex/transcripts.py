"""Codex: a rollout file for each session. Built from documentation."""

from collections.abc import Iterator

from curator.hosts.common.json_values import Data, table_in, text_in, words_in
from curator.hosts.common.transcripts.events import (
    Called,
    Event,
    Returned,
    Said,
    Skipped,
    moment_of,
    table_of,
)
from curator.hosts.common.transcripts.lines import Dialect

# `event_msg` repeats the response items.
_BOOKKEEPING = ("session_meta", "event_msg", "turn_context", "compacted", "world_state")
_QUIET_ITEMS = ("reasoning", "web_search_call", "ghost_snapshot", "compaction", "local_shell_call")
_OWN_PROMPTS = ("# AGENTS.md instructions", "Another language model started")


def _read(record: Data) -> Iterator[Event]:
    if record.get("type") != "response_item":
        yield from [] if record.get("type") in _BOOKKEEPING else [Skipped.UNKNOWN]
        return
    item, moment = table_in(record, "payload"), moment_of(record.get("timestamp"))
    match item.get("type"):
        case "message":
            text = words_in(item, "content")
            speaker = {"user": "owner", "assistant": "agent"}.get(text_in(item, "role"))
            if speaker and not text.startswith(_OWN_PROMPTS):
                yield Said(speaker, text, moment)
        case "function_call" | "custom_tool_call":
            arguments = table_of(item.get("arguments")) or {"input": item.get("input")}
            yield Called(text_in(item, "call_id"), text_in(item, "name"), arguments)
        case "function_call_output" | "custom_tool_call_output":
            yield Returned(text_in(item, "call_id"), words_in(item, "output"), False, moment)
        case other if other not in _QUIET_ITEMS:
            yield Skipped.UNKNOWN


def _recognises(record: Data) -> bool:
    return record.get("type") in ("session_meta", "response_item") and "payload" in record


def _origin(record: Data) -> tuple[str, str]:
    facts = table_in(record, "payload") if record["type"] == "session_meta" else {}
    return text_in(facts, "id"), text_in(facts, "cwd")


DIALECT = Dialect(_recognises, _read, _origin)
