from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curator.cli.options import print_json, report_options
from curator.views.paths import found_elsewhere

if TYPE_CHECKING:
    from curator.service.background.status import Status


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
    from curator.service.background.status import status, status_data

    found = status(workspace, as_of=as_of)
    if as_json:
        print_json(status_data(found))
    else:
        _print(found, workspace)


def _print(found: "Status", workspace: Path | None) -> None:
    from curator.service import review
    from curator.service.hooks.pausing import is_paused
    from curator.service.scan import open_workspace
    from curator.views.page import Page
    from curator.views.profiles import print_agents
    from curator.views.runs import print_status

    page = Page()
    if folder := found_elsewhere(open_workspace(workspace).root, workspace):
        page.field("workspace", folder)
    print_status(page, found)
    print_agents(page, found.agents)
    if not found.scan_error and review.handoff(workspace).request:
        page.field("overlays", "Accepted fixes are not in the files yet; see `curator handoff`.")
    if is_paused():
        page.field("hooks", "paused; `curator resume` ends that")
