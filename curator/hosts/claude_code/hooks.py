"""Claude Code's hooks, which can only add text."""

from curator.hosts.claude_code.layout import NAME
from curator.hosts.common.hook_events import Event, Reply
from curator.hosts.common.hook_json import EventNames, read_event, write_reply
from curator.hosts.common.hook_protocol import Protocol
from curator.hosts.common.json_values import Data

EVENT_NAMES: EventNames = {
    "start": "SessionStart",
    "recall": "UserPromptSubmit",
    "tool": "PreToolUse",
    "compaction": "PreCompact",
}
_NOT_THE_USER = ("<task-notification>", "<command-name>", "<local-command-")


def _read(data: Data) -> Event | None:
    event = read_event(data, NAME, EVENT_NAMES, "CLAUDE_PROJECT_DIR")
    return None if event and event.message.lstrip().startswith(_NOT_THE_USER) else event


def _write(event: Event, reply: Reply) -> str:
    return reply.text if event.chokepoint == "compaction" else write_reply(EVENT_NAMES, event, reply)


PROTOCOL = Protocol(NAME, _read, _write, advises_on_tools=True)
