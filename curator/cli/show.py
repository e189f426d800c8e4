from datetime import date
from pathlib import Path

import click

import curator
from curator.cli.options import print_json, report_options, transcripts_option
from curator.errors import CuratorError
from curator.service.file_names import PLACE, full_name


@click.command("show")
@click.argument("place", metavar="FILE:LINE|ID")
@report_options
@transcripts_option
def command(
    place: str, workspace: Path | None, as_of: date | None, transcripts: tuple[str, ...], as_json: bool
) -> None:
    """Show an entry's history, scores and evidence.

    FILE is any memory file or diary, and LINE any line of the entry. The end of a memory file's path is
    enough. ID is a finding's, from `curator scan`.

    \b
    Examples:
      curator show MEMORY.md:12
      curator show 3fa81c07
      curator show memory/2026-03-12.md:4 --format json
    """
    from curator.service.scan import open_workspace

    found = None
    if parts := PLACE.fullmatch(place):
        file, line = full_name(open_workspace(workspace), parts["file"]), int(parts["line"])
    else:
        report = curator.scan(workspace, as_of=as_of, transcripts=transcripts)
        findings = [*report.findings, *report.folded, *(each.finding for each in report.set_aside)]
        if not (found := next((each for each in findings if each.id == place), None)):
            raise CuratorError(f"Expected a place such as MEMORY.md:12 or a finding's id, and got {place!r}.")
        file, line = found.file, found.lines[0]
    assessment, findings = curator.show(file, line, workspace, as_of=as_of, transcripts=transcripts)
    if not parts and found and found.members:
        findings = [found]
    if as_json:
        from curator.service.schema import inspection_data

        print_json(inspection_data(assessment, findings))
    else:
        from curator.views.entry import print_entry
        from curator.views.page import Page

        print_entry(Page(), assessment, findings)
