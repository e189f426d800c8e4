from pathlib import Path

import click

from curator.errors import CuratorError


@click.command("setup")
@click.option(
    "--workspace",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Only this workspace and its hosts. By default, the one that you are in and each host's own.",
)
@click.option("--dry-run", is_flag=True, help="Show the plan, and write nothing.")
@click.option("--yes", is_flag=True, help="Agree to every step, but not to sending code.")
def command(workspace: Path | None, dry_run: bool, yes: bool) -> None:
    """Start here: find your agents, and audit their memory.

    It shows its plan, and asks before each step: the judge, the hooks, the first audit, the schedule and
    the review. Your other settings stay, and running it again takes only the steps that are left.

    \b
    Examples:
      curator setup
      curator setup --dry-run
      curator setup --yes --workspace ~/.openclaw/workspace
    """
    from curator.cli.review import in_terminal
    from curator.cli.setup_dialogue import Dialogue
    from curator.service.setup import plan_setup
    from curator.service.setup_survey import survey
    from curator.views.page import Page
    from curator.views.setup import print_plan

    found = survey(workspace)
    steps, page = plan_setup(found), Page()
    print_plan(page, found, steps)
    dialogue = Dialogue(page, found, steps, agrees_to_all=yes)
    if dry_run:
        dialogue.rehearse()
    elif yes or in_terminal():
        click.get_current_context().exit(dialogue.hold())
    else:
        raise CuratorError(
            "Nothing was changed: setup asks before each step, so it needs a terminal or --yes."
        )
