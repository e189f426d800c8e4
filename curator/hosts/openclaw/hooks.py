"""The events that our OpenClaw plugin passes on, under OpenClaw's own names."""

import json

from curator.hosts.common.hook_events import Event, Placement, Reply, folder_in
from curator.hosts.common.hook_protocol import Protocol
from curator.hosts.common.json_values import Data, list_in, table_in, text_in
from curator.hosts.openclaw.layout import NAME, default_place

_SHARED = frozenset(["group", "channel", "room", "cron", "subagent"])
_NOT_THE_USER = ("heartbeat", "cron", "memory")


def _read(data: Data) -> Event | None:
    key, window = text_in(data, "sessionKey"), data.get("contextTokenBudget")
    event = Event(
        "start",
        key or text_in(data, "sessionId"),
        folder_in(data, "workspaceDir"),
        _placement(key, data),
        address=key or NAME,
        conversation=text_in(data, "sessionId"),
        context_tokens=window if type(window) is int and window > 0 else 0,
    )
    match text_in(data, "hook_event_name"):
        case "agent:bootstrap":
            return event
        case "before_prompt_build" if text_in(data, "trigger") not in _NOT_THE_USER:
            return event._replace(chokepoint="recall", message=text_in(data, "prompt"))
        case "before_tool_call":
            arguments = table_in(data, "params")
            return event._replace(chokepoint="tool", tool=text_in(data, "toolName"), arguments=arguments)
        case "after_compaction":
            return event._replace(chokepoint="compaction", begins="compacted")
    return None


def _placement(key: str, data: Data) -> Placement:
    """Anyone may send a direct message, so that is private only when it comes from an owner."""
    parts = key.lower().split(":")
    rest = parts[2:] if parts[0] == "agent" else []
    if _SHARED.intersection(parts):
        return "group"
    if data.get("senderIsOwner") is False:
        return "unplaced"
    if rest[:1] in (["main"], ["explicit"]) or rest == [text_in(data, "mainKey").lower() or "main"]:
        return "private"
    if "direct" in rest:
        at = rest.index("direct")
        peer = ":".join(rest[at + 1 :]).partition(":thread:")[0]
        owners = {str(owner).lower() for owner in list_in(data, "owners")}
        if {peer, f"{rest[0]}:{peer}"} & owners:
            return "private"
    return "unplaced"


def _write(event: Event, reply: Reply) -> str:
    files = [{"path": str(path), "content": content} for path, content in reply.files.items()]
    return json.dumps({"text": reply.text, "block": reply.hold, "files": files})


PROTOCOL = Protocol(
    NAME, _read, _write, default_place, runs_in_projects=False, replaces_files=True, keeps_notes=False
)
