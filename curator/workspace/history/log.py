"""What each commit did to each path."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from posixpath import basename, dirname, relpath
from typing import NamedTuple

from curator.text.dates import find_dates
from curator.workspace.history.repository import Commit, FileChange, GitError, Repository, blob_ids
from curator.workspace.history.store import Store

_SHORT_HASH = 10
_OLDER_DIARIES_OF_AN_IMPORT = 3


class Event(NamedTuple):
    commit: int
    """Its place in `Log.commits`."""
    blob: str
    """Empty when the path was deleted or moved away."""
    other: str
    """For a rename, the path at its other end."""


@dataclass(slots=True)
class Log:
    """Plain values, which the cache holds as JSON. Paths are relative to the repository's top."""

    head: str = ""
    shallow_edge: str = ""
    is_cut: bool = False
    """There are older commits than these."""
    commits: list[tuple[str, str]] = field(default_factory=list)
    """Short hash and day, oldest first."""
    imports: list[int] = field(default_factory=list)
    """Commits that brought in files which had been written earlier."""
    paths: dict[str, list[tuple[int, str, str]]] = field(default_factory=dict)

    def day(self, event: Event) -> date:
        return date.fromisoformat(self.commits[event.commit][1])

    def short_hash(self, event: Event) -> str:
        return self.commits[event.commit][0]

    def events(self, path: str) -> Iterator[Event]:
        return map(Event._make, self.paths.get(path, ()))

    def last(self, path: str) -> Event:
        return Event(*self.paths[path][-1])

    def writes(self, path: str) -> list[Event]:
        """Every content that the file has had, under this name or an earlier one, oldest first."""
        found: list[Event] = []
        before = len(self.commits)
        while path:
            events, path = [event for event in self.events(path) if event.blob], ""
            for event in reversed(events):
                if event.commit >= before:
                    continue
                if found and found[-1].blob == event.blob:
                    found.pop()
                found.append(event)
                if event.other:
                    path, before = event.other, event.commit
                    break
        return found[::-1]

    def extend(self, commits: list[Commit]) -> None:
        names = Counter(basename(path) for path, events in self.paths.items() if events[-1][1])
        for commit in commits:
            at = len(self.commits)
            self.head = commit.sha
            self.commits.append((commit.sha[:_SHORT_HASH], commit.day.isoformat()))
            changes = self._pair_renames(commit, names)
            origins = _origins(changes, commit.sha)
            if (at == 0 and self.is_cut) or _is_import(changes, commit.day):
                self.imports.append(at)
            for change in changes:
                origin = origins.get(change.path, change.source)
                self.paths.setdefault(change.path, []).append((at, change.blob, origin))
                names[basename(change.path)] += change.is_new - (not change.blob)
                if change.source:
                    self.paths.setdefault(change.source, []).append((at, "", change.path))
                    names[basename(change.source)] -= 1

    def _pair_renames(self, commit: Commit, names: Counter[str]) -> list[FileChange]:
        """Drop git's pairing of unrelated empty files, and add files that moved under their own name."""
        empty = blob_ids(b"", commit.sha)
        changes = []
        for change in commit.changes:
            if change.source and change.blob in empty and basename(change.source) != basename(change.path):
                changes += [FileChange(change.source, ""), change._replace(source="")]
            else:
                changes.append(change)
        # A name that many folders share, such as README.md, says nothing about which file this is.
        deleted = {basename(c.path): c.path for c in changes if not c.blob and names[basename(c.path)] == 1}
        added = Counter(basename(c.path) for c in changes if c.is_new and not c.source)
        moved = {name: path for name, path in deleted.items() if added[name] == 1}
        return [
            c._replace(source=moved.get(basename(c.path), "")) if c.is_new and not c.source else c
            for c in changes
            if c.blob or basename(c.path) not in moved
        ]


def load_log(repository: Repository, store: Store) -> Log:
    """From the cache, reading only the commits that are new since then."""
    head, edge = repository.head(), repository.shallow_edge()
    log = Log(**store.get("log") or {})
    is_valid = bool(log.head) and log.shallow_edge == edge
    if is_valid and log.head == head:
        return log
    commits = _commits_since(repository, log.head, head) if is_valid else []
    if not commits:
        commits = repository.commits(head)
        log = Log(shallow_edge=edge, is_cut=any(c.parent or c.sha in edge for c in commits[:1]))
    log.extend(commits)
    store.put("log", {name: getattr(log, name) for name in Log.__slots__})
    return log


def _commits_since(repository: Repository, known: str, head: str) -> list[Commit]:
    """Nothing when the history was rewritten."""
    try:
        commits = repository.commits(head, after=known)
    except GitError:
        return []
    return commits if commits and commits[0].parent == known else []


def _origins(changes: list[FileChange], sha: str) -> dict[str, str]:
    """By new file, the path that it left a link or a stub at. Git sees no rename while that path exists."""
    changed = [change for change in changes if change.old_blob and change.old_blob != change.blob]
    added = [change for change in changes if change.is_new and not change.source] if changed else []
    empty = blob_ids(b"", sha)
    held = {change.old_blob: change.path for change in changed if change.old_blob not in empty}
    origins = {new.path: held[new.blob] for new in added if new.blob in held}
    for link in (change for change in changed if change.is_link):
        for new in added:
            # A link's blob is the path that it leads to.
            target = os.fsencode(relpath(f"/{new.path}", f"/{dirname(link.path)}"))
            if link.blob in blob_ids(target, sha) | blob_ids(b"./" + target, sha):
                origins[new.path] = link.path
    return origins


def _is_import(changes: list[FileChange], day: date) -> bool:
    added = [basename(c.path) for c in changes if c.is_new and not c.source and c.path.endswith(".md")]
    if len(added) <= _OLDER_DIARIES_OF_AN_IMPORT:
        return False
    older = {found.day for name in added for found in find_dates(name) if found.day < day}
    return len(older) >= _OLDER_DIARIES_OF_AN_IMPORT
