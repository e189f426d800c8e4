"""The steps from an installed package to a curated memory. Planning them writes nothing."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from curator.errors import CuratorError
from curator.hosts.common.host import Host
from curator.hosts.common.profiles import Profile
from curator.hosts.common.settings_changes import Change
from curator.service.background.schedulers import NO_SCHEDULER, working_scheduler
from curator.service.configuration import likely_agent
from curator.service.hooks.pausing import is_paused
from curator.service.install import SCHEDULE, installer, make, plan_install
from curator.service.judges import choose_judge, installed_agents, remember_agent
from curator.service.profiles import install_command, other_profile_for
from curator.service.setup_survey import Survey
from curator.text.plurals import counted
from curator.workspace import Workspace
from curator.workspace.journal import Journal
from curator.workspace.journal.opinions import read_answered

Topic = Literal["judge", "hooks", "audit", "schedule"]


@dataclass(frozen=True, slots=True)
class Step:
    topic: Topic
    state: Literal["to do", "done", "cannot", "error"]
    summary: str
    command: str = ""
    """What does the same later, or stands in where the step cannot be taken."""
    notice: str = ""
    """What the owner should know before agreeing."""
    question: str = ""
    act: Callable[[], object] | None = None
    """An audit has none, since what it sends is known only after a scan."""
    afterwards: str = ""
    """What only the owner can do once the step is taken."""
    root: Path | None = None


def plan_setup(found: Survey) -> list[Step]:
    """Audits precede schedules: a job may start at once, and would pay for the same entries."""
    return [
        *(_planned("judge", "curator verify", partial(_judge, first)) for first in found.workspaces[:1]),
        *(
            _planned("hooks", install_command(host.name, profile), partial(_hooks, host, profile))
            for host in found.hosts
            for profile in _profiles_in_use(host, found)
        ),
        *([Step("hooks", "cannot", "They are paused.", "curator resume")] if is_paused() else []),
        *(_planned("audit", command_for(at.root, "verify"), partial(_audit, at)) for at in found.workspaces),
        *(
            _planned("schedule", command_for(at.root, "install", SCHEDULE), partial(_schedule, at))
            for at in found.workspaces
        ),
    ]


def command_for(root: Path, *words: str) -> str:
    """It works from the current folder."""
    return shlex.join(["curator", *words, *([] if root.samefile(".") else ["--workspace", str(root)])])


def _planned(topic: Topic, command: str, plan: Callable[[str], Step]) -> Step:
    try:
        return plan(command)
    except CuratorError as error:
        return Step(topic, "error", str(error), command)


def _judge(workspace: Workspace, _command: str) -> Step:
    if chosen := choose_judge(workspace.settings):
        return Step("judge", "done", f"{chosen.name}, as you chose")
    agent = likely_agent(workspace)
    if not agent or not (judge := choose_judge(workspace.settings, agent)):
        summary = "No agent's client is installed, and the offline rules alone miss most untrue entries."
        return Step("judge", "cannot", summary, "curator verify --model-url URL --model NAME")
    notice = (
        "A model finds most untrue entries, and the offline rules few.\n"
        f"Who: {judge.recipient}.\n"
        "What: your memory files, and excerpts of notes and conversations, with credentials masked.\n"
        "When: at each audit and scheduled run, in any workspace."
    )
    if others := [other for other in installed_agents() if other != agent]:
        notice += f"\nFor {' or '.join(others)}, say no and run `curator verify --with NAME --remember`."
    return Step(
        "judge",
        "to do",
        f"Have {agent} read the memory",
        command_for(workspace.root, "verify", "--with", agent, "--remember"),
        notice,
        f"Make {agent} the judge?",
        partial(remember_agent, agent),
    )


def _profiles_in_use(host: Host, found: Survey) -> list[Profile | None]:
    """None stands for the one that the host would use."""
    roots = [workspace.root for workspace in found.workspaces if host.name in workspace.hosts]
    return list(dict.fromkeys(other_profile_for(host.name, root) for root in roots)) or [None]


def _hooks(host: Host, profile: Profile | None, command: str) -> Step:
    title = f"{host.title} (profile {profile.name})" if profile else host.title
    changes = plan_install(host.name, None, profile)
    if not changes:
        return Step("hooks", "done", title)
    if any(f"hook {host.name} --workspace " in (change.before or "") for change in changes):
        return Step("hooks", "done", f"{title}, bound to the workspace that you chose")
    notice = (
        f"Hooks tell {title} which entries are outdated, and bring up earlier notes. This writes "
        f"{_written(changes)}; your other settings stay. "
        f"`{install_command(host.name, profile, 'uninstall')}` takes it back."
    )
    return Step(
        "hooks",
        "to do",
        f"Add them to {title}",
        command,
        notice,
        f"Install the hooks for {title}?",
        partial(_install, host.name, None, profile),
        f"{title}: {installer(host.name).NEXT_STEP}",
    )


def _audit(workspace: Workspace, command: str) -> Step:
    root = workspace.root
    if read_answered(Journal(workspace)):
        return Step("audit", "done", f"{root}; only what is still unread is offered", command, root=root)
    return Step("audit", "to do", f"Check {root}; no memory file is changed", command, root=root)


def _schedule(workspace: Workspace, command: str) -> Step:
    root = workspace.root
    if not (scheduler := working_scheduler()):
        summary = f"{NO_SCHEDULER} `curator watch` does the same while it is left running."
        return Step("schedule", "cannot", summary, f"{command_for(root, 'watch')}  # leave it running")
    changes = plan_install(SCHEDULE, root)
    every = f"every {counted(workspace.settings.run_every_hours, 'hour').removeprefix('1 ')}"
    if not changes:
        return Step("schedule", "done", f"{root}, {every}")
    notice = (
        f"{scheduler} checks {root} {every}. If you have a judge, each run sends it the entries that "
        "are due. `curator uninstall schedule` takes it back."
    )
    act = partial(_install, SCHEDULE, root)
    return Step("schedule", "to do", f"Check {root} {every}", command, notice, "Install the schedule?", act)


def _install(target: str, root: Path | None = None, profile: Profile | None = None) -> None:
    """Planned afresh, since an earlier step or the owner may have changed the same file meanwhile."""
    make(plan_install(target, root, profile))


def _written(changes: list[Change]) -> str:
    paths = (change.path.parent if change.is_ours else change.path for change in changes)
    return " and ".join(dict.fromkeys(map(str, paths)))
