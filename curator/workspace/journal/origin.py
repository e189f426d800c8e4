"""Whether git delivered a journal, and which of its records were written in this very folder even so."""

import re
from pathlib import Path

from curator.hosts.common.reach import real
from curator.workspace.files import STATE_FOLDER
from curator.workspace.git import GitFailedError, ask_git, find_top, is_tracked, may_be_tracked

_SIGNATURE_FIELD = b', "seal": "'


def signed(line: bytes, secret: bytes) -> bytes:
    """A record's line, with a last field that nobody can compute without the secret."""
    import hashlib

    body = line.removesuffix(b"}")
    return b'%b%b%b"}' % (
        body,
        _SIGNATURE_FIELD,
        hashlib.blake2s(body, digest_size=8, key=secret).hexdigest().encode(),
    )


def is_signed(line: bytes, secret: bytes) -> bool:
    return bool(secret) and line == signed(line.rpartition(_SIGNATURE_FIELD)[0] + b"}", secret)


def secret_of(lock: Path) -> bytes:
    """What no clone or archive can bring along: where the file system put the lock, and when."""
    try:
        status = lock.lstat()
    except OSError:
        return b""
    return f"{status.st_ino:x} {status.st_ctime_ns:x}".encode()[:32]


def git_delivered(journal: Path, first_line: bytes) -> bool:
    """Whether git holds or has held the journal, other than by committing our own file in this checkout."""
    path = real(journal)
    if not (top := find_top(path.parent)):
        return False
    # We create it for its owner alone. Git does so only under a strict umask.
    is_closed = not path.stat().st_mode & 0o077
    if not is_closed and is_tracked(path):
        return True
    looks_ours = is_closed and not may_be_tracked(top, path.name)
    # Under any folder, since the workspace may have been renamed.
    pattern = path.name if top == path.parent else f"**/{STATE_FOLDER}/{path.name}"
    # The history may hold a journal that was deleted before this one was begun.
    mark = re.search(rb'"id": "\w+"', first_line)
    only_this_one = ["--text", f"-S{mark[0].decode()}"] if looks_ours and mark else []
    try:
        return _came_from_elsewhere(top, [*only_this_one, "--", f":(icase,glob){pattern}"], is_closed)
    except GitFailedError:
        return not looks_ours


def _came_from_elsewhere(top: Path, selection: list[str], may_be_ours: bool) -> bool:
    reflog = ask_git(top, "log", "--walk-reflogs", "--ignore-missing", "--format=%H %gs", "HEAD", "--")
    visits = [line.partition(b":")[0].partition(b" ") for line in reflog.splitlines()]
    made_here = {sha for sha, _, how in visits if how.startswith(b"commit") or how.endswith(b"(pick)")}
    tips = ["--ignore-missing", "--branches", "--remotes", "--tags", "HEAD", "FETCH_HEAD", "--stdin"]
    # With -c, a merge names a file only if it differs from that of every parent.
    options = [
        "--full-history",
        "--root",
        "-c",
        "--name-only",
        "--no-renames",
        "--no-textconv",
        "--no-follow",
    ]
    visited = b"".join(sha + b"\n" for sha, _, _ in visits)
    log = ask_git(top, "log", "--format=%x00%H", *options, *tips, *selection, given=visited)
    commits = (each.split(maxsplit=1) for each in log.split(b"\0"))
    return any(len(commit) > 1 and not (may_be_ours and commit[0] in made_here) for commit in commits)
