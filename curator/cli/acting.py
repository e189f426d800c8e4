"""What the commands that change something share."""

import sys
from typing import TYPE_CHECKING

import click

from curator.cli.options import print_json

if TYPE_CHECKING:
    from curator.api.review import Result

dry_run_option = click.option("--dry-run", is_flag=True, help="Print the diff, and change nothing.")
write_anyway_option = click.option(
    "--write-anyway", is_flag=True, help="Edit a file even if OpenClaw may then stop loading it."
)


def finish(result: "Result", as_json: bool, nothing: str = "") -> None:
    """Print the result, and exit with 1 if any part was refused."""
    if as_json:
        from curator.api.review_schema import result_data

        print_json(result_data(result))
    else:
        from curator.cli.views.decisions import print_result
        from curator.cli.views.page import Page

        print_result(Page(), result, nothing)
    if not result.ok:
        sys.exit(1)
