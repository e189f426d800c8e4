"""The tools as our OpenClaw plugin lists and calls them."""

import json

from curator.mcp.tools.calling import TOOLS, call
from curator.mcp.tools.envelope import Envelope
from curator.service.hooks.plugin_calls import PluginCall


def listing() -> str:
    """The text of the plugin's tools.json."""
    return json.dumps([tool.definition() for tool in TOOLS.values()], indent=2) + "\n"


def answer(request: str) -> Envelope:
    asked = PluginCall("openclaw", "before_tool_call", request)
    return call(asked.tool, asked.arguments, asked.workspace)
