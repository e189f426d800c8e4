from datetime import date
from pathlib import Path

import click

from curator.cli.options import model_options, print_json, report_options, transcripts_option
from curator.errors import CuratorError

# A run that hung would hold the lock for ever.
_MOST_MINUTES = 60


@click.command("run")
@report_options
@transcripts_option
@model_options
@click.option("--if-due", is_flag=True, help="For schedulers: do nothing unless a run is due.")
def command(
    workspace: Path | None,
    as_of: date | None,
    as_json: bool,
    transcripts: tuple[str, ...],
    model_url: str | None,
    model: str | None,
    if_due: bool,
) -> None:
    """Make one unattended pass, and leave a digest.

    If the snapshot, index, scan or prompt fails, the run has failed, and exits with 2. If the drill or a
    model does, it is only degraded. No memory is changed unless you have set auto_apply.

    \b
    Examples:
      curator run
      curator run --workspace ~/.openclaw/workspace --format json
    """
    from curator.service.background.run import run, run_data
    from curator.service.background.stopping import stoppable

    with stoppable(_MOST_MINUTES):
        done = run(
            workspace, as_of=as_of, transcripts=transcripts, model_url=model_url, model=model, if_due=if_due
        )
    if as_json:
        print_json(run_data(done))
    elif done.status != "not-due":
        from curator.views.page import Page
        from curator.views.runs import print_run

        print_run(Page(), done)
    if done.status == "failed":
        raise CuratorError(
            "; ".join(f"{step.name}: {step.error}" for step in done.steps if step.error) or "stopped"
        )
