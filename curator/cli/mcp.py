from pathlib import Path

import click

from curator.cli.options import workspace_option
from curator.errors import CuratorError


@click.command("mcp")
@workspace_option
def command(workspace: Path | None) -> None:
    """Serve the agent's tools over MCP, on standard input and output.

    The agent can search, check an entry, record a new memory and propose a change. It cannot decide for you.
    This needs the extra `mcp`. In OpenClaw, `curator install openclaw` gives the same tools without it.

    \b
    Examples:
      curator mcp --workspace ~/.hermes
    """
    from curator.service.scan import open_workspace

    # Without the option, the host may start us in a project that has no memory yet.
    if workspace:
        open_workspace(workspace)
    try:
        from curator.mcp.server import serve
    except ImportError as error:
        from curator.service.configuration import install_command

        raise CuratorError(
            f"The MCP server needs version 2 of the SDK ({error}). Run: {install_command('mcp')}"
        ) from error
    serve(workspace)
