from datetime import date
from pathlib import Path

import click

from curator.cli.options import print_json, report_options, transcripts_option


@click.command("calibrate")
@report_options
@transcripts_option
def command(workspace: Path | None, as_of: date | None, transcripts: tuple[str, ...], as_json: bool) -> None:
    """Measure this workspace's noise floor, and set recall's threshold above it.

    It asks nonsense, and then unrelated requests that name things from the record. This also runs by
    itself whenever the record has grown or shrunk by a quarter.

    \b
    Examples:
      curator calibrate
    """
    from curator.service.recall import calibrate
    from curator.service.schema import SCHEMA

    found = calibrate(workspace, transcripts=transcripts)
    if as_json:
        print_json({"schema": SCHEMA, **found._asdict()})
    elif not found.probes:
        click.echo("There is no record yet, so recall always stays silent.")
    else:
        click.echo(
            f"Over {found.passages:,} passages, nonsense reaches {found.nonsense_floor:.2f}, "
            f"and known names in unrelated requests reach {found.names_floor:.2f}.\n"
            f"The threshold is {found.threshold:.2f}. "
            f"Recall stayed silent on {found.silent} of {found.probes} further unrelated requests."
        )
