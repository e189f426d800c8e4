"""What each view of a file left out, by which it is known again if an agent writes it over the file."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from curator.workspace.journal.decisions import field
from curator.workspace.journal.snapshots import snapshots_of
from curator.workspace.journal.store import Journal

_RECORD = "view"
_MOST_RECALLED = 5


class ServedView(NamedTuple):
    day: date
    data: bytes
    """The file that it was made from."""
    left_out: list[int]
    """The first line of each entry that it lacked."""
    following: bytes | None
    """The file's next snapshot, if it has one yet."""


def note_view(journal: Journal, name: str, left_out: list[int]) -> None:
    """For a view of the file as its last snapshot has it."""
    snapshot, last = (journal.latest(kind, "file", name) or {} for kind in ("snapshot", _RECORD))
    if snapshot and (last.get("blob"), last.get("left_out")) != (snapshot.get("blob"), left_out):
        journal.append(_RECORD, file=name, blob=snapshot.get("blob"), left_out=left_out)


def served_views(journal: Journal, name: str) -> Iterator[ServedView]:
    """The last few, newest first."""
    records = [record for record in journal.records(_RECORD) if record.get("file") == name]
    snapshots = snapshots_of(journal, name) if records else []
    places = {snapshot.blob: at for at, snapshot in enumerate(snapshots)}
    for record in reversed(records[-_MOST_RECALLED:]):
        at = places.get(field(record, "blob", ""))
        if at is not None and (data := journal.get(snapshots[at].blob)):
            following = journal.get(snapshots[at + 1].blob) if at + 1 < len(snapshots) else None
            yield ServedView(snapshots[at].day, data, field(record, "left_out", []), following)
