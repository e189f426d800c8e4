"""Find the memory file that a person means by a short name, or by FILE:LINE."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from curator.errors import CuratorError

if TYPE_CHECKING:
    from curator.workspace import Workspace

# The colon that follows a place in the report may come along when it is copied.
PLACE = re.compile(r"(?P<file>.+):(?P<line>[1-9][0-9]{0,8})(?:-[0-9]{1,9})?:?", re.DOTALL)


def full_name(workspace: "Workspace", name: str) -> str:
    """The end of a memory file's name will do, since Claude Code keeps its memory under a long path."""
    names = [file.name for file in workspace.static if file.name.endswith(f"/{name}")]
    if not names or workspace.file(name):
        return name
    if Path(name).exists() and workspace.file(here := workspace.name_of(Path.cwd() / name)):
        return here
    if len(names) > 1:
        raise CuratorError(f"{name} could be {' or '.join(names)}; give more of its path.")
    return names[0]


def full_place(workspace: "Workspace", place: str) -> str:
    """Anything but FILE:LINE is left as it is."""
    parts = PLACE.fullmatch(place)
    return f"{full_name(workspace, parts['file'])}:{parts['line']}" if parts else place
