"""Memory that a host left behind when the project's folder was renamed or moved."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from curator.hosts import hosts_with
from curator.hosts.common.reach import Reach, is_folder, real
from curator.service.doctor.item import Item
from curator.workspace.git import GitFailedError, ask_git, find_top


def stranded_memory(folder: Path) -> Iterator[Item]:
    """The folder need not be a workspace, since its only memory may be the lost one."""
    root = real(folder)
    if not is_folder(root):
        return
    root = find_top(root) or root
    reach = Reach(root)
    for host in hosts_with("stranded").values():
        for found in host.load("stranded").find(reach, lambda commit: _has_commit(root, commit)):
            former = found.former_project or "a folder"
            facts = (
                f"{host.title} has a memory in {reach.name_of(found.folder)} for {former}, which is gone; "
                f"{', and '.join(found.signs)}."
            )
            if found.is_sure:
                advice = (
                    f"The agent no longer gets it. This brings it back to {root}, and overwrites nothing."
                )
            else:
                advice = f"If that folder became {root}, this brings the memory back, and overwrites nothing."
            yield Item("files", "problem" if found.is_sure else "note", f"{facts} {advice}", found.command)


def _has_commit(folder: Path, commit: str) -> bool:
    with suppress(GitFailedError):
        if top := find_top(folder):
            return bool(ask_git(top, "rev-parse", "--quiet", "--verify", f"{commit}^{{commit}}"))
    return False
