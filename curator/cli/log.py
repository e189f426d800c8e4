from pathlib import Path

import click

from curator.cli.options import format_option, ignored_as_of_option, print_json, workspace_option

SHOWN_IN_TEXT = 20


@click.command("log")
@workspace_option
@ignored_as_of_option
@format_option
@click.option("--limit", type=click.IntRange(1), metavar="N", help="How many. Text shows 20, and JSON all.")
@click.option("--diff", "with_diffs", is_flag=True, help="Show what each edit changed.")
def command(workspace: Path | None, as_json: bool, limit: int | None, with_diffs: bool) -> None:
    """List edits and decisions, newest first.

    \b
    Examples:
      curator log
      curator log --diff --limit 3
    """
    from curator.service import review
    from curator.service.scan import open_workspace

    found = open_workspace(workspace)
    operations = review.log(found)
    shown = operations[: limit or (None if as_json else SHOWN_IN_TEXT)]
    listed = [(each, review.diffs(found, each.id) if with_diffs else ()) for each in shown]
    if as_json:
        from curator.service.schema import log_data

        print_json(log_data(listed))
    else:
        from curator.views.decisions import print_log
        from curator.views.page import Page

        print_log(Page(), listed, len(operations))
