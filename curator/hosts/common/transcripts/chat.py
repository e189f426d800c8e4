"""Messages in the shape of OpenAI's chat API, which Hermes and nanobot keep."""

from collections.abc import Iterator

from curator.hosts.common.json_values import Data, table_in, tables_in, text_in, words_in
from curator.hosts.common.transcripts.events import (
    Called,
    Event,
    Returned,
    Said,
    Skipped,
    moment_of,
    table_of,
)


def chat_events(message: Data, user: str) -> Iterator[Event]:
    """`user` is who speaks in that role; empty if it is a program."""
    text, moment = words_in(message, "content"), moment_of(message.get("timestamp"))
    match message.get("role"):
        case "user":
            yield from [Said(user, text, moment)] if user else []
        case "assistant":
            yield Said("agent", text, moment)
            for call in tables_in(message, "tool_calls"):
                function = table_in(call, "function")
                yield Called(
                    text_in(call, "id"), text_in(function, "name"), table_of(function.get("arguments"))
                )
        case "tool":
            yield Returned(text_in(message, "tool_call_id"), text, False, moment)
        case "system" | "developer" | "session_meta":
            pass
        case _:
            yield Skipped.UNKNOWN
