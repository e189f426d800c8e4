import sys

import click

from curator.cli.options import ignored_workspace_option


@click.command("tools")
@click.option("--call", is_flag=True, help="Answer the OpenClaw plugin's call, which is on standard input.")
@ignored_workspace_option
def command(call: bool) -> None:
    """Print the definitions of the agent's tools, as JSON.

    `curator mcp` and the OpenClaw plugin both offer these.

    \b
    Examples:
      curator tools
      curator tools --call < call.json
    """
    from curator.mcp.tools.openclaw import answer, listing

    if call:
        click.echo(answer(sys.stdin.buffer.read().decode("utf-8", "replace")).text.encode())
    else:
        click.echo(listing(), nl=False)
