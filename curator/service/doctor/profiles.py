"""The profiles and agents of the workspace's hosts, where there are several."""

from collections.abc import Iterator

from curator.service.doctor.item import Item
from curator.service.profiles import several_agents
from curator.text.credentials import mask
from curator.workspace import Workspace


def profile_items(workspace: Workspace) -> Iterator[Item]:
    for agent in several_agents(workspace.hosts):
        here = " It is the one checked here." if agent.workspace == workspace.root else ""
        yield Item("profiles", "ok", mask(f"{agent.sentence}.{here}"))
