"""Paths that git never held, though the entry places them in a folder of this repository."""

import os
import posixpath
import re
from collections.abc import Iterator

from curator.checks._faults import Fault
from curator.checks._mentions import (
    folder_of,
    is_history,
    is_of_another_project,
    is_placeholder,
    is_subject,
    is_unasserted,
    sentence_around,
)
from curator.checks._paths import Mention
from curator.checks.check import CheckInput
from curator.workspace.claims import Claim
from curator.workspace.code_search import is_prose, names_in_code

_RELATIVE = re.compile(r"(?:\.\.?/)*[\w.][\w./-]*(?:/|\w\.[A-Za-z]\w{0,7})", re.ASCII)
_YET_TO_BE_MADE = re.compile(
    r"\b(?:create|generates?|writes?|emits?|outputs?|produces?|copy|save|put|new)\b[^,:(]*$", re.IGNORECASE
)
_ILLUSTRATION = re.compile(
    r"\b(?:for (?:instance|example)|go(?:es)? in)\b",
    re.IGNORECASE,
)


def absent_path_faults(given: CheckInput, named: list[tuple[Claim, Mention]]) -> Iterator[Fault]:
    """Raises GitFailedError."""
    # An assistant's repository is a backup of part of its workspace, and not a project that is whole.
    if any(file.role == "diary" for file in given.workspace.sources):
        return
    named = [(claim, mention) for claim, mention in named if _is_presented(claim, mention)]
    folders = _code_folders(given.tracked.names) if named else set()
    absent = [(c, m, path) for c, m in named if (path := _absent(given, folders, c, m))]
    ignored = given.tracked.ignored({path for *_, path in absent})
    # What the code names, it may well write.
    written = names_in_code(given.tracked, {_telling_end(path) for *_, path in absent if path not in ignored})
    for claim, mention, path in absent:
        if path not in ignored and _telling_end(path) not in written:
            past = ", and git never held it" if given.history.is_whole else ""
            yield Fault(claim.entry, mention.start, mention.text, "medium", f"{path} does not exist{past}.")


def _is_presented(claim: Claim, mention: Mention) -> bool:
    """In a map of the project. Elsewhere it may be a command's sample input, a plan or another project's."""
    path = mention.path
    if not _RELATIVE.fullmatch(path) or "/" not in path.rstrip("/") or is_placeholder(path):
        return False
    before, after = sentence_around(claim.entry, mention.start)
    if _YET_TO_BE_MADE.search(before) or (mention.form == "code" and _ILLUSTRATION.search(before + after)):
        return False
    if mention.form == "code" and is_of_another_project(claim.entry, mention.start):
        return False
    is_instruction = claim.role == "instructions" and claim.entry.form != "code"
    is_mapped = mention.form in ("tree", "link") or is_subject(claim.entry, mention.start)
    return (is_mapped or (is_instruction and mention.form == "code")) and not is_history(claim)


def _code_folders(names: frozenset[str]) -> set[str]:
    """A folder of notes fills up as the agent works, so what it lacks proves nothing."""
    folders: set[str] = set()
    for folder in {name.rpartition("/")[0] for name in names if not is_prose(name)}:
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders


def _absent(given: CheckInput, folders: set[str], claim: Claim, mention: Mention) -> str:
    """Where it would be, from the root."""
    written, entry = mention.path, claim.entry
    paths = [posixpath.normpath(posixpath.join(base, written)) for base in (folder_of(entry), "")]
    path = next((path for path in paths if posixpath.dirname(path) in folders), "")
    if not path or any(os.path.lexists(given.workspace.root / at) for at in paths):
        return ""
    if any(map(given.history.paths_ending_in, paths)) or is_unasserted(entry, mention.start, mention.text):
        return ""
    return path + "/" * written.endswith("/")


def _telling_end(path: str) -> str:
    """A file's name, or a folder's with that of its parent."""
    return "/".join(path.rstrip("/").split("/")[-2 if path.endswith("/") else -1 :]).lstrip(".")
