"""Each entry's lineage through git."""

from curator.workspace.history.history import History
from curator.workspace.history.lineage import Lineage, Removal, Revision

__all__ = ["History", "Lineage", "Removal", "Revision"]
