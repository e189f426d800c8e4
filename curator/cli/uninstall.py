import click

from curator.cli.install import dry_run_option, target_argument
from curator.cli.options import ignored_workspace_option
from curator.installing.targets import plan_uninstall


@click.command("uninstall")
@target_argument
@ignored_workspace_option
@dry_run_option
def command(target: str, dry_run: bool) -> None:
    """Take curator's hooks out of an agent host.

    The memory, the journal and your other settings stay.

    \b
    Examples:
      curator uninstall claude-code
    """
    from curator.cli.views.page import Page
    from curator.cli.views.settings import show_changes
    from curator.installing.changes import make

    changes = plan_uninstall(target)
    page = Page()
    show_changes(page, changes)
    if not changes:
        page.paragraph(f"Not installed for {target}.")
    elif dry_run:
        page.paragraph("Nothing was changed.")
    else:
        make(changes)
        page.paragraph(f"Removed from {target}.")
