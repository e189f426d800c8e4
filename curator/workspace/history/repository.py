"""Reads a repository with git. It is untrusted, so nothing that it configures may run."""

import hashlib
import os
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from curator.hosts.common.reach import is_folder, peek, real
from curator.text.decoding import MAX_FILE_BYTES
from curator.workspace.git import ENVIRONMENT, SETTINGS

MAX_COMMITS = 20_000

# Each option also overrides a setting that would run a command or change the output.
_LOG_OPTIONS = (
    *("--raw", "-z", "--no-abbrev", "--first-parent", "-m", "--root", "--reverse", "--no-relative"),
    *("--no-ext-diff", "--no-textconv", "--no-notes", "--no-color", "--ignore-submodules=dirty"),
    *(f"-O{os.devnull}", "--encoding=UTF-8", "--date=short", "--format=tformat:%H,%P,%ad"),
    f"--max-count={MAX_COMMITS}",
)
# The limit bounds git's comparison of every deleted file with every added one.
_FIND_RENAMES = ("-M", "-l200")
_LINK_MODE = "120000"


class GitError(Exception):
    """The message completes "Dates are weak because…"."""


class FileChange(NamedTuple):
    path: str
    blob: str
    """Empty when the file was deleted."""
    is_new: bool = False
    source: str = ""
    """The path that it was renamed from."""
    old_blob: str = ""
    """What it held before, if the commit changed it in place."""
    is_link: bool = False


class Commit(NamedTuple):
    sha: str
    parent: str
    day: date
    changes: list[FileChange]


def blob_ids(data: bytes, like: str) -> set[str]:
    """The ids that git may have given this content, with or without converting its line ends."""
    algorithm = "sha256" if len(like) == 64 else "sha1"
    return {
        hashlib.new(algorithm, b"blob %d\0%b" % (len(form), form), usedforsecurity=False).hexdigest()
        for form in (data, data.replace(b"\r\n", b"\n"))
    }


class Repository:
    """Reads commits and blobs, and never the index or the work tree, where filters and monitors run."""

    def __init__(self, top: Path) -> None:
        try:
            import git
        except ImportError as error:
            raise GitError("git is not installed") from error
        self.top = top
        self._failures = (git.GitError, OSError, ValueError)
        self._git = git.Git(top)
        self._git.update_environment(**ENVIRONMENT)
        self._git.set_persistent_git_options(
            c=SETTINGS, no_pager=True, git_dir=str(top / ".git"), work_tree=str(top)
        )
        self.folders = self._own_folders()
        """Where git keeps this checkout's state, and what it shares with other worktrees."""

    def _own_folders(self) -> set[Path]:
        """A copied folder can point at any repository, so one that lies elsewhere has to point back."""
        top, pointer = real(self.top), peek(self.top / ".git").strip()
        folder = real(top / (pointer.removeprefix("gitdir: ") or ".git"))
        common = real(folder / peek(folder / "commondir").strip())
        if not is_folder(folder) or (folder.is_relative_to(top) and common.is_relative_to(top)):
            return {folder, common}
        if folder.parent.parent == common:
            checkout = real(folder / peek(folder / "gitdir").strip()).parent
        elif folder == common:
            checkout = real(folder / self._run("config", "--default=", "core.worktree").rstrip("\n"))
        else:
            checkout = None
        if checkout != top:
            raise GitError(
                ".git leads to a repository outside, whose core.worktree does not name this folder"
            )
        return {folder, common}

    def close(self) -> None:
        self._git.clear_cache()

    def head(self) -> str:
        self._run("rev_parse", "--git-dir")
        try:
            return self._run("rev_parse", "--verify", "--quiet", "HEAD").strip()
        except GitError as error:
            raise GitError("the repository has no commits") from error

    def shallow_edge(self) -> str:
        """The commits at which a shallow clone ends; empty for a full one."""
        try:
            path = self.top / self._run("rev_parse", "--git-path", "shallow").strip()
            return path.read_text("ascii") if real(path).parent in self.folders else ""
        except (OSError, ValueError):
            return ""

    def commits(self, head: str, after: str = "") -> list[Commit]:
        """The line of first parents, oldest first."""
        span = f"{after}..{head}" if after else head
        try:
            output = self._run("log", *_LOG_OPTIONS, *_FIND_RENAMES, span, "--")
        except GitError:
            # Finding renames needs old blobs, which a partial clone lacks.
            output = self._run("log", *_LOG_OPTIONS, "--no-renames", span, "--")
        return _parse_log(iter(output.split("\0")))

    def blob(self, blob: str) -> bytes | None:
        """None when it is missing or too large."""
        try:
            if self._git.get_object_header(blob)[2] > MAX_FILE_BYTES:
                return None
            return self._git.get_object_data(blob)[3]
        except self._failures:
            self.close()
            return None

    def _run(self, command: str, *arguments: str) -> str:
        try:
            return os.fsdecode(getattr(self._git, command)(*arguments, stdout_as_string=False))
        except self._failures as error:
            raise GitError("git cannot read the repository") from error


def _parse_log(fields: Iterator[str]) -> list[Commit]:
    commits: list[Commit] = []
    for field in map(str.strip, fields):
        if field.startswith(":"):
            *_, mode, old, blob, status = field.split()
            source = next(fields) if status[0] == "R" else ""
            change = FileChange(next(fields), "" if status == "D" else blob, status[0] in "AR", source)
            if status in ("M", "T"):
                change = change._replace(old_blob=old, is_link=status == "T" and mode == _LINK_MODE)
            commits[-1].changes.append(change)
        elif field:
            sha, parents, written = field.split(",")
            try:
                day = date.fromisoformat(written)
            except ValueError:
                day = commits[-1].day if commits else date(1970, 1, 1)
            commits.append(Commit(sha, parents.partition(" ")[0], day, []))
    return commits
