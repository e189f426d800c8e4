import click

from curator.cli.options import ignored_workspace_option
from curator.service.hooks.pausing import set_paused


@click.command("resume")
@ignored_workspace_option
def command() -> None:
    """Let the hooks speak again after a pause.

    \b
    Examples:
      curator resume
    """
    click.echo("The hooks are on again." if set_paused(False) else "The hooks were not paused.")
