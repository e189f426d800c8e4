"""Claude Code's hooks, which can only add text."""

import json
import os
from pathlib import Path

from curator.hosts.claude_code.layout import NAME
from curator.hosts.common.hook_events import Event, Reply, folder_in
from curator.hosts.common.hook_protocol import Protocol
from curator.hosts.common.json_values import Data, table_in, text_in

EVENT_NAMES = {
    "start": "SessionStart",
    "recall": "UserPromptSubmit",
    "tool": "PreToolUse",
    "compaction": "PreCompact",
}
_NOT_THE_USER = ("<task-notification>", "<command-name>", "<local-command-")


def _read(data: Data) -> Event | None:
    event = Event("start", text_in(data, "session_id"), _project(data), "private", address=NAME)
    event = event._replace(current=folder_in(data, "cwd"), subagent=text_in(data, "agent_id"))
    match text_in(data, "hook_event_name"), text_in(data, "source"):
        case "SessionStart", "compact":
            return event._replace(begins="compacted")
        case "SessionStart", source:
            return event._replace(begins="resumed" if source == "resume" else "afresh")
        case "UserPromptSubmit", _ if not text_in(data, "prompt").lstrip().startswith(_NOT_THE_USER):
            return event._replace(chokepoint="recall", message=text_in(data, "prompt"))
        case "PreToolUse", _:
            arguments = table_in(data, "tool_input")
            return event._replace(chokepoint="tool", tool=text_in(data, "tool_name"), arguments=arguments)
        case "PreCompact", _:
            return event._replace(chokepoint="compaction")
    return None


def _project(data: Data) -> Path:
    """`cwd` follows the agent's `cd`, and its memory does not."""
    current = folder_in(data, "cwd") or Path.cwd()
    project = folder_in(os.environ, "CLAUDE_PROJECT_DIR")
    return project if project and current.is_relative_to(project) else current


def _write(event: Event, reply: Reply) -> str:
    if event.chokepoint == "compaction":
        return reply.text
    if reply.hold:
        fields = {"permissionDecision": "deny", "permissionDecisionReason": reply.text}
    else:
        fields = {"additionalContext": reply.text}
    return json.dumps({"hookSpecificOutput": {"hookEventName": EVENT_NAMES[event.chokepoint], **fields}})


PROTOCOL = Protocol(NAME, _read, _write, advises_on_tools=True)
