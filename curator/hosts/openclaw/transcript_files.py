"""Where OpenClaw keeps each agent's sessions."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from curator.hosts.common.layout import Layout
from curator.hosts.common.reach import Reach, is_file, is_present, real
from curator.hosts.common.transcripts.finding import Transcript, files_in, paths_in, session_folder
from curator.hosts.openclaw.profiles import states


def find(reach: Reach, layout: Layout | None) -> Iterator[Transcript]:
    root = reach.root
    for state in states():
        home, configured = state.profile.home, {agent.name: agent for agent in state.agents}
        for name in {*configured, *(folder.name for folder in paths_in(home / "agents"))}:
            agent, usual = configured.get(name), home / "agents" / name
            workspace = agent.workspace if agent else real(home / f"workspace-{name}")
            owns = _of_agent(root, workspace == root)
            folders = {usual / "agent", agent.folder} if agent else {usual / "agent"}
            databases = (real(folder / "openclaw-agent.sqlite") for folder in folders)
            for path in (*filter(is_file, databases), *files_in(usual / "sessions")):
                yield Transcript(path, owns)


def _of_agent(root: Path, is_usual: bool) -> Callable[[str], bool]:
    """An agent's old sessions stay its own when its workspace has been moved."""

    @cache
    def owns(folder: str) -> bool:
        path = session_folder(folder)
        is_elsewhere = path and any(is_present(path / name) for name in ("AGENTS.md", "MEMORY.md"))
        return path == root or (is_usual and not is_elsewhere)

    return owns
