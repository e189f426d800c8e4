import re
from contextlib import suppress
from pathlib import Path

import click

from curator.cli.options import model_options

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def _seconds(_context: click.Context, _option: click.Parameter, text: str | None) -> int:
    if text is None:
        return 0
    if not (match := re.fullmatch("([1-9][0-9]{0,5})([smhd])", text)):
        raise click.BadParameter("give a number and a unit, such as 30m, 6h or 1d")
    return int(match[1]) * _UNITS[match[2]]


@click.command("watch")
@click.option(
    "--workspace",
    "folders",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A workspace. May be repeated. By default it is found from the current folder.",
)
@click.option(
    "--every", metavar="TIME", callback=_seconds, help="Such as 30m, 6h or 1d. By default, run_every_hours."
)
@model_options
def command(folders: tuple[Path, ...], every: int, model_url: str | None, model: str | None) -> None:
    """Keep making runs, until you stop it.

    A run that was missed while the computer slept is made when it wakes. To need no terminal, use
    `curator install schedule`.

    \b
    Examples:
      curator watch
      curator watch --every 1h --workspace ~/.openclaw/workspace --workspace ~/shop
    """
    from curator.service.background.stopping import Stopped, stoppable
    from curator.service.background.watching import watch
    from curator.service.results import Workspace
    from curator.service.scan import open_workspace
    from curator.text.terminal import printable, printable_line

    def tell(workspace: Workspace, output: str) -> None:
        click.echo(f"\n{printable_line(str(workspace.root))}\n{printable(output)}")

    workspaces = {each.root: each for each in map(open_workspace, folders or [None])}
    given = {"--model-url": model_url, "--model": model}
    arguments = [f"{flag}={value}" for flag, value in given.items() if value]
    with suppress(Stopped, KeyboardInterrupt), stoppable():
        click.echo(f"Watching {printable_line(', '.join(map(str, workspaces)))}. Ctrl-C stops it.")
        watch(list(workspaces.values()), every, arguments, tell)
    # After a hang-up there is no terminal to write to.
    with suppress(OSError):
        click.echo("Stopped.")
