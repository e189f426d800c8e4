"""A host's profiles and agents, where it has several."""

from collections.abc import Iterable

from curator.service.profiles import ListedAgent, Profile, install_command, profiles_of, several_agents
from curator.views.page import Page
from curator.views.setup import words


def print_agents(page: Page, agents: Iterable[ListedAgent]) -> None:
    for agent in agents:
        page.field("agent", words(agent.sentence))


def print_profiles(page: Page, host: str, chosen: Profile | None, verb: str) -> None:
    """Which profile `install` or `uninstall` took, and how to reach the others."""
    print_agents(page, several_agents([host]))
    if len(known := profiles_of(host)) > 1:
        taken = chosen or known[0]
        others = " or ".join(f"`{install_command(host, each, verb)}`" for each in known if each != taken)
        page.paragraph(words(f"This concerns only the profile {taken.name}. For another, run {others}."))
