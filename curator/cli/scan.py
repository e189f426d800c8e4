import sys
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curator.cli.options import as_of_option, complete_check, print_json, transcripts_option, workspace_option
from curator.views.paths import found_elsewhere

if TYPE_CHECKING:
    from curator.service.publishing import Publisher
    from curator.service.results import Finding, Report

_FOR_CI = ("github", "sarif")


@click.command("scan")
@workspace_option
@as_of_option
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", *_FOR_CI]),
    default="text",
    help="Text for people (the default), JSON, annotations for GitHub Actions, or SARIF. "
    "The last two cover only files that git tracks.",
)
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
@click.option(
    "--baseline", type=click.Path(path_type=Path), metavar="FILE", help="Leave out the findings listed here."
)
@click.option(
    "--write-baseline",
    "new_baseline",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="List the findings here, without their text, instead of showing them.",
)
def command(
    workspace: Path | None,
    as_of: date | None,
    transcripts: tuple[str, ...],
    form: str,
    everything: bool,
    checks: tuple[str, ...],
    concise: bool,
    strict: bool,
    baseline: Path | None,
    new_baseline: Path | None,
) -> None:
    """Report the entries that no longer hold.

    The worst come first, each with the line that shows it and a proposed fix. Nothing in the workspace is
    changed. JSON always holds the findings of low confidence; --strict counts them only with --all.

    \b
    Examples:
      curator scan
      curator scan --workspace ~/.openclaw/workspace --check outdated
      curator scan --concise --strict
      curator scan --format github --strict --baseline .curator-baseline
    """
    from curator.service.baseline import read_baseline, without_known
    from curator.service.publishing import Publisher
    from curator.service.scan import find_check

    if new_baseline and (baseline or strict or form != "text"):
        raise click.UsageError("--write-baseline does not go with --baseline, --strict or --format.")
    wanted = {find_check(name).name for name in checks}
    known = read_baseline(baseline) if baseline else frozenset()
    report = _scan(workspace, transcripts, as_of or date.today(), form)
    if wanted:
        report = replace(report, findings=[found for found in report.findings if found.check in wanted])
    publisher = Publisher(report) if baseline or new_baseline or form in _FOR_CI else None
    if publisher:
        report = without_known(report, publisher, known)
    shown = report.findings if everything else report.sure_findings
    if publisher and new_baseline:
        # The owner's decisions are not committed, so a build finds what they set aside.
        decided = [each.finding for each in report.set_aside if not wanted or each.finding.check in wanted]
        _write_baseline(new_baseline, publisher, shown + decided)
    elif publisher and form in _FOR_CI:
        _print_for_ci(form, report, publisher, shown)
        shown = [found for found in shown if found in publisher.fingerprints]
    elif form == "json":
        from curator.service.schema import report_data

        print_json(report_data(report))
    else:
        from curator.views.page import Page
        from curator.views.report import print_report

        folder = found_elsewhere(report.workspace.root, workspace)
        items = report.folded if everything else report.queue
        print_report(
            Page(), report, shown if concise else items, concise=concise, fold=not wanted, folder=folder
        )
    if strict and shown:
        sys.exit(1)


def _scan(workspace: Path | None, transcripts: tuple[str, ...], day: date, form: str) -> "Report":
    from curator.service.scan import open_workspace, scan_opened

    opened = open_workspace(workspace, transcripts)
    if sys.stderr.isatty() and form == "text":
        from curator.views.progress import progress_bar

        with progress_bar() as progress:
            return scan_opened(opened, day, progress, findings_only=True)
    return scan_opened(opened, day, findings_only=form != "json")


def _write_baseline(path: Path, publisher: "Publisher", shown: list["Finding"]) -> None:
    from curator.service.baseline import write_baseline
    from curator.text.plurals import counted
    from curator.text.terminal import printable_line

    findings = publisher.findings(shown)
    write_baseline(path, findings)
    for warning in publisher.warnings(shown):
        click.echo(printable_line(f"warning: {warning}"), err=True)
    click.echo(printable_line(f"Wrote {counted(len(findings), 'finding')} to {path}."))


def _print_for_ci(form: str, report: "Report", publisher: "Publisher", shown: list["Finding"]) -> None:
    findings, warnings = publisher.findings(shown), publisher.warnings(shown)
    if form == "sarif":
        from curator.views.sarif import sarif_log

        print_json(sarif_log(findings, warnings))
    else:
        from curator.views.github import workflow_commands

        known = sum(each.why == "baselined" for each in report.set_aside)
        click.echo("\n".join(workflow_commands(findings, warnings, known)))
