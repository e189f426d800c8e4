"""Any other folder with a MEMORY.md. It is read as OpenClaw would read it."""

from curator.hosts.layout import Layout
from curator.hosts.openclaw import bootstrap_files
from curator.hosts.reach import Reach, is_present
from curator.settings import Settings

NAME = "folder"


def find(reach: Reach, settings: Settings) -> Layout | None:
    if not is_present(reach.root / "MEMORY.md"):
        return None
    return Layout(NAME, bootstrap_files(reach.root, settings), reach.root, keeps_notes=True)
