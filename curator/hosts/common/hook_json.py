"""Events and replies of Claude Code's shape, which other hosts have taken over under their own names."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from curator.hosts.common.hook_events import Chokepoint, Event, Reply, folder_in
from curator.hosts.common.json_values import Data, table_in, text_in

EventNames = Mapping[Chokepoint, str]


def read_event(data: Data, host: str, names: EventNames, project_variable: str = "") -> Event | None:
    """`cwd` may follow the agent's `cd`, so a host can name the project in an environment variable."""
    current, project = folder_in(data, "cwd"), folder_in(os.environ, project_variable)
    folder = current or Path.cwd()
    folder = project if project and folder.is_relative_to(project) else folder
    event = Event("start", text_in(data, "session_id"), folder, "private", address=host)
    event = event._replace(current=current, subagent=text_in(data, "agent_id"))
    chokepoints = {name: chokepoint for chokepoint, name in names.items()}
    match chokepoints.get(text_in(data, "hook_event_name")), text_in(data, "source"):
        case "start", "compact":
            return event._replace(begins="compacted")
        case "start", source:
            return event._replace(begins="resumed" if source == "resume" else "afresh")
        case "recall", _:
            return event._replace(chokepoint="recall", message=text_in(data, "prompt"))
        case "tool", _:
            arguments = table_in(data, "tool_input")
            return event._replace(chokepoint="tool", tool=text_in(data, "tool_name"), arguments=arguments)
        case "compaction", _:
            return event._replace(chokepoint="compaction")
    return None


def write_reply(names: EventNames, event: Event, reply: Reply) -> str:
    if reply.hold:
        fields = {"permissionDecision": "deny", "permissionDecisionReason": reply.text}
    else:
        fields = {"additionalContext": reply.text}
    return json.dumps({"hookSpecificOutput": {"hookEventName": names[event.chokepoint], **fields}})
