from pathlib import Path

import click

from curator.cli.options import format_option, ignored_as_of_option, print_json, workspace_option


@click.command("handoff")
@workspace_option
@ignored_as_of_option
@format_option
def command(workspace: Path | None, as_json: bool) -> None:
    """Print accepted fixes as a request for the agent.

    OpenClaw can stop loading a file that another program edited, so fixes to such a file wait as overlays.
    Send this request to the agent in a direct chat. Each overlay retires once the file agrees with it.

    \b
    Examples:
      curator handoff
    """
    from curator.service import review
    from curator.service.schema import handoff_data
    from curator.text.terminal import printable

    handoff = review.handoff(workspace)
    if as_json:
        print_json(handoff_data(handoff))
    elif handoff.request:
        click.echo(printable(handoff.request))
    else:
        click.echo("No accepted fix is waiting for the agent.", err=True)
