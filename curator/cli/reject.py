from datetime import date
from pathlib import Path

import click

import curator
from curator.cli.options import report_options, transcripts_option
from curator.cli.output import finish


@click.command("reject")
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@report_options
@transcripts_option
def command(
    ids: tuple[str, ...],
    workspace: Path | None,
    as_of: date | None,
    transcripts: tuple[str, ...],
    as_json: bool,
) -> None:
    """Say that findings are wrong.

    They stay away until their entry changes or there is new evidence.

    \b
    Examples:
      curator reject 3fa81c07 9b2e44d1
    """
    from curator.service import review

    finish(review.reject(curator.scan(workspace, as_of=as_of, transcripts=transcripts), ids), as_json)
