from pathlib import Path

import click

from curator.service.install import SCHEDULE, TARGETS, installer, plan_install, settings_path
from curator.views.paths import from_home

target_argument = click.argument("target", metavar="TARGET", type=click.Choice(list(TARGETS)))
profile_option = click.option(
    "--profile", metavar="NAME", help="The host's profile. By default, the one that the host would use."
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Show the change, and do not make it.")


@click.command("install")
@target_argument
@click.option(
    "--workspace",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The workspace to schedule, or to use in every session of a host other than OpenClaw.",
)
@profile_option
@dry_run_option
def command(target: str, workspace: Path | None, profile: str | None, dry_run: bool) -> None:
    """Add hooks to an agent host, or schedule runs.

    TARGET is openclaw, claude-code, codex, gemini, hermes, or schedule for a systemd timer, launchd job or
    cron line. The change is shown, your other settings stay as they are, and running it again is safe.

    \b
    Examples:
      curator install claude-code
      curator install openclaw --dry-run
      curator install schedule --workspace ~/.openclaw/workspace
    """
    from curator.service.background.schedulers import NO_SCHEDULER, working_scheduler
    from curator.service.hooks.pausing import is_paused
    from curator.service.install import make, root_at
    from curator.service.profiles import profile_named
    from curator.views.page import Page
    from curator.views.profiles import print_profiles
    from curator.views.settings import show_changes

    is_bound = workspace or target == SCHEDULE
    root = root_at(workspace and workspace.expanduser()) if is_bound else None
    chosen = profile_named(target, profile)
    changes = plan_install(target, root, chosen)
    page = Page()
    show_changes(page, changes)
    if target != SCHEDULE and not (home := settings_path(target, chosen).parent).exists():
        page.paragraph(f"There is no {from_home(home)} yet. Is this the host that you use?")
    what = f"the schedule for {from_home(root)}" if root and target == SCHEDULE else f"for {target}"
    if not changes:
        page.paragraph(f"Already installed {what}.")
    elif dry_run:
        page.paragraph("Nothing was changed.")
    else:
        make(changes)
        page.paragraph(f"Installed {what}. {installer(target).NEXT_STEP}")
        if target != SCHEDULE:
            page.paragraph(
                "The first session starts a scan. To have it ready, run `curator run` in the workspace."
            )
    print_profiles(page, target, chosen, "install")
    if target == SCHEDULE and not working_scheduler():
        page.paragraph(f"{NO_SCHEDULER} Until one is, no run starts; `curator watch` needs none.")
    if target != SCHEDULE and is_paused():
        page.paragraph("The hooks are paused; `curator resume` ends that.")
