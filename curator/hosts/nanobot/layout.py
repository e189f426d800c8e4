"""nanobot: like OpenClaw's workspace, but with memory/MEMORY.md, which is injected whole."""

from collections.abc import Mapping
from pathlib import Path

from curator.hosts.common.layout import HostFile, Layout
from curator.hosts.common.reach import Reach, home_path, is_present, json_value, peek
from curator.hosts.nanobot import HOST

NAME = HOST.name


def home() -> Path:
    return Path.home() / ".nanobot"


def default_place() -> Path:
    chosen = json_value(peek(home() / "config.json"), "agents", "defaults", "workspace")
    is_chosen = isinstance(chosen, str) and chosen.isprintable() and chosen.startswith(("/", "~/"))
    return home_path(str(chosen)) if is_chosen else home() / "workspace"


def find(reach: Reach, limits: Mapping[str, int]) -> Layout | None:
    root = reach.root
    memory = root / "memory" / "MEMORY.md"
    if is_present(root / "MEMORY.md") or not is_present(memory):
        return None
    static = [
        HostFile(root / "AGENTS.md", "instructions"),
        HostFile(root / "SOUL.md", "identity"),
        HostFile(root / "USER.md", "user"),
        HostFile(memory, "memory", private=True),
        HostFile(root / "IDENTITY.md", "identity", loaded=False),
        HostFile(root / "TOOLS.md", "instructions", loaded=False),
        HostFile(root / "HEARTBEAT.md", "instructions", loaded=False),
    ]
    return Layout(NAME, static, memory.parent, keeps_notes=True)
