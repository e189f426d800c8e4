"""What each agent host loads, and its limits. Standard library only: hooks import this."""

from pathlib import Path

from curator.hosts.claude_code import layout as claude_code
from curator.hosts.common.layout import Layout
from curator.hosts.common.limits import Fit, Limit, fit_files
from curator.hosts.common.reach import Reach
from curator.hosts.hermes import layout as hermes
from curator.hosts.nanobot import layout as nanobot
from curator.hosts.openclaw import layout as openclaw
from curator.hosts.plain_folder import layout as folder
from curator.settings import Settings

__all__ = ["Fit", "Limit", "default_places", "find_layouts", "fit_files"]

# At most one host keeps its memory in the root. The most particular layout is tried first.
_OWNERS = (claude_code.find_memory_folder, hermes.find, nanobot.find, openclaw.find, folder.find)


def find_layouts(reach: Reach, settings: Settings) -> list[Layout]:
    """The hosts that use `reach.root`, the one that keeps its memory there first."""
    owner = next((layout for find in _OWNERS if (layout := find(reach, settings))), None)
    if owner and owner.host == claude_code.NAME:
        return [owner]
    claude = claude_code.find_project(reach, settings)
    other = owner or hermes.find_project(reach, settings)
    # Many hosts read AGENTS.md, so alone it shows Claude Code only if no other host is here.
    if claude and other and [file.path.name for file in claude.static] == ["AGENTS.md"]:
        claude = None
    return [layout for layout in ((other, claude) if owner else (claude, other)) if layout]


def default_places() -> list[Path]:
    return [openclaw.default_place(), hermes.default_place(), nanobot.default_place()]
