import re
from datetime import date
from pathlib import Path

import click

import curator
from curator.cli.options import print_json, report_options, transcripts_option
from curator.errors import CuratorError

# The colon that follows a place in the report may come along when it is copied.
_PLACE = re.compile(r"(?P<file>.+):(?P<line>[1-9][0-9]{0,8})(?:-[0-9]{1,9})?:?", re.DOTALL)


@click.command("show")
@click.argument("place", metavar="FILE:LINE")
@report_options
@transcripts_option
def command(
    place: str, workspace: Path | None, as_of: date | None, transcripts: tuple[str, ...], as_json: bool
) -> None:
    """Show an entry's history, scores and evidence.

    FILE is any memory file or diary, and LINE any line of the entry.

    \b
    Examples:
      curator show MEMORY.md:12
      curator show memory/2026-03-12.md:4 --format json
    """
    parts = _PLACE.fullmatch(place)
    if not parts:
        raise CuratorError(f"Expected a file and a line, such as MEMORY.md:12, and got {place!r}.")
    assessment, findings = curator.show(
        parts["file"], int(parts["line"]), workspace, as_of=as_of, transcripts=transcripts
    )
    if as_json:
        from curator.api.schema import inspection_data

        print_json(inspection_data(assessment, findings))
    else:
        from curator.cli.views.entry import print_entry
        from curator.cli.views.page import Page

        print_entry(Page(), assessment, findings)
