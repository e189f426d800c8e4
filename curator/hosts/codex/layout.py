"""Where Codex is. Every hook loads this, so the rest waits in `files.py` for a machine that has Codex."""

import os
from collections.abc import Mapping
from pathlib import Path

from curator.hosts.common.layout import Layout
from curator.hosts.common.reach import Reach, host_home, is_folder


def home() -> Path:
    return host_home("CODEX_HOME", "~/.codex")


def default_place() -> Path | None:
    """None on a machine without Codex."""
    is_here = is_folder(Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser())
    return home() if is_here else None


def find(reach: Reach, limits: Mapping[str, int]) -> Layout | None:
    """The root is Codex's home, or the memory folder in it."""
    if not (place := default_place()) or reach.root not in (place, place / "memories"):
        return None
    from curator.hosts.codex.files import home_layout

    return home_layout(reach, place)


def find_project(reach: Reach, limits: Mapping[str, int], owner: Layout | None) -> Layout | None:
    if owner or not (place := default_place()):
        return None
    from curator.hosts.codex.files import project_layout

    return project_layout(reach, limits, place)
