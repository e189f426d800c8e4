from datetime import date
from pathlib import Path

import click

from curator.cli.options import audience_option, print_json, report_options, transcripts_option
from curator.cli.output import warn_of_unread


@click.command("recall")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@report_options
@transcripts_option
@audience_option
def command(
    words: tuple[str, ...],
    workspace: Path | None,
    as_of: date | None,
    transcripts: tuple[str, ...],
    as_json: bool,
    audience: str,
) -> None:
    """Show the notes that the agent would be given for a message.

    At most three, and only when the message names something distinctive and a note bears on what it asks.
    Usually there is none. What the prompt already holds is left out.

    \b
    Examples:
      curator recall "How did I solve the orders-lumen bulkExport issue?"
    """
    from curator.service.recall import recall
    from curator.service.schema import SCHEMA, citations_data

    notes = recall(" ".join(words), workspace, audience=audience, transcripts=transcripts)
    warn_of_unread(workspace, transcripts, as_of)
    if as_json:
        print_json({"schema": SCHEMA, "notes": citations_data(notes)})
        return
    from curator.views.page import Page

    page = Page()
    page.quotes(notes)
    if not notes:
        page.paragraph(
            "Nothing in the record bears on this." if audience == "private" else "A group gets no recall."
        )
