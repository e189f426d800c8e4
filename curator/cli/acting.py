"""What the commands that change something share."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from curator.cli.options import print_json
from curator.errors import CuratorError

if TYPE_CHECKING:
    from curator.service.review import Result

_NO_PLUGIN = "Overlays reach the agent through a plugin, which is not installed: `curator install openclaw`."

dry_run_option = click.option("--dry-run", is_flag=True, help="Print the diff, and change nothing.")
write_anyway_option = click.option(
    "--write-anyway", is_flag=True, help="Edit a file even if OpenClaw may then stop loading it."
)


def finish(result: "Result", as_json: bool, nothing: str = "") -> None:
    """Print the result, and exit with 1 if any part was refused."""
    if as_json:
        from curator.service.review_schema import result_data

        print_json(result_data(result))
    else:
        from curator.views.decisions import print_result
        from curator.views.page import Page

        if any(each.status == "overlaid" for each in result.outcomes) and _lacks_plugin():
            result = replace(result, notes=(*result.notes, _NO_PLUGIN))
        print_result(Page(), result, nothing)
    if not result.ok:
        sys.exit(1)


def _lacks_plugin() -> bool:
    from curator.service.install import plan_uninstall

    try:
        return not plan_uninstall("openclaw")
    except CuratorError:
        return False
