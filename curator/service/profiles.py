"""The profiles and agents of the hosts that can have several."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from curator.errors import CuratorError
from curator.hosts import hosts_with
from curator.hosts.common.profiles import Profile as Profile


class ListedAgent(NamedTuple):
    host: str
    profile: str
    agent: str
    """Empty where a profile is one agent."""
    workspace: Path
    is_default: bool
    """The host takes it unasked."""

    @property
    def sentence(self) -> str:
        agent = f", agent {self.agent}" if self.agent else ""
        title = hosts_with("profiles")[self.host].title
        usual = " (the one used unasked)" if self.is_default else ""
        return f"{title} profile {self.profile}{agent}: {self.workspace}{usual}"


def profiles_of(host: str) -> list[Profile]:
    """The active one first; none for a host without profiles."""
    found = hosts_with("profiles").get(host)
    return found.load("profiles").profiles() if found else []


def profile_named(host: str, name: str | None) -> Profile | None:
    if name is None:
        return None
    known = profiles_of(host)
    if found := next((profile for profile in known if profile.name == name), None):
        return found
    names = ", ".join(profile.name for profile in known)
    raise CuratorError(f"{host} has no profile {name!r}; it has {names or 'no profiles'}")


def other_profile_for(host: str, root: Path) -> Profile | None:
    """The one that the workspace belongs to, unless that is the active one."""
    known = profiles_of(host)
    owners = [each for each in known if each.serves(root)] or [at for at in known if at.home == root.parent]
    return owners[0] if owners and not owners[0].is_active else None


def install_command(host: str, profile: Profile | None, verb: str = "install") -> str:
    return shlex.join(["curator", verb, host, *(["--profile", profile.name] if profile else [])])


def several_agents(hosts: Iterable[str]) -> list[ListedAgent]:
    """Every agent of those hosts that have more than one."""
    listed = []
    for host in hosts:
        agents = [
            ListedAgent(host, profile.name, agent.name, agent.workspace, profile.is_active and at == 0)
            for profile in profiles_of(host)
            for at, agent in enumerate(profile.agents)
        ]
        listed += agents if len(agents) > 1 else []
    return listed
