"""Codex: a rollout file for each session, and for each subagent."""

from collections.abc import Callable, Iterator

from curator.hosts.codex.scripts import call_in, result_in
from curator.hosts.common.json_values import Data, list_in, table_in, tables_in, text_in, words_in
from curator.hosts.common.transcripts.events import Called, Event, Said, Skipped, moment_of, table_of
from curator.hosts.common.transcripts.lines import Dialect

# `event_msg` repeats the response items.
_BOOKKEEPING = (
    *("session_meta", "event_msg", "turn_context", "compacted", "world_state", "token_usage_record"),
    *("inter_agent_communication", "inter_agent_communication_metadata", "dynamic_tools_updated"),
    "security_risk_score",
)
_QUIET_ITEMS = (
    *("reasoning", "web_search_call", "ghost_snapshot", "compaction", "local_shell_call", "additional_tools"),
    *("agent_message", "tool_search_call", "tool_search_output", "image_generation_call"),
    "configuration_update",
)
# A subagent's copy of its parent's history, and the summary that a compaction makes.
_REPEATS = ("inherited_user_message", "compaction_output")
# For releases that do not say what kind each part of a message is.
_OWN_PROMPTS = ("# AGENTS.md instructions", "Another language model started", "<skill>", "<subagent_")


def _read(record: Data) -> Iterator[Event]:
    if record.get("type") != "response_item":
        yield from [] if record.get("type") in _BOOKKEEPING else [Skipped.UNKNOWN]
        return
    if any(map(table_in(record, "metadata").get, _REPEATS)):
        return
    item, moment = table_in(record, "payload"), moment_of(record.get("timestamp"))
    call_id, tool = text_in(item, "call_id"), text_in(item, "name")
    match item.get("type"):
        case "message" if item.get("role") == "assistant":
            yield Said("agent", words_in(item, "content"), moment)
        case "message":
            if item.get("role") == "user" and (text := _owners_words(item)):
                yield Said("owner", text, moment)
        case "custom_tool_call" if tool == "exec":
            yield call_in(call_id, text_in(item, "input"))
        case "function_call" | "custom_tool_call":
            # An MCP tool's name can be split in two.
            space = text_in(item, "namespace")
            name = f"{space.rstrip('_')}__{tool}" if space.startswith("mcp_") else tool
            yield Called(call_id, name, table_of(item.get("arguments")) or {"input": item.get("input")})
        case "function_call_output" | "custom_tool_call_output":
            yield result_in(call_id, _parts(item, "output"), moment)
        case other if other not in _QUIET_ITEMS:
            yield Skipped.UNKNOWN


def _parts(item: Data, key: str) -> list[str]:
    return [text_in(part, "text") for part in tables_in(item, key)] or [text_in(item, key)]


def _owners_words(message: Data) -> str:
    """Skills, instructions and notices have the role `user` too."""
    parts = _parts(message, "content")
    kinds = list_in(table_in(message, "internal_chat_message_metadata_passthrough"), "content_item_kinds")
    if kinds:
        return "\n".join(part for part, kind in zip(parts, kinds, strict=False) if kind == "user.text")
    return "\n".join(part for part in parts if part and not part.lstrip().startswith(_OWN_PROMPTS))


def _read_without_owner(record: Data) -> Iterator[Event]:
    return (event for event in _read(record) if not (isinstance(event, Said) and event.speaker == "owner"))


def _reader_for(record: Data) -> Callable[[Data], Iterator[Event]]:
    """It is an agent that briefs a subagent, or Codex itself."""
    facts = table_in(record, "payload")
    is_briefed = facts.get("thread_source") in ("subagent", "memory_consolidation")
    return _read_without_owner if is_briefed or "subagent" in table_in(facts, "source") else _read


def _recognises(record: Data) -> bool:
    return record.get("type") in ("session_meta", "response_item") and "payload" in record


def _origin(record: Data) -> tuple[str, str]:
    facts = table_in(record, "payload") if record["type"] == "session_meta" else {}
    return text_in(facts, "id"), text_in(facts, "cwd")


def version_in(record: Data) -> str:
    return text_in(table_in(record, "payload"), "cli_version")


DIALECT = Dialect(_recognises, _read, _origin, reader_for=_reader_for)
