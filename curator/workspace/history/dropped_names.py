"""The commit at which the code lost a name."""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from curator.workspace.code_search import is_prose, names_in_blobs
from curator.workspace.history.log import Log
from curator.workspace.history.store import Store
from curator.workspace.tracked import TrackedFiles

MAX_VERSIONS = 20_000
_VERSIONS_AT_ONCE = 500
_GENERATED = (".lock", "-lock.json", "-lock.yaml", ".sum", ".map", ".min.js", ".snap", ".golden", ".svg")
_NOT_TEXT = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".mp4", ".pdf", ".zip", ".gz", ".woff2", ".wasm")
_MOST_FILES = 8


class Replaced(NamedTuple):
    """A version of a file, and the commit that put an end to it."""

    commit: str
    day: str
    path: str
    blob: str
    successor: str
    """The blob that took its place; empty when the file was deleted."""


def last_holders(
    names: Collection[str], log: Log, prefix: str, store: Store, tracked: TrackedFiles
) -> dict[str, list[Replaced]]:
    """For names that the code lacks, the last versions to hold each. Raises GitFailedError.

    Searching old versions needs no diff, which makes it far quicker than `git log -S`.
    """
    key = f"dropped names {prefix}"
    saved: dict[str, list[list[str]]]
    head, edge, saved = store.get(key) or ("", "", {})
    known = next((at for at, (sha, _) in enumerate(log.commits) if head.startswith(sha)), None)
    if known is None or edge != log.shallow_edge:
        known, saved = -1, {}
    found = {name: [Replaced(*each) for each in saved[name]] for name in names if name in saved}
    new = set(names) - found.keys()
    if head == log.head and not new:
        return found
    found |= _search(set(found), _replaced(log, prefix, known), tracked) if found else {}
    found |= {name: [] for name in new} | _search(new, _replaced(log, prefix, -1) if new else [], tracked)
    store.put(key, (log.head, log.shallow_edge, found))
    return found


def _replaced(log: Log, prefix: str, after: int) -> list[Replaced]:
    """Newest first."""
    found = []
    for path, events in log.paths.items():
        if len(events) < 2 or not path.startswith(prefix) or is_prose(path):
            continue
        if path.endswith(_GENERATED + _NOT_TEXT):
            continue
        for (_, blob, _), (at, successor, other) in pairwise(events):
            if other and not successor:
                successor = next((event.blob for event in log.events(other) if event.commit == at), "")
            if blob and blob != successor and at > after:
                found.append((at, path.removeprefix(prefix), blob, successor))
    found.sort(reverse=True)
    return [Replaced(*log.commits[at], *rest) for at, *rest in found[:MAX_VERSIONS]]


def _search(names: set[str], versions: list[Replaced], tracked: TrackedFiles) -> dict[str, list[Replaced]]:
    found: dict[str, list[Replaced]] = {}
    for at in range(0, len(versions), _VERSIONS_AT_ONCE):
        some = versions[at : at + _VERSIONS_AT_ONCE]
        wanted = {name for name in names if name not in found or found[name][0].commit == some[0].commit}
        if not wanted:
            break
        held = names_in_blobs(tracked, wanted, list({version.blob for version in some}))
        for version in some:
            for name in held.get(version.blob, ()):
                holders = found.setdefault(name, [])
                if not holders or (holders[0].commit == version.commit and len(holders) < _MOST_FILES):
                    holders.append(version)
    return found
