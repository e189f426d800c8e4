import shlex
from datetime import date
from pathlib import Path

import click

from curator.cli.options import as_of_option, format_option, ignored_workspace_option, print_json
from curator.cli.review import in_terminal, open_app


@click.command("demo")
@click.option(
    "--keep",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Leave the workspace in this new or empty folder, to try the other commands on.",
)
@as_of_option
@format_option
@ignored_workspace_option
def command(keep: Path | None, as_of: date | None, as_json: bool) -> None:
    """Review an invented workspace.

    Three months of one agent's notes are replayed into a temporary git repository, and scanned as of their
    last day. In a terminal this opens the review app; piped, it prints the scan. Your own files, settings
    and cache are left alone.

    \b
    Examples:
      curator demo
      curator demo | less
      curator demo --keep /tmp/example
    """
    from curator.service.demo import example_workspace, scan_example

    if in_terminal() and not as_json:
        with example_workspace(keep) as (folder, last_day):
            open_app(folder, as_of or last_day, "An invented workspace: try any key.")
        click.echo("To review your own agent's memory, run `curator review` in its workspace.")
        return
    report = scan_example(keep, as_of)
    if as_json:
        from curator.service.schema import report_data

        print_json(report_data(report))
        return
    from curator.views.page import Page, literal
    from curator.views.report import print_report

    page = Page()
    page.paragraph(literal("An invented workspace: three months of one agent's notes.", "dim"))
    page.print()
    print_report(page, report, report.queue)
    page.print()
    if keep:
        scan = shlex.join(["curator", "scan", "--workspace", str(keep), "--as-of", str(report.as_of)])
        page.print(literal(f"To scan it again: {scan}"))
    else:
        page.paragraph("To check your own agent's memory, run `curator setup`.")
