from datetime import date
from pathlib import Path

import click

import curator
from curator.cli.options import print_json, report_options


@click.command("scan")
@report_options
def command(workspace: Path | None, as_of: date | None, as_json: bool) -> None:
    """Report the entries that no longer hold."""
    from curator.api.schema import report_data

    print_json(report_data(curator.scan(workspace, as_of=as_of)))
