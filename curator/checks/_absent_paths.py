"""Paths that git never held, though the entry places them in a folder of this repository."""

import os
import posixpath
import re
from collections.abc import Iterator

from curator.checks._faults import Fault
from curator.checks._mentions import folder_of, is_history, is_placeholder, is_unasserted
from curator.checks._paths import Mention
from curator.checks.check import CheckInput
from curator.workspace.claims import Claim
from curator.workspace.code_search import names_in_code

_RELATIVE = re.compile(r"(?:\.\.?/)*[\w.][\w./-]*(?:/|\w\.[A-Za-z]\w{0,7})", re.ASCII)


def absent_path_faults(given: CheckInput, named: list[tuple[Claim, Mention]]) -> Iterator[Fault]:
    """Raises GitFailedError."""
    if not given.tracked.names:
        return
    folders = {posixpath.dirname(name) for name in given.tracked.names}
    for folder in list(folders):
        while (folder := posixpath.dirname(folder)) not in folders:
            folders.add(folder)
            if not folder:
                break
    absent = [(c, m, path) for c, m in named if (path := _absent(given, folders, c, m))]
    ignored = given.tracked.ignored({path for *_, path in absent})
    # What the code names, it may well write.
    written = names_in_code(given.tracked, {_telling_end(path) for *_, path in absent if path not in ignored})
    for claim, mention, path in absent:
        if path not in ignored and _telling_end(path) not in written:
            past = ", and git never held it" if given.history.is_whole else ""
            yield Fault(claim.entry, mention.start, mention.text, "medium", f"{path} does not exist{past}.")


def _absent(given: CheckInput, folders: set[str], claim: Claim, mention: Mention) -> str:
    """Where it would be, from the root."""
    written, entry = mention.path, claim.entry
    if not _RELATIVE.fullmatch(written) or is_placeholder(written) or is_history(claim):
        return ""
    bases = (folder_of(entry), "")
    paths = [posixpath.normpath(posixpath.join(base, written)) for base in bases]
    path = next((path for path in paths if posixpath.dirname(path) in folders and "/" in path), "")
    if (
        not path
        or "/" not in written.rstrip("/")
        or any(os.path.lexists(given.workspace.root / at) for at in paths)
    ):
        return ""
    if given.history.paths_ending_in(paths[1]) or given.history.paths_ending_in(path):
        return ""
    return "" if is_unasserted(entry, mention.start, mention.text) else path + "/" * written.endswith("/")


def _telling_end(path: str) -> str:
    """A file's name, or a folder's with that of its parent."""
    return "/".join(path.rstrip("/").split("/")[-2 if path.endswith("/") else -1 :]).lstrip(".")
