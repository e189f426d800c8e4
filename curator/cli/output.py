"""What several commands print: the result of an edit, and warnings."""

import sys
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curator.cli.options import print_json
from curator.errors import CuratorError

if TYPE_CHECKING:
    from curator.service.review import Result

_NO_PLUGIN = "Overlays reach the agent through a plugin, which is not installed: `curator install openclaw`."


def finish(result: "Result", as_json: bool, nothing: str = "") -> None:
    """Print the result, and exit with 1 if any part was refused."""
    if as_json:
        from curator.service.schema import result_data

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


def warn_of_unread(workspace: Path | None, transcripts: tuple[str, ...], as_of: date | None) -> None:
    """Name the transcripts that could not be read, for the commands that print no report."""
    if not transcripts:
        return
    from curator.service.scan import problems
    from curator.text.terminal import printable_line

    for problem in problems(workspace, as_of=as_of, transcripts=transcripts):
        click.echo(printable_line(f"warning: {problem.file}: {problem.message}"), err=True)
