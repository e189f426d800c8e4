"""Folders, as they are shown to people."""

from pathlib import Path


def found_elsewhere(root: Path, given: Path | None) -> str:
    """The workspace's folder, if the user neither named it nor stands in it; otherwise nothing."""
    return "" if given or root.samefile(".") else from_home(root)


def from_home(path: Path) -> str:
    return f"~/{path.relative_to(Path.home())}" if Path.home() in path.parents else str(path)
