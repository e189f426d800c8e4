"""The hosts and workspaces that this user has. Nothing here writes, not even to the cache."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from curator.errors import CuratorError
from curator.hosts import default_places, host_named, hosts_with
from curator.hosts.common.host import Host
from curator.hosts.common.reach import is_folder
from curator.service.install import installer
from curator.service.judges import installed_agents
from curator.service.profiles import ListedAgent, profiles_of, several_agents
from curator.service.scan import open_workspace
from curator.workspace import Workspace
from curator.workspace.discovery import workspace_around, workspace_at


class Survey(NamedTuple):
    workspaces: list[Workspace]
    """The one that the user is in comes first."""
    hosts: list[Host]
    """Those that are installed, and take hooks."""
    errors: list[str]
    """Why a workspace could not be opened."""

    @property
    def agents(self) -> list[ListedAgent]:
        return several_agents(host.name for host in self.hosts)

    @property
    def hosts_outside_a_project(self) -> list[Host]:
        """Their memory is found only from within a project, and the user is in none."""
        served = {name for workspace in self.workspaces for name in workspace.hosts}
        return [host for host in self.hosts if host.has_team_root and host.name not in served]


def survey(folder: Path | None = None) -> Survey:
    """With a folder, only that workspace and its hosts. Raises CuratorError if there is nothing to set up."""
    hosts = [host for host in hosts_with("install").values() if _is_installed(host)]
    if folder:
        named = open_workspace(folder)
        return Survey([named], [host for host in hosts if host.name in named.hosts], [])
    errors: list[str] = []
    workspaces: list[Workspace] = []
    covered: set[Path] = set()
    for workspace in _workspaces(errors):
        # A project can bring a host's own memory along, which is then not read a second time.
        if not (files := {file.path for file in workspace.at_hand}) <= covered:
            workspaces.append(workspace)
            covered |= files
    if not workspaces and (errors or not hosts):
        # Its error says what is wrong, or where it looked.
        workspaces.append(open_workspace(None))
    return Survey(workspaces, hosts, list(dict.fromkeys(errors)))


def host_titles(workspace: Workspace) -> str:
    return ", ".join(host_named(name).title for name in workspace.hosts)


def _is_installed(host: Host) -> bool:
    homes = [installer(host.name).settings_path().parent, *(each.home for each in profiles_of(host.name))]
    return host.program in installed_agents() or any(map(is_folder, homes))


def _places() -> Iterator[Path]:
    """Each agent of the active profile, or of the others if that one was never used."""
    yield from default_places()
    for profiles in map(profiles_of, hosts_with("profiles")):
        for profile in profiles[:1] if is_folder(profiles[0].home) else profiles:
            yield from (agent.workspace for agent in profile.agents)


def _workspaces(errors: list[str]) -> Iterator[Workspace]:
    for find, folder in (
        (workspace_around, Path.cwd()),
        *((workspace_at, at) for at in dict.fromkeys(_places())),
    ):
        try:
            if workspace := find(folder):
                yield workspace
        except CuratorError as error:
            errors.append(str(error))
