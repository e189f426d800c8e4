"""A host's separate set-ups on one machine, and the agents in each."""

from pathlib import Path
from typing import NamedTuple


class HostAgent(NamedTuple):
    name: str
    workspace: Path
    """With links resolved."""


class Profile(NamedTuple):
    name: str
    home: Path
    settings: Path
    agents: tuple[HostAgent, ...]
    """The one that the host takes unasked comes first."""
    is_active: bool = False
    """The host would use it if it were started from here."""
    error: str = ""
    """Why the settings cannot be read. The agents are then a guess."""

    def serves(self, root: Path) -> bool:
        return any(agent.workspace == root for agent in self.agents)
