from pathlib import Path

import click

from curator.cli.install import dry_run_option, profile_option, target_argument
from curator.service.install import SCHEDULE, plan_uninstall


@click.command("uninstall")
@target_argument
@click.option(
    "--workspace",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="End only this workspace's schedule. By default all are ended.",
)
@profile_option
@dry_run_option
def command(target: str, workspace: Path | None, profile: str | None, dry_run: bool) -> None:
    """Take hooks out of an agent host, or end the schedule.

    The memory, the journal and your other settings stay.

    \b
    Examples:
      curator uninstall claude-code
      curator uninstall schedule
    """
    from curator.service.install import make
    from curator.service.profiles import profile_named
    from curator.views.page import Page
    from curator.views.profiles import print_profiles
    from curator.views.settings import show_changes

    chosen = profile_named(target, profile)
    changes = plan_uninstall(target, workspace and workspace.expanduser(), chosen)
    page = Page()
    show_changes(page, changes)
    if not changes:
        page.paragraph("No schedule is installed." if target == SCHEDULE else f"Not installed for {target}.")
    elif dry_run:
        page.paragraph("Nothing was changed.")
    else:
        make(changes)
        page.paragraph("Removed the schedule." if target == SCHEDULE else f"Removed from {target}.")
    print_profiles(page, target, chosen, "uninstall")
