"""Whether a file is more public than another: through git, or to the machine's other users."""

import os
from pathlib import Path

from curator.hosts.common.reach import is_present, real
from curator.workspace.git import GitFailedError, ask_git, find_top, is_tracked

_GROUP, _OTHERS = 0o040, 0o004


def why_more_public(source: Path, destination: Path) -> str:
    """Empty when the source's text may go there. The destination need not exist yet."""
    if _gains_readers(real(source), real(destination)):
        return "more users could read"
    return "git would publish" if git_would_publish(source, destination) else ""


def git_would_publish(source: Path, destination: Path) -> bool:
    """Whether git takes the destination, and does not take the source in plain. In doubt, it does."""
    try:
        return _git_would_publish(real(source), real(destination))
    except GitFailedError:
        return True


def _gains_readers(source: Path, destination: Path) -> bool:
    shared = set(source.parents) & set(destination.parents)
    old = source.stat()
    folders = [folder for folder in destination.parents if is_present(folder)]
    if is_present(destination):
        mode, group = destination.stat().st_mode, destination.stat().st_gid
    else:
        # A new file gets the source's permissions, and what root makes gets its folder's group.
        mode, group = old.st_mode, os.getegid() if os.geteuid() else folders[0].stat().st_gid
    before = _readers(old.st_mode, set(source.parents) - shared)
    after = _readers(mode, set(folders) - shared)
    return not before & _OTHERS and bool(after & ~before or (after and group != old.st_gid))


def _readers(mode: int, folders: set[Path]) -> int:
    readers = mode & (_GROUP | _OTHERS)
    for folder in folders:
        # The bit that lets one enter a folder lies two places below the one for reading.
        readers &= folder.stat().st_mode << 2
    return readers


def _git_would_publish(source: Path, destination: Path) -> bool:
    if not (top := find_top(destination.parent)):
        return False
    if not is_tracked(destination) and ask_git(top, "check-ignore", "--no-index", "--", str(destination)):
        return False
    if find_top(source.parent) != top or _filter(top, source) not in (b"", _filter(top, destination)):
        return True
    # Any other tag says that git has been told to pass over what is written in the file.
    if listed := ask_git(top, "ls-files", "-v", "--", f":(literal){source}"):
        return not listed.startswith((b"H", b"M"))
    # Until something is added, no file has been left out on purpose.
    return bool(ask_git(top, "check-ignore", "--no-index", "--", str(source)) or ask_git(top, "ls-files"))


def _filter(top: Path, path: Path) -> bytes:
    name = ask_git(top, "check-attr", "-z", "filter", "--", str(path)).split(b"\0")[2]
    return b"" if name in (b"unspecified", b"unset") else name
