from datetime import date
from pathlib import Path

import click

import curator
from curator.cli.options import report_options, transcripts_option
from curator.cli.output import finish
from curator.service.file_names import full_place


@click.command("pin")
@click.argument("entries", nargs=-1, required=True, metavar="ENTRY...")
@report_options
@transcripts_option
@click.option("--remove", is_flag=True, help="Take the pin out again.")
def command(
    entries: tuple[str, ...],
    workspace: Path | None,
    as_of: date | None,
    transcripts: tuple[str, ...],
    as_json: bool,
    remove: bool,
) -> None:
    """Keep entries, however old they grow.

    ENTRY is FILE:LINE, or the id of an entry or of one of its findings. A pinned entry is never proposed for
    the archive. It is still reported if the record contradicts it.

    \b
    Examples:
      curator pin MEMORY.md:12
      curator pin --remove MEMORY.md:12
    """
    from curator.service import review

    report = curator.scan(workspace, as_of=as_of, transcripts=transcripts)
    chosen = [full_place(report.workspace, each) for each in entries]
    finish((review.unpin if remove else review.pin)(report, chosen), as_json)
