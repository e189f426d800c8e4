"""What judges have proposed for whole blocks, as the journal has it."""

from typing import NamedTuple

from curator.workspace.entry import Entry
from curator.workspace.journal.decisions import field
from curator.workspace.journal.lines import Record
from curator.workspace.journal.store import Journal

WAYS = ("archive", "condense", "merge", "move", "topic")


class Member(NamedTuple):
    """An entry of a block. Its id will not do: when one of two equal lines goes, the other takes that."""

    headings: tuple[str, ...]
    parents: tuple[str, ...]
    body: str

    @classmethod
    def of(cls, entry: Entry) -> "Member":
        # The file's title often holds the date of its last edit.
        return cls(entry.headings[1:] or entry.headings, entry.parents, entry.body)

    @property
    def key(self) -> tuple[tuple[str, ...], str]:
        """Without the parents, which may be corrected meanwhile."""
        return self.headings, self.body


class Reorganisation(NamedTuple):
    """A proposal that passed the checks. All text is masked."""

    model: str
    day: str
    file: str
    packet: str
    entry: str
    """The id of its first entry."""
    way: str
    fault: str
    """Empty for mere tidying."""
    sure: bool
    reason: str
    text: str
    """What takes the block's place."""
    old: list[Member]
    to: list[str]
    """For a move, the headings of the section that gets the entries."""


def read_reorganisations(journal: Journal) -> list[Reorganisation]:
    """Oldest first. A judge takes one back only by reading its file afresh, not by a look at a part."""
    kept: list[Reorganisation] = []
    pending: list[Reorganisation] = []
    for record in journal.own_records("reorganisation", "answered"):
        if record["type"] == "reorganisation":
            pending.append(_reorganisation(record))
            continue
        model, packet = field(record, "model", ""), field(record, "packet", "")
        read = field(record, "entries", {}) if record.get("afresh") is True else {}
        kept = [each for each in kept if each.model != model or each.entry not in read]
        kept += [each for each in pending if each.packet == packet and each.way in WAYS and each.old]
        pending = []
    return kept


def _reorganisation(record: Record) -> Reorganisation:
    fields: Record = {key: field(record, key, "") for key in Reorganisation._fields}
    try:
        old = [Member(_texts(above), _texts(parents), str(body)) for above, parents, body in record["old"]]
    except (KeyError, TypeError, ValueError):
        old = []
    fields.update(sure=record.get("sure") is True, old=old, to=list(_texts(field(record, "to", []))))
    return Reorganisation(**fields)


def _texts(values: list[object]) -> tuple[str, ...]:
    return tuple(map(str, values))
