import sys
from pathlib import Path

import click

from curator.cli.options import (
    dry_run_option,
    format_option,
    ignored_as_of_option,
    workspace_option,
    write_anyway_option,
)
from curator.cli.output import finish


@click.command("undo")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@workspace_option
@ignored_as_of_option
@format_option
@dry_run_option
@write_anyway_option
def command(
    ids: tuple[str, ...], workspace: Path | None, as_json: bool, dry_run: bool, write_anyway: bool
) -> None:
    """Take back edits and decisions.

    Without an ID, this takes back the last command that still stands; run it again to go further back. An ID
    is an operation's, from `curator log`. What the agent has written elsewhere in the file since then stays.
    Undoing an undo does the thing again.

    \b
    Examples:
      curator undo
      curator undo 5c1d09e7ab --dry-run
    """
    from curator.service import review

    result = review.undo(workspace, ids, dry_run=dry_run, write_anyway=write_anyway)
    finish(result, as_json, "There is nothing to undo.")
    if not result.outcomes:
        sys.exit(1)
