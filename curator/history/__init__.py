"""Each entry's lineage through git."""

from curator.history.history import History
from curator.history.lineage import Lineage, PathFate, Revision

__all__ = ["History", "Lineage", "PathFate", "Revision"]
