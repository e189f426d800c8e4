"""Whether Gemini CLI uses a folder. Every host's hooks import this, so the rest waits in `files.py`."""

from collections.abc import Mapping
from pathlib import Path

from curator.hosts.common.layout import HostFile, Layout
from curator.hosts.common.reach import Reach, host_home, is_file, is_folder
from curator.hosts.gemini import HOST

NAME = HOST.name


def home() -> Path:
    """The variable stands for the home folder, not for `.gemini`."""
    return host_home("GEMINI_CLI_HOME", "~") / ".gemini"


def user_folder() -> Path:
    return home()


def find(reach: Reach, limits: Mapping[str, int]) -> Layout | None:
    """The root is a project's memory folder."""
    root = reach.root
    if root.name != "memory" or not is_file(root.parent / ".project_root"):
        return None
    from curator.hosts.gemini.files import memory_files
    from curator.hosts.gemini.settings import context_names

    return Layout(NAME, memory_files(reach, root, context_names(reach, home())), root)


def find_project(reach: Reach, limits: Mapping[str, int], owner: Layout | None) -> Layout | None:
    if owner and owner.host == NAME:
        return None
    if not is_folder(folder := home()):
        # A team's CI has the file but not the program.
        is_used = not owner and is_file(usual := reach.root / "GEMINI.md")
        return Layout(NAME, [HostFile(usual, "instructions")], None) if is_used else None
    from curator.hosts.gemini.files import project_layout

    return project_layout(reach, folder)
