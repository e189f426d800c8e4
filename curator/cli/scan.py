import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

import click

from curator.cli.options import complete_check, print_json, report_options, transcripts_option
from curator.views.paths import found_elsewhere


@click.command("scan")
@report_options
@transcripts_option
@click.option("--all", "everything", is_flag=True, help="Show findings of low confidence too.")
@click.option(
    "--check",
    "checks",
    multiple=True,
    metavar="NAME",
    shell_complete=complete_check,
    help="Only this check, unfolded. May be repeated.",
)
@click.option("--concise", is_flag=True, help="One line for each finding.")
@click.option("--strict", is_flag=True, help="Exit with 1 if there is a finding to show.")
def command(
    workspace: Path | None,
    as_of: date | None,
    transcripts: tuple[str, ...],
    as_json: bool,
    everything: bool,
    checks: tuple[str, ...],
    concise: bool,
    strict: bool,
) -> None:
    """Report the entries that no longer hold.

    The worst come first, each with the line that shows it and a proposed fix. Nothing in the workspace is
    changed. JSON always holds the findings of low confidence; --strict counts them only with --all.

    \b
    Examples:
      curator scan
      curator scan --workspace ~/.openclaw/workspace --check outdated
      curator scan --concise --strict
    """
    from curator.service.scan import find_check, open_workspace, scan_opened

    wanted = {find_check(name).name for name in checks}
    opened, day = open_workspace(workspace, transcripts), as_of or date.today()
    if sys.stderr.isatty() and not as_json:
        from curator.views.progress import progress_bar

        with progress_bar() as progress:
            report = scan_opened(opened, day, progress, findings_only=True)
    else:
        report = scan_opened(opened, day, findings_only=not as_json)
    if wanted:
        report = replace(report, findings=[found for found in report.findings if found.check in wanted])
    shown = [found for found in report.findings if everything or found.confidence != "low"]
    if as_json:
        from curator.service.schema import report_data

        print_json(report_data(report))
    else:
        from curator.views.page import Page
        from curator.views.report import print_report

        folder = found_elsewhere(report.workspace.root, workspace)
        print_report(Page(), report, shown, concise=concise, fold=not wanted, folder=folder)
    if strict and shown:
        sys.exit(1)
