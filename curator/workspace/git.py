"""What every use of git shares. A repository is untrusted, so nothing that it configures may run."""

import os
from collections.abc import Iterable
from pathlib import Path

from curator.hosts.common.reach import is_file, peek, real

SETTINGS = ["core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false"]
# With `remerge`, showing a merge does it again, by the repository's own merge driver.
SETTINGS += ["log.diffMerges=separate"]
ENVIRONMENT = {
    # A partial clone fetches what it lacks, by a command of the repository's choice.
    # Older versions of git know only the second of these.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_NO_REPLACE_OBJECTS": "1",
}
_INDEXES_WITH_WHOLE_PATHS = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")
_LARGEST_SEARCHED_INDEX = 64 * 1024 * 1024
_WAIT_SECONDS = 10


class GitFailedError(Exception):
    """Git is missing, too slow, or cannot read the repository."""


class GitTooSlowError(GitFailedError):
    pass


def find_top(folder: Path) -> Path | None:
    """Found without git, which would obey the repository's `core.worktree`."""
    return next((top for top in (folder, *folder.parents) if os.path.lexists(top / ".git")), None)


def is_tracked(path: Path) -> bool:
    """Whether the index holds it or anything in it, in either case of letters."""
    parent = real(path.parent)
    if not (top := find_top(parent)) or not may_be_tracked(top, path.name):
        return False
    try:
        return bool(
            ask_git(top, "ls-files", "--", f":(icase,literal){(parent / path.name).relative_to(top)}")
        )
    except GitFailedError:
        return False


def kept_files(folder: Path, globs: Iterable[str]) -> list[str]:
    """Those that git tracks or does not ignore, from the folder. It enters no other repository."""
    if not (top := find_top(folder)):
        return []
    asked = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--")
    try:
        listed = ask_git(top, *asked, *(f":(glob){glob}" for glob in globs), inside=folder)
    except GitFailedError:
        return []
    return [name for name in os.fsdecode(listed).split("\0")[:-1] if not name.endswith("/")]


def ask_git(
    top: Path, *arguments: str, given: bytes = b"", inside: Path | None = None, seconds: float = _WAIT_SECONDS
) -> bytes:
    """What a command that only reads prints. Exit status 1 is git's "no", and no failure."""
    import subprocess

    command = ["git", *(f"--{name}={at}" for name, at in (("git-dir", top / ".git"), ("work-tree", top)))]
    command += [*(word for setting in SETTINGS for word in ("-c", setting)), *arguments]
    environment = os.environ | ENVIRONMENT
    try:
        done = subprocess.run(
            command,
            input=given,
            cwd=inside or top,
            env=environment,
            capture_output=True,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired as error:
        raise GitTooSlowError from error
    except OSError as error:
        raise GitFailedError from error
    if done.returncode not in (0, 1):
        raise GitFailedError
    return done.stdout


def signs_of_work(folder: Path) -> list[Path]:
    """The files that a commit, a checkout or a staged change writes."""
    if not (top := find_top(folder)):
        return []
    own = top / (peek(top / ".git").strip().removeprefix("gitdir: ") or ".git")
    return [own / "HEAD", own / "index", own / "logs" / "HEAD"]


def may_be_tracked(top: Path, name: str) -> bool:
    """Spares a hook starting git, where the index is of the usual kind."""
    git_folder = top / ".git"
    index = git_folder / "index"
    try:
        if not is_file(index) or index.stat().st_size > _LARGEST_SEARCHED_INDEX:
            return True
        data, is_split = index.read_bytes(), any(git_folder.glob("sharedindex.*"))
    except OSError:
        return True
    return (
        is_split
        or not data.startswith(_INDEXES_WITH_WHOLE_PATHS)
        or os.fsencode(name).lower() in data.lower()
    )
