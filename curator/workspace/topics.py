"""Where a new topic file goes, and what it is called."""

import re
from collections.abc import Collection
from itertools import count
from pathlib import Path

from curator.hosts.common.reach import is_present
from curator.workspace import Workspace, WorkspaceFile

_LONGEST_NAME = 40


def new_topic(
    workspace: Workspace, file: WorkspaceFile, topic: str, taken: Collection[str] = ()
) -> tuple[str, str]:
    """A free name in the workspace for text that leaves this file, and the link to it from there."""
    home = file.path.parent if file.is_index else workspace.root / "memory" / "topics"
    origin = Path(file.name).stem.lower()
    stem = "-".join(re.findall(r"[^\W\d_]+", topic.lower()))[:_LONGEST_NAME].rstrip("-")
    if stem in ("", origin):
        stem = f"{origin}-overflow"
    paths = (home / (f"{stem}.md" if number == 1 else f"{stem}-{number}.md") for number in count(1))
    path = next(each for each in paths if not is_present(each) and workspace.name_of(each) not in taken)
    return workspace.name_of(path), path.name if file.is_index else workspace.name_of(path)
