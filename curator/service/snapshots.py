"""Keep the memory files' present contents, as history for the workspaces that have no other."""

from curator.workspace.journal.snapshots import take_snapshots

__all__ = ["take_snapshots"]
