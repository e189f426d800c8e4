"""The agent's tools over standard input and output, on the official SDK."""

from functools import partial
from pathlib import Path

import anyio
from mcp import stdio_server, types
from mcp.server import Server, ServerRequestContext

from curator import __version__
from curator.mcp.tools.calling import TOOLS, call
from curator.service.scan import open_workspace

_INSTRUCTIONS = (
    "Your long-term memory, checked against the diaries and past conversations. Search the evidence before "
    "you work something out again. If an entry is wrong, propose a change; the owner decides. Every reply is "
    "one page: pass its `next` as `offset` for more."
)


def serve(folder: Path | None) -> None:
    """Until the client closes standard input."""
    anyio.run(_serve, folder)


async def _serve(folder: Path | None) -> None:
    # Two calls at once could both pass the novelty gate with the same claim.
    one_at_a_time = anyio.CapacityLimiter(1)

    async def list_tools(_context: ServerRequestContext[object], _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[types.Tool(**tool.definition()) for tool in TOOLS.values()])

    async def call_tool(
        _context: ServerRequestContext[object], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        work = partial(call, params.name, params.arguments or {}, partial(open_workspace, folder))
        reply = await anyio.to_thread.run_sync(work, limiter=one_at_a_time)
        return types.CallToolResult(content=[types.TextContent(text=reply.text)], is_error=not reply.ok)

    server = Server(
        "curator",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
