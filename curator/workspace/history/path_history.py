"""What became of the paths that are gone from the disk."""

import os
from collections import Counter, defaultdict
from datetime import date
from functools import cached_property
from pathlib import Path, PurePosixPath
from posixpath import basename, dirname, relpath

from curator.workspace.history.lineage import Removal
from curator.workspace.history.log import Log


class PathHistory:
    """Paths that come in and go out are relative to the workspace's root."""

    def __init__(self, log: Log, top: Path, root: Path, today: date) -> None:
        self._log, self._top, self._today = log, top, today
        self._prefix = "".join(f"{part}/" for part in root.relative_to(top).parts)

    def removal_of(self, relative_path: str) -> Removal | None:
        name = PurePosixPath(relative_path).as_posix()
        path = self._prefix + name
        if (path not in self._log.paths and path not in self._folders) or self._exists(path):
            return None
        # A file that was deleted before and came back, as in an outbox, will come back again.
        if sum(not (event.blob or event.other) for event in self._log.events(path)) > 1:
            return None
        files = self._folders.get(path) or [path]
        last = max(map(self._log.last, files), key=lambda event: (bool(event.blob), event.commit))
        if last.blob:
            return Removal(name, self._today, "", None)
        target = self._new_folder(path, files) if path in self._folders else self._new_file(path)
        moved_to = relpath(f"/{target}", f"/{self._prefix}") if target else None
        return Removal(name, self._log.day(last), self._log.short_hash(last), moved_to)

    def ending_in(self, tail: str) -> list[str]:
        named = self._by_name.get(basename(tail), ())
        return [path for path in named if path == tail or path.endswith(f"/{tail}")]

    def _exists(self, path: str) -> bool:
        return os.path.lexists(self._top / path)

    def _new_file(self, path: str) -> str | None:
        event = self._log.last(path)
        while event.other and not event.blob:
            path, since = event.other, event.commit
            # The name may have been given to another file since, so take this file's own departure.
            departure = next((e for e in self._log.events(path) if e.commit > since and not e.blob), None)
            if departure is None or not departure.other:
                return path if self._exists(path) else None
            event = departure
        return None

    def _new_folder(self, folder: str, files: list[str]) -> str | None:
        """Where most of the files that it held at the end went, under the same names."""
        end = max(self._log.last(file).commit for file in files)
        last_held = [file for file in files if self._log.last(file).commit == end]
        homes: Counter[str] = Counter()
        for file in last_held:
            tail = file.removeprefix(folder)
            if (target := self._new_file(file)) and target.endswith(tail):
                homes[target.removesuffix(tail)] += 1
        # A folder that was split up over several commits has no one successor.
        earlier = (self._log.last(file) for file in files)
        left = sum(e.commit < end and bool(e.other) and not e.other.startswith(f"{folder}/") for e in earlier)
        return next((home for home, count in homes.items() if count * 2 > len(last_held) + left), None)

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        folders = defaultdict(list)
        for file in self._log.paths:
            folder = file
            while folder := dirname(folder):
                folders[folder].append(file)
        return dict(folders)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        named = defaultdict(list)
        for path in self._log.paths | self._folders:
            if path.startswith(self._prefix):
                named[basename(path)].append(path.removeprefix(self._prefix))
        return named
