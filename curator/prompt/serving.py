"""The prompt as a hook serves it: the files as they are now, and the last plan. Standard library only."""

from datetime import date
from pathlib import Path
from typing import Literal, NamedTuple

from curator.workspace import Workspace

Audience = Literal["private", "group"]
CacheState = Literal["warm", "behind", "cold"]


class ServedFile(NamedTuple):
    name: str
    path: Path
    """With links resolved."""
    host: str
    content: str
    """Empty for a private file when the audience is a group."""
    changed: bool
    """The content differs from the file on disk."""


class Addition(NamedTuple):
    """For a host that loads the file itself. The text is masked, and ready to be shown."""

    file: str
    line: int
    text: str


class Served(NamedTuple):
    files: list[ServedFile]
    """Those that the host loads, in its order."""
    corrections: list[Addition]
    """What is wrong in the files on disk: accepted overlays, and entries that newer evidence overtakes."""
    past_cut: list[Addition]
    """Entries that belong in the prompt, but lie where the host cuts the file on disk."""
    cache: CacheState
    """Unless it is warm, the caller should start `curator.api.prompt.refresh`."""


def serve(workspace: Workspace, day: date, audience: Audience = "private") -> Served:
    raise NotImplementedError
