"""Looks for many names at once in a project's code, now and in the past."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby

from curator.workspace.git import GitFailedError, GitTooSlowError
from curator.workspace.tracked import TrackedFiles

_PROSE_ENDINGS = (".md", ".mdx", ".mdc", ".markdown", ".rst", ".adoc", ".jsonl", ".log", ".patch", ".diff")
_PROSE_NAMES = ("CHANGELOG*", "CHANGES*", "HISTORY", "NEWS", "llms*.txt", ".*rules")
_PROSE_FOLDERS = (".curator",)
_NOT_CODE = (
    *(f":(exclude,icase)*{ending}" for ending in _PROSE_ENDINGS),
    *(f":(exclude,glob)**/{name}" for name in _PROSE_NAMES),
    *(f":(exclude){folder}" for folder in _PROSE_FOLDERS),
)
# Each option also overrides a setting that would run a command or change the output.
_GREP = ("grep", "-I", "-o", "--no-textconv", "--no-color", "--no-line-number", "--no-column", "-f", "-")
# PCRE limits the size of a pattern.
_NAMES_AT_ONCE = 1200
_PREFIX_DEPTH = 3
_LARGEST_SOURCE = 1024 * 1024


def is_prose(path: str) -> bool:
    """Notes, docs and changelogs go on naming what the code has lost."""
    name = path.rpartition("/")[2]
    return name.lower().endswith(_PROSE_ENDINGS) or name.startswith(("CHANGELOG", "CHANGES", "llms"))


def names_in_code(tracked: TrackedFiles, names: Collection[str]) -> set[str]:
    """Those that stand as whole words in a tracked file that is not prose. Raises GitFailedError."""
    found = set(_search(tracked, names, "-h", "--no-recurse-submodules", "--", ".", *_NOT_CODE))
    # A match hides the shorter names within it.
    return found.union(*(re.findall(r"\w+", name) for name in found)) & set(names)


def names_in_blobs(tracked: TrackedFiles, names: Collection[str], blobs: list[str]) -> dict[str, set[str]]:
    """The names that each of these blobs holds. Raises GitFailedError."""
    # A submodule's entry is no blob, and a copy of a repository may lack some.
    rows = map(str.split, tracked.git("cat-file", "--batch-check", given="\n".join(blobs)).splitlines())
    blobs = [row[0] for row in rows if row[1] == "blob" and int(row[2]) <= _LARGEST_SOURCE]
    held: dict[str, set[str]] = {}
    for row in _search(tracked, names, "-H", *blobs, "--") if blobs else ():
        blob, _, name = row.partition(":")
        held.setdefault(blob, set()).add(name)
    return held


def _search(tracked: TrackedFiles, names: Collection[str], *where: str) -> Iterator[str]:
    ordered = sorted(names)
    for at in range(0, len(ordered), _NAMES_AT_ONCE):
        some = ordered[at : at + _NAMES_AT_ONCE]
        try:
            # Git tries a list of patterns one by one, and one pattern in a single pass.
            output = tracked.git(*_GREP, "-P", *where, given=rf"\b{_either(some)}\b")
        except GitTooSlowError:
            raise
        except GitFailedError:
            # Git can be built without PCRE.
            output = tracked.git(*_GREP, "-F", "-w", *where, given="\n".join(some))
        yield from output.splitlines()


def _either(ordered: list[str], depth: int = _PREFIX_DEPTH) -> str:
    """A pattern that shares the names' first letters, so that its cost hardly grows with their number."""
    if not depth or len(ordered) == 1 or not ordered[0]:
        return f"(?:{'|'.join(map(re.escape, reversed(ordered)))})"
    groups = groupby(ordered, key=lambda name: name[0])
    branches = (
        re.escape(first) + _either([name[1:] for name in group], depth - 1) for first, group in groups
    )
    return f"(?:{'|'.join(branches)})"
