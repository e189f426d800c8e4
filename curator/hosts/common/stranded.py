"""What a host says about memory that it has left behind."""

from pathlib import Path
from typing import NamedTuple


class Stranded(NamedTuple):
    """A memory that was kept for a project folder which is gone."""

    folder: Path
    former_project: Path | None
    signs: list[str]
    """Clauses that say why it seems to be this project's."""
    is_sure: bool
    command: str
    """For a shell. It brings the memory back, and overwrites nothing."""
