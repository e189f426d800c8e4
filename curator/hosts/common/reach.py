"""The folders that may be read for a workspace. A cloned workspace cannot add to them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from curator.errors import Problem

_MAX_PEEK_BYTES = 4 * 1024 * 1024
_MARKDOWN_SUFFIXES = (".md", ".markdown")


def real(path: Path) -> Path:
    """Unlike Path.resolve, this does not raise at a loop of links."""
    return Path(os.path.realpath(path))


def is_file(path: Path) -> bool:
    """Unlike Path.is_file, this does not raise at a closed folder or an overlong name."""
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def is_present(path: Path) -> bool:
    """Broken links count, so that they get reported."""
    return os.path.lexists(path)


def children_of(folder: Path) -> list[os.DirEntry[str]]:
    """By name, without what is hidden; none if it cannot be listed."""
    try:
        with os.scandir(folder) as children:
            return sorted(filter(_is_visible, children), key=lambda child: child.name)
    except OSError:
        return []


def _is_visible(child: os.DirEntry[str]) -> bool:
    return not child.name.startswith(".") and child.name != "node_modules"


def spelled_otherwise(path: Path) -> list[Path]:
    """Its neighbours whose names differ from its own only in case."""
    names = (child.name for child in children_of(path.parent))
    return [path.with_name(name) for name in names if name != path.name and name.lower() == path.name.lower()]


def home_path(text: str) -> Path:
    # As text, since a hook does this some thirty times.
    return Path(os.path.expanduser(text) if text == "~" or text.startswith("~/") else text)  # noqa: PTH111


def host_home(variable: str, default: str) -> Path:
    return real(home_path(os.environ.get(variable) or default))


def peek(path: Path) -> str:
    """The text of a file that steers discovery; empty if it cannot be read."""
    try:
        if not is_file(path):
            return ""
        with path.open("rb") as file:
            data = file.read(_MAX_PEEK_BYTES)
    except OSError:
        return ""
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return data.decode(encoding, "replace").replace("\r\n", "\n").replace("\0", "")


def json_value(text: str, *keys: str) -> object:
    """None if the text is not JSON or lacks the key."""
    if keys[-1] not in text:
        return None
    import json

    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def repository_of(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if is_present(each / ".git")), None)


def project_of(folder: Path) -> Path:
    """The top of the folder's repository, which its worktrees share; outside one, the folder itself."""
    return _main_checkout(repository_of(folder) or folder)


def _main_checkout(repository: Path) -> Path:
    """The main checkout has to confirm that this is a worktree of it. A bare repository stands for one."""
    pointer = peek(repository / ".git").strip()
    if not pointer.startswith("gitdir: "):
        return repository
    record = real(repository / pointer.removeprefix("gitdir: "))
    if record.match("*/worktrees/*") and real(record / peek(record / "gitdir").strip()).parent == repository:
        shared = record.parents[1]
        return shared.parent if shared.name == ".git" else shared
    return repository


class Reach:
    def __init__(self, root: Path, allowed: Iterable[Path] = ()) -> None:
        self.root = root
        self.problems: list[Problem] = []
        self.unread_settings: list[Problem] = []
        """Those of the problems that leave a host's limits unknown."""
        self._folders = [root, *map(real, allowed)]

    def allow(self, folder: Path) -> None:
        """Only for a folder that the user chose, never one that the workspace names."""
        self._folders.append(real(folder))

    def holds(self, path: Path) -> bool:
        # As text, which takes a fraction of the time of Path.is_relative_to.
        target = os.path.realpath(path) + os.sep
        return any(target.startswith(str(folder).rstrip(os.sep) + os.sep) for folder in self._folders)

    def admits(self, path: Path) -> bool:
        """Like `holds`, and a link that leads elsewhere becomes a problem."""
        if self.holds(path):
            return True
        self.refuse(path, "is a link that leads")
        return False

    def refuse(self, path: Path, how: str) -> None:
        remedy = "to read it, add its folder to allow_folders in your own curator.toml"
        self.report(path, f"{how} outside the workspace, which was skipped; {remedy}")

    def report(self, path: Path, message: str) -> None:
        problem = Problem(self.name_of(path), _encodable(message))
        if problem not in self.problems:
            self.problems.append(problem)

    def report_settings(self, path: Path, host: str, why: str) -> None:
        known = len(self.problems)
        self.report(path, f"{why}, so {host}'s limits are unknown, and nothing is left out for size")
        self.unread_settings += self.problems[known:]

    def text(self, path: Path) -> str:
        return peek(path) if self.admits(path) else ""

    def name_of(self, path: Path) -> str:
        if path.is_relative_to(self.root):
            return _encodable(path.relative_to(self.root).as_posix())
        for home in (Path.home(), real(Path.home())):
            if path.is_relative_to(home):
                return _encodable(f"~/{path.relative_to(home).as_posix()}")
        return _encodable(path.as_posix())

    def markdown_in(self, folder: Path, *, deep: bool = True) -> Iterator[Path]:
        """In a stable order, without what is hidden. Links to files are not yet admitted."""
        pending, seen = [folder], set()
        while pending:
            current = pending.pop(0)
            if not is_folder(current) or real(current) in seen or not self.admits(current):
                continue
            seen.add(real(current))
            for child in filter(_is_visible, self._children(current)):
                path = current / child.name
                if is_folder(path) if child.is_symlink() else child.is_dir():
                    pending += [path] if deep else []
                elif child.name.lower().endswith(_MARKDOWN_SUFFIXES):
                    yield path

    def _children(self, folder: Path) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as children:
                return sorted(children, key=lambda child: (child.is_symlink(), child.name))
        except OSError as error:
            self.report(folder, f"cannot be listed: {error.strerror}")
            return []


def _encodable(text: str) -> str:
    """Bytes of a file name that are not UTF-8 become `\\xNN`, which JSON and SQLite accept."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
