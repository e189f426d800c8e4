from datetime import date
from pathlib import Path

import click

import curator
from curator.cli.options import print_json, report_options, transcripts_option


@click.command("doctor")
@report_options
@transcripts_option
def command(workspace: Path | None, as_of: date | None, transcripts: tuple[str, ...], as_json: bool) -> None:
    """Check the set-up, and whether search is used and works.

    It shows what to mend, how often the agent and the hooks search, how often a search finds an entry's
    known source, and when each file will pass its limit. Nothing in the workspace is changed.

    \b
    Examples:
      curator doctor
      curator doctor --format json
    """
    from curator.service.doctor.report import examine, health_data
    from curator.views.health import print_health
    from curator.views.page import Page
    from curator.views.progress import progress_bar

    if Page(stderr=True).is_terminal and not as_json:
        with progress_bar() as progress:
            report = curator.scan(workspace, as_of=as_of, progress=progress, transcripts=transcripts)
    else:
        report = curator.scan(workspace, as_of=as_of, transcripts=transcripts)
    health = examine(report)
    if as_json:
        print_json(health_data(health))
    else:
        print_health(Page(), health)
