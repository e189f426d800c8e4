"""Hermes's shell hooks: `pre_llm_call` adds text to a message, and `pre_tool_call` can only block."""

import json

from curator.hosts.common.hook_events import Event, Reply, folder_in
from curator.hosts.common.hook_protocol import Protocol
from curator.hosts.common.json_values import Data, table_in, tables_in, text_in, words_in
from curator.hosts.hermes.layout import NAME, SUMMARY_OPENINGS, default_place

# Every chat gateway names its platform; a script that drives the agent names none.
_TERMINALS = ("cli", "tui", "")


def _read(data: Data) -> Event | None:
    extra = table_in(data, "extra")
    event = Event("recall", text_in(data, "session_id"), folder_in(data, "cwd"), "unplaced")
    match text_in(data, "hook_event_name"):
        case "pre_tool_call":
            arguments = table_in(data, "tool_input")
            return event._replace(chokepoint="tool", tool=text_in(data, "tool_name"), arguments=arguments)
        case "pre_llm_call":
            platform = text_in(extra, "platform")
            return event._replace(
                placement="private" if platform in _TERMINALS else "unplaced",
                address=f"{platform}:{text_in(extra, 'sender_id')}",
                begins="afresh" if extra.get("is_first_turn") is True else "",
                summary=_summary(extra),
                message=words_in(extra, "user_message"),
            )
    return None


def _summary(extra: Data) -> str:
    """Hermes has no hook for compaction, which shows only in the history."""
    texts = (words_in(message, "content") for message in reversed(tables_in(extra, "conversation_history")))
    return next((text for text in texts if text.startswith(SUMMARY_OPENINGS)), "")


def _write(event: Event, reply: Reply) -> str:
    return json.dumps({"action": "block", "message": reply.text} if reply.hold else {"context": reply.text})


PROTOCOL = Protocol(NAME, _read, _write, default_place, starts_with_message=True)
