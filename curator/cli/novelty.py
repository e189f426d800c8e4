import sys
from datetime import date
from pathlib import Path

import click

from curator.cli.options import print_json, report_options, transcripts_option
from curator.cli.output import warn_of_unread
from curator.errors import CuratorError


@click.command("novelty")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@report_options
@transcripts_option
def command(
    words: tuple[str, ...],
    workspace: Path | None,
    as_of: date | None,
    transcripts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Say whether a claim is new, and exit with 1 if it is not.

    The memory and the record are both searched. Another value, name or outcome makes a claim new.

    \b
    Examples:
      curator novelty "The bulkExport timeout is fixed by setting excludePaths"
    """
    from curator.service.recall import novelty
    from curator.service.schema import SCHEMA, citations_data

    text = " ".join(words)
    if not text.strip():
        raise CuratorError("Give a claim to look up.")
    earlier = novelty(text, workspace, transcripts=transcripts)
    warn_of_unread(workspace, transcripts, as_of)
    if as_json:
        print_json({"schema": SCHEMA, "novel": not earlier, "evidence": citations_data(earlier)})
    else:
        from curator.views.page import Page

        page = Page()
        page.paragraph("This is not new.\n" if earlier else "This is new.")
        page.quotes(earlier)
    sys.exit(bool(earlier))
