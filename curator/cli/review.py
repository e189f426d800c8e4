import sys
from datetime import date
from functools import partial
from pathlib import Path

import click

import curator
from curator.cli.options import as_of_option, transcripts_option, workspace_option
from curator.errors import CuratorError


@click.command("review")
@workspace_option
@as_of_option
@transcripts_option
def command(workspace: Path | None, as_of: date | None, transcripts: tuple[str, ...]) -> None:
    """Go through the findings, and fix them.

    Opens a full-screen app that shows why each entry is doubted. One key accepts, edits or rejects a fix,
    and every decision can be undone. Press ? there for the keys.

    \b
    Examples:
      curator review
      curator review --workspace ~/.openclaw/workspace
    """
    from curator.service.scan import open_workspace

    root = open_workspace(workspace, transcripts).root
    if not in_terminal():
        raise CuratorError("review needs a terminal. In a script, use `curator scan` and `curator apply`.")
    open_app(root, as_of, transcripts=transcripts)


def in_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def open_app(root: Path, as_of: date | None, greeting: str = "", transcripts: tuple[str, ...] = ()) -> None:
    from curator_tui.app import CuratorApp

    app = CuratorApp(root, as_of, scan=partial(curator.scan, transcripts=transcripts))
    app.status.say(greeting)
    app.run()
    if app.return_code:
        raise CuratorError("The app stopped on an error. Every decision made before it is in the journal.")
