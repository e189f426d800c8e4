"""What history says about one entry, and about one path."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

Change = Literal["added", "reworded", "changed", "merged"]
Basis = Literal["git", "uncommitted", "file-time"]


@dataclass(frozen=True, slots=True)
class Revision:
    day: date
    commit: str
    """Short hash; empty when git does not hold this text."""
    text: str
    """The entry's masked body at that point."""
    change: Change
    """`reworded` keeps the meaning; `changed` alters a value, a name or the polarity."""


@dataclass(frozen=True, slots=True)
class Lineage:
    revisions: tuple[Revision, ...]
    """Oldest first, and never empty. Moving, reflowing and reformatting make no revision."""
    written: date
    """When the claim took its present meaning."""
    basis: Basis = "git"
    weak: bool = False
    """The claim may be much older than `written`: no git, a shallow clone's edge, or a bulk import."""
    passed_over: int = 0
    """Later commits that changed or added to its section and left it alone."""

    @property
    def first_seen(self) -> date:
        return self.revisions[0].day

    @property
    def changes(self) -> int:
        return sum(revision.change == "changed" for revision in self.revisions)


@dataclass(frozen=True, slots=True)
class Removal:
    """A path that git once held and that is now gone from the disk."""

    path: str
    day: date
    commit: str
    moved_to: str | None
    """Where it is now, following every later rename; None when it was deleted."""
