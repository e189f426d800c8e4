"""What must last: decisions, edits and snapshots. Standard library only: hooks import this."""

from curator.workspace.journal.lines import Record
from curator.workspace.journal.store import Journal, JournalError

__all__ = ["Journal", "JournalError", "Record"]
