import sys
from datetime import date
from pathlib import Path

import click

import curator
from curator.cli.options import print_json, report_options, transcripts_option
from curator.cli.output import warn_of_unread
from curator.errors import CuratorError


@click.command("search")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@report_options
@transcripts_option
@click.option("--limit", type=click.IntRange(1, 1000), default=10, metavar="N", help="At most N passages.")
def command(
    words: tuple[str, ...],
    workspace: Path | None,
    as_of: date | None,
    transcripts: tuple[str, ...],
    as_json: bool,
    limit: int,
) -> None:
    """Find passages in the diaries, notes and transcripts.

    TEXT is plain words, in any language. Identifiers match whole and in parts. By default the best ten
    passages are shown.

    \b
    Examples:
      curator search bulkExport timeout
      curator search "博客 迁移" --limit 3
    """
    text = " ".join(words)
    if not text.strip():
        raise CuratorError("Give some words to search for.")
    if sys.stderr.isatty() and not as_json:
        from curator.views.progress import progress_bar

        with progress_bar() as progress:
            results = curator.search(
                text, workspace, as_of=as_of, limit=limit, progress=progress, transcripts=transcripts
            )
    else:
        results = curator.search(text, workspace, as_of=as_of, limit=limit, transcripts=transcripts)
    warn_of_unread(workspace, transcripts, as_of)
    # The query is never echoed: it may be a bare credential, which masking cannot recognise.
    if as_json:
        from curator.service.schema import search_data

        print_json(search_data(results))
        return
    from curator.views.page import Page

    page = Page()
    page.quotes(results)
    if not results:
        page.paragraph("No diary or note matches.")
