"""Gemini CLI's hooks. What curator has to say at the start comes with the first message.

Without a terminal, the host puts a start hook's text before the prompt. A `/command` then no longer runs,
and a resumed session loses that prompt.
"""

import json
import mmap
from contextlib import suppress

from curator.hosts.common.hook_events import Event, Reply, folder_in
from curator.hosts.common.hook_json import EventNames, read_event, write_reply
from curator.hosts.common.hook_protocol import Protocol
from curator.hosts.common.json_values import Data
from curator.hosts.common.reach import is_file
from curator.hosts.gemini.layout import NAME
from curator.hosts.gemini.prompts import owners_words

EVENT_NAMES: EventNames = {"start": "SessionStart", "recall": "BeforeAgent", "tool": "BeforeTool"}
# Its reply to a summary. Quoted in a message, these bytes would be escaped.
_COMPRESSED = b'"type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]'


def _read(data: Data) -> Event | None:
    event = read_event(data, NAME, EVENT_NAMES)
    if event and event.chokepoint == "recall":
        return event._replace(message=owners_words(event.message), summary=_last_compression(data))
    return event


def _last_compression(data: Data) -> str:
    """`PreCompress` fires before every request, so only the transcript shows that it has compressed."""
    path = folder_in(data, "transcript_path")
    if path and is_file(path):
        with (
            suppress(OSError, ValueError),
            path.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as chat,
        ):
            return str(at) if (at := chat.rfind(_COMPRESSED)) >= 0 else ""
    return ""


def _write(event: Event, reply: Reply) -> str:
    if reply.hold:
        return json.dumps({"decision": "deny", "reason": reply.text})
    return write_reply(EVENT_NAMES, event, reply)


PROTOCOL = Protocol(NAME, _read, _write, starts_with_message=True)
