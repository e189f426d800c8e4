"""What judges have found the memory to lack, as the journal has it."""

from collections.abc import Iterable
from typing import NamedTuple

from curator.workspace.journal.decisions import field
from curator.workspace.journal.store import Journal

GAPS = ("missing", "thin")
MOST_GAPS = 5


class Gap(NamedTuple):
    """Unlike an opinion, it outlasts a later answer that is silent about it. All text is masked."""

    model: str
    day: str
    check: str
    file: str
    """The memory file."""
    entry: str
    """The id of the thin entry, or of one that the missing fact belongs beside."""
    headings: list[str]
    """Those of that entry, outermost first."""
    source: str
    mark: str
    """Of the note that holds the quote."""
    quote: str
    text: str
    """The new entry, without its list marker."""
    reason: str


def keep_gaps(journal: Journal, gaps: Iterable[Gap]) -> None:
    for gap in gaps:
        with journal.locked():
            journal.append("gap", **gap._asdict())


def read_gaps(journal: Journal) -> list[Gap]:
    """Oldest first."""
    return [
        Gap._make(
            list(map(str, field(record, key, []))) if key == "headings" else field(record, key, "")
            for key in Gap._fields
        )
        for record in journal.own_records("gap")
    ]
