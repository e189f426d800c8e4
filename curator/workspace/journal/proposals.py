"""Changes that an agent has suggested. They decide nothing: each waits for the owner as a finding."""

from typing import NamedTuple

from curator.workspace.journal.decisions import field
from curator.workspace.journal.store import Journal


class Proposal(NamedTuple):
    """All text is masked."""

    entry: str
    old: str
    new: str
    """Empty to archive the entry."""
    reason: str


def read_proposals(journal: Journal) -> dict[str, Proposal]:
    """The latest for each entry, by the entry's id."""
    proposals = (
        Proposal(*(field(record, key, "") for key in Proposal._fields))
        for record in journal.own_records("proposal")
        # A damaged record must not read as a wish to archive.
        if isinstance(record.get("new"), str)
    )
    return {proposal.entry: proposal for proposal in proposals}
