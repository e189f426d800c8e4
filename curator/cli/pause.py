import click

from curator.cli.options import ignored_workspace_option
from curator.service.hooks.pausing import set_paused


@click.command("pause")
@ignored_workspace_option
def command() -> None:
    """Silence every hook, in every host and workspace.

    \b
    Examples:
      curator pause
    """
    state = "are paused" if set_paused(True) else "were already paused"
    click.echo(f"The hooks {state}. `curator resume` ends that.")
