from datetime import date
from pathlib import Path

import click

from curator.cli.options import print_json, report_options


@click.command("status")
@report_options
def command(workspace: Path | None, as_of: date | None, as_json: bool) -> None:
    """Show the last run, and what is waiting.

    It says when runs are overdue, and why the last one failed. Nothing in the workspace is changed.

    \b
    Examples:
      curator status
      curator status --format json
    """
    from curator.api.status import status, status_data

    found = status(workspace, as_of=as_of)
    if as_json:
        print_json(status_data(found))
    else:
        from curator.cli.views.page import Page
        from curator.cli.views.runs import print_status

        print_status(Page(), found)
