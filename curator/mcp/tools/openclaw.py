"""The tools as our OpenClaw plugin lists and calls them."""

import json

from curator.errors import CuratorError
from curator.hosts.common.transcripts.events import table_of
from curator.hosts.openclaw.hooks import PROTOCOL
from curator.mcp.tools.calling import TOOLS, call
from curator.mcp.tools.envelope import Envelope
from curator.service.hooks.request import is_private
from curator.service.results import Workspace
from curator.workspace.discovery import workspace_of_session


def listing() -> str:
    """The text of the plugin's tools.json."""
    return json.dumps([tool.definition() for tool in TOOLS.values()], indent=2) + "\n"


def answer(request: str) -> Envelope:
    """The request is the event that a hook gets before a tool runs, so both place a session alike."""
    event = PROTOCOL.read({**table_of(request), "hook_event_name": "before_tool_call"})
    if not event or not event.tool:
        raise CuratorError("Standard input must be a JSON object with `toolName` and `params`.")

    def find() -> Workspace:
        workspace = workspace_of_session(PROTOCOL, event.folder)
        if workspace is None:
            raise CuratorError("This agent's workspace has no memory files.")
        if not is_private(event, workspace):
            raise CuratorError("The memory is private, and this is not a private session with its owner.")
        return workspace

    return call(event.tool, event.arguments, find)
