"""Copies of the memory files, which are their only history where nobody commits them."""

import json
from collections.abc import Collection
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from curator import system
from curator.text.decoding import UnreadableError, read_bytes
from curator.workspace import Workspace, WorkspaceFile
from curator.workspace.journal.store import Bookmark, Journal

_AGENTS_OWN_ROLES = ("memory", "user", "topic")


class Snapshot(NamedTuple):
    day: date
    """When the file was saved with this content."""
    blob: str


def take_snapshots(workspace: Workspace, journal: Journal | None = None, also: Collection[str] = ()) -> int:
    """Keep each memory file that differs from its last snapshot, and return how many did."""
    journal = journal or Journal(workspace)
    files = [file for file in workspace.at_hand if file.role in _AGENTS_OWN_ROLES or file.name in also]
    stamps = {file.name: system.file_stamp(file.path) for file in files}
    # The last look is remembered, so that a start hook need not read years of records to learn nothing.
    last_look = workspace.usual_cache_dir / "snapshots-1.json"
    with suppress(OSError, OverflowError, TypeError, ValueError, RecursionError):
        seen, bookmark = json.loads(last_look.read_bytes())
        if seen == stamps and not journal.may_have_gained(Bookmark(*bookmark), "snapshot"):
            return 0
    taken = snapshot_files(files, journal)
    system.save_in_cache(last_look, json.dumps([stamps, journal.bookmark()]).encode())
    return taken


def snapshot_files(files: list[WorkspaceFile], journal: Journal) -> int:
    taken = 0
    for file in files:
        last = journal.latest("snapshot", "file", file.name) or {}
        try:
            status = file.path.stat()
            stamp = f"{status.st_size} {status.st_mtime_ns}"
            if stamp == last.get("stamp"):
                continue
            data, day = read_bytes(file.path), min(date.today(), date.fromtimestamp(status.st_mtime))
        except (OSError, OverflowError, ValueError, UnreadableError):
            continue
        if data != journal.get(last.get("blob")):
            journal.append("snapshot", file=file.name, blob=journal.put(data), day=str(day), stamp=stamp)
            taken += 1
    return taken


def snapshots_of(journal: Journal, name: str) -> list[Snapshot]:
    """Oldest first."""
    found = []
    for record in journal.own_records("snapshot"):
        if record.get("file") == name:
            try:
                found.append(Snapshot(date.fromisoformat(record["day"]), str(record["blob"])))
            except (KeyError, TypeError, ValueError):
                continue
    return found
