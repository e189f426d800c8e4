"""A file's snapshots as versions."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from curator.text.decoding import decode
from curator.workspace.history.versions import Version, VersionReader
from curator.workspace.journal import Journal, JournalError
from curator.workspace.journal.snapshots import Snapshot, snapshots_of


class Snapshots(NamedTuple):
    journal: Journal
    taken: list[Snapshot]

    @classmethod
    def of(cls, journal: Journal, name: str) -> "Snapshots | None":
        """Entries are dated by the day, so each day's last snapshot is enough."""
        try:
            by_day = {snapshot.day: snapshot for snapshot in snapshots_of(journal, name)}
        except JournalError:
            # The scan goes on without the journal, and reports it once.
            return None
        return cls(journal, sorted(by_day.values())) if by_day else None

    def after(self, day: date) -> "Snapshots":
        return self._replace(taken=[snapshot for snapshot in self.taken if snapshot.day > day])

    def versions(self, reader: VersionReader, *, is_first: bool) -> Iterator[Version]:
        for snapshot in self.taken:
            if (data := self.journal.get(snapshot.blob)) is not None:
                yield Version(snapshot.day, "", reader.items(decode(data).text), weak=is_first)
                is_first = False
