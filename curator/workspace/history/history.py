"""A workspace's past: from git where it has the file, and from the file's own time where it has not."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Self

from curator import __version__
from curator.text.cues import language_files
from curator.text.dates import find_dates
from curator.text.decoding import UnreadableError, decode, read_bytes
from curator.workspace.document import Syntax
from curator.workspace.entry import Document
from curator.workspace.git import find_top
from curator.workspace.history.dropped_names import Replaced, last_holders
from curator.workspace.history.lineage import Basis, Lineage, Removal
from curator.workspace.history.log import Event, Log, load_log
from curator.workspace.history.path_history import PathHistory
from curator.workspace.history.repository import MAX_COMMITS, GitError, Repository, blob_ids
from curator.workspace.history.snapshots import Snapshots
from curator.workspace.history.store import Store, digest
from curator.workspace.history.tracing import Trace, trace
from curator.workspace.history.versions import Item, Version, VersionReader
from curator.workspace.tracked import TrackedFiles

_ENCRYPTED = b"\0GITCRYPT"
_SHALLOW_COST = (
    " Most files and names that were removed or renamed before then are missed; "
    "run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
)


class History:
    """Use it as a context manager: it holds git processes. It writes only in the cache folder."""

    def __init__(self, root: Path, top: Path, cache_dir: Path, today: date) -> None:
        self._root, self._top, self._today = root, top, today
        self._store = Store(cache_dir, top)
        self._repository: Repository | None = None
        self._log = Log()
        self._why_no_git = "there is no git repository"
        self._outside_git: set[Path] = set()
        self.departed: list[str] = []
        """Entries that lately left the files whose lineages were asked for."""

    @classmethod
    def load(cls, root: Path, cache_dir: Path, today: date) -> Self:
        root = _resolved(root)
        top = find_top(root)
        history = cls(root, top or root, cache_dir, today)
        if top:
            try:
                history._repository = Repository(top)
                history._log = load_log(history._repository, history._store)
            except GitError as error:
                history._why_no_git = str(error)
        return history

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._repository:
            self._repository.close()

    def lineages(
        self,
        path: Path,
        document: Document,
        syntax: Syntax,
        known: Collection[str] = (),
        snapshots: Snapshots | None = None,
    ) -> list[Lineage]:
        """One for each of the document's entries, then each of its headings.

        `known` are the credential values that the document was masked with.
        """
        items = [Item.of(entry) for entry in document.entries + document.headings]
        writes, is_committed = self._writes(path)
        past = self._committed_trace(path, writes, syntax, known) if writes else Trace()
        day = self._log.day(writes[-1]) if writes else date.min
        is_in_git = bool(past.threads)
        if snapshots and not is_committed:
            past = self._with_snapshots(path, past, snapshots.after(day), VersionReader(syntax, known), known)
        if not is_in_git:
            self._outside_git.update([path] if items else [])
            stated = _stated_day(document)
            now = Version(
                min(stated, self._today) if stated else self._file_day(path), "", items, not past.threads
            )
        elif is_committed:
            now = Version(day, self._log.short_hash(writes[-1]), items)
        else:
            now = Version(self._file_day(path, day), "", items)
        traced = trace([now], past)
        self.departed += [thread.item.body for group in traced.gone for thread in group]
        outside: Basis = "uncommitted" if is_in_git else "file-time"
        return [
            thread.lineage("git" if thread.revisions[-1].commit else outside) for thread in traced.threads
        ]

    def committed_contents(self, path: Path) -> Iterator[tuple[date, bytes | None]]:
        """Newest first; None for one that cannot be read."""
        for event in reversed(self._writes(path)[0]):
            yield self._log.day(event), self._repository.blob(event.blob) if self._repository else None

    def file_days(self, path: Path) -> tuple[date, date]:
        """The first and the last day on which the file was written."""
        writes, is_committed = self._writes(path)
        if not writes:
            return (self._file_day(path),) * 2
        days = [self._log.day(event) for event in writes]
        return min(days), max(days) if is_committed else self._file_day(path, max(days))

    @cached_property
    def active_days(self) -> frozenset[date]:
        """Days with a commit that touches the workspace."""
        prefix = self._prefix
        inside = (events for path, events in self._log.paths.items() if path.startswith(prefix))
        commits = {event[0] for events in inside for event in events}
        return frozenset(date.fromisoformat(self._log.commits[at][1]) for at in commits)

    def removal_of(self, relative_path: str) -> Removal | None:
        """For a file or folder that git once held and that is gone from the disk; otherwise None."""
        return self._path_history.removal_of(relative_path)

    def paths_ending_in(self, tail: str) -> list[str]:
        """Every file and folder that git has ever held in the workspace whose last parts are these."""
        return self._path_history.ending_in(tail)

    def last_holders(self, names: Collection[str], tracked: TrackedFiles) -> dict[str, list[Replaced]]:
        """For names that the code lacks, the last versions of files to hold each. Raises GitFailedError."""
        if not names or not self._log.commits:
            return {name: [] for name in names}
        return last_holders(names, self._log, self._prefix, self._store, tracked)

    def text_of(self, blob: str) -> str:
        """Not masked yet. Empty when it cannot be read."""
        data = self._repository.blob(blob) if self._repository and blob else None
        return decode(data).text if data else ""

    def subject_of(self, commit: str) -> str:
        """The first line of its message, not masked yet."""
        return self.text_of(commit).partition("\n\n")[2].partition("\n")[0]

    @property
    def is_whole(self) -> bool:
        """Whether git's history is known from its first commit."""
        return bool(self._log.commits) and not self._log.is_cut

    @property
    def _prefix(self) -> str:
        return "".join(f"{part}/" for part in self._root.relative_to(self._top).parts)

    @property
    def weakness(self) -> str:
        """A sentence for the report, or nothing. It covers the files whose lineages were asked for."""
        if not self._log.commits:
            return f"Dates are weak: {self._why_no_git}, so they come from file times and snapshots."
        reasons = []
        if self._log.is_cut:
            cause = (
                "this is a shallow clone"
                if self._log.shallow_edge
                else f"the limit is {MAX_COMMITS:,} commits"
            )
            reasons.append(f"{cause}, so history starts on {self._log.commits[0][1]}")
        if count := len(self._outside_git):
            files = "1 file, which is" if count == 1 else f"{count} files, which are"
            reasons.append(f"git does not hold {files} dated by file time and snapshots")
        cost = _SHALLOW_COST if self._log.shallow_edge else ""
        return f"Some dates are weak: {'; '.join(reasons)}.{cost}" if reasons else ""

    @cached_property
    def _path_history(self) -> PathHistory:
        return PathHistory(self._log, self._top, self._root, self._today)

    @cached_property
    def _paths_by_blob(self) -> dict[str, str]:
        return {events[-1][1]: path for path, events in self._log.paths.items()}

    def _writes(self, path: Path) -> tuple[list[Event], bool]:
        """The file's committed contents, and whether the last is what the disk holds.

        Contents are compared, since a checkout resets file times and `git status` may run filters.
        """
        path = _resolved(path)
        if not self._log.commits or not path.is_relative_to(self._top):
            return [], False
        name = path.relative_to(self._top).as_posix()
        try:
            blobs = blob_ids(read_bytes(path), self._log.head)
        except UnreadableError:
            return self._log.writes(name), True
        if name not in self._log.paths:
            # It may have been renamed since the last commit.
            twins = (self._paths_by_blob[blob] for blob in blobs if blob in self._paths_by_blob)
            left = (
                t for t in twins if not os.path.lexists(self._top / t) or _resolved(self._top / t) == path
            )
            name = next(left, name)
        writes = self._log.writes(name)
        is_committed = bool(writes) and writes[-1].blob in blobs
        # A file that git stopped tracking has changed on days that nobody recorded.
        return (
            (writes, is_committed) if is_committed or not writes or self._log.last(name).blob else ([], False)
        )

    def _committed_trace(
        self, path: Path, writes: list[Event], syntax: Syntax, known: Collection[str]
    ) -> Trace:
        def fingerprint(count: int) -> str:
            commits = [(self._log.short_hash(event), event.blob) for event in writes[:count]]
            return digest(self._rules, syntax, sorted(known), self._log.shallow_edge, commits)

        key = f"trace {path}"
        count, mark, saved = self._store.get(key) or (0, "", None)
        start = Trace.from_json(saved) if mark == fingerprint(count) else None
        if start and count == len(writes):
            return start
        versions = self._versions(writes, count if start else 0, VersionReader(syntax, known))
        traced = trace(versions, start)
        self._store.put(key, (len(writes), fingerprint(len(writes)), traced.to_json()))
        return traced

    def _with_snapshots(
        self, path: Path, past: Trace, snapshots: Snapshots, reader: VersionReader, known: Collection[str]
    ) -> Trace:
        key, mark = (
            f"snapshots {path}",
            digest(self._rules, sorted(known), self._log.head, repr(snapshots.taken)),
        )
        saved_mark, saved = self._store.get(key) or ("", None)
        if saved_mark == mark:
            return Trace.from_json(saved)
        traced = trace(snapshots.versions(reader, is_first=not past.threads), past)
        self._store.put(key, (mark, traced.to_json()))
        return traced

    def _versions(self, writes: list[Event], skip: int, reader: VersionReader) -> Iterator[Version]:
        after_gap = False
        for event in writes[skip:]:
            data = self._repository.blob(event.blob) if self._repository else None
            if data is None or data.startswith(_ENCRYPTED):
                after_gap = True
                continue
            weak = after_gap or (event is writes[0] and event.commit in self._log.imports)
            items = reader.items(decode(data).text)
            yield Version(self._log.day(event), self._log.short_hash(event), items, weak)
            after_gap = False

    @cached_property
    def _rules(self) -> str:
        """Changes when the same versions might be traced differently."""
        return digest(__version__, [(file.name, file.stat().st_size) for file in language_files()])

    def _file_day(self, path: Path, not_before: date = date.min) -> date:
        day = self._today
        with suppress(OSError, OverflowError, ValueError):
            day = min(day, date.fromtimestamp(path.stat().st_mtime))
        return max(day, not_before)


def _resolved(path: Path) -> Path:
    # Unlike Path.resolve, this never raises on a loop of links.
    return Path(os.path.realpath(path))


def _stated_day(document: Document) -> date | None:
    metadata = document.front_matter.get("metadata")
    nested = metadata.get("modified") if isinstance(metadata, dict) else None
    found = find_dates(str(document.front_matter.get("modified") or nested or ""))
    return found[0].day if found else None
