"""What must last: decisions, edits and snapshots. Standard library only: hooks import this."""

from curator.journal.store import Journal, JournalError, Record

__all__ = ["Journal", "JournalError", "Record"]
