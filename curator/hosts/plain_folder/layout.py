"""Any other folder with a MEMORY.md. It is read as OpenClaw would read it."""

from collections.abc import Mapping
from pathlib import Path

from curator.hosts.common.layout import Layout
from curator.hosts.common.reach import Reach, is_folder, is_present, spelled_otherwise
from curator.hosts.openclaw.layout import bootstrap_files
from curator.hosts.openclaw.profiles import states
from curator.hosts.plain_folder import HOST

NAME = HOST.name


def find(reach: Reach, limits: Mapping[str, int]) -> Layout | None:
    if not is_present(reach.root / "MEMORY.md") and not _has_misnamed_memory(reach.root):
        return None
    return Layout(NAME, bootstrap_files(reach, limits, states()), reach.root, keeps_notes=True)


def _has_misnamed_memory(root: Path) -> bool:
    """Alone or in a project, a memory.md may be a page of a manual."""
    has_diaries = is_folder(root / "memory") or is_folder(root / "Memory")
    return has_diaries and not is_present(root / "CLAUDE.md") and bool(spelled_otherwise(root / "MEMORY.md"))
