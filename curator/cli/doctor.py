from contextlib import suppress
from datetime import date
from pathlib import Path

import click

import curator
from curator.cli.options import print_json, report_options, transcripts_option
from curator.errors import CuratorError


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
    from curator.service.doctor.report import examine, health_data, setup_data
    from curator.service.doctor.stranded import stranded_memory
    from curator.views.health import print_health, print_setup
    from curator.views.page import Page
    from curator.views.progress import progress_bar

    try:
        if Page(stderr=True).is_terminal and not as_json:
            with progress_bar() as progress:
                report = curator.scan(workspace, as_of=as_of, progress=progress, transcripts=transcripts)
        else:
            report = curator.scan(workspace, as_of=as_of, transcripts=transcripts)
    except CuratorError:
        # The only memory of this project may be a stranded one.
        with suppress(FileNotFoundError):
            stranded = list(stranded_memory(workspace or Path.cwd()))
            if stranded and as_json:
                print_json(setup_data(stranded))
            elif stranded:
                print_setup(Page(), stranded)
        raise
    health = examine(report, None if workspace else Path.cwd())
    if as_json:
        print_json(health_data(health))
    else:
        print_health(Page(), health)
