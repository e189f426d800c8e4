"""What comes of applying, deciding and undoing. All text is masked, and none of it is escaped."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

Source = Literal["person", "agent", "implicit", "simulated", "bootstrap"]
Status = Literal["applied", "overlaid", "rejected", "snoozed", "pinned", "unpinned", "undone", "refused"]


class Diff(NamedTuple):
    file: str
    text: str
    """A unified diff with its `---` and `+++` lines."""


@dataclass(frozen=True, slots=True)
class Outcome:
    id: str
    """The finding, entry or operation that was asked for."""
    status: Status
    file: str
    line: int
    """As the scan saw it."""
    message: str
    """What was done, or for `refused`, why not."""
    operation: str = ""
    """Its id in the journal, which `undo` takes. Empty when refused, and in a dry run."""
    diffs: tuple[Diff, ...] = ()


@dataclass(frozen=True, slots=True)
class Result:
    outcomes: tuple[Outcome, ...]
    notes: tuple[str, ...] = ()
    """Sentences that the owner should see, such as to rotate a credential."""
    commits: tuple[str, ...] = ()
    dry_run: bool = False

    @property
    def ok(self) -> bool:
        return all(outcome.status != "refused" for outcome in self.outcomes)


@dataclass(frozen=True, slots=True)
class Operation:
    """One line of the log."""

    id: str
    batch: str
    """Shared by the operations of one command."""
    time: datetime
    kind: str
    """`edit`, `overlay`, `reject`, `snooze`, `pin`, `unpin` or `undo`."""
    source: str
    file: str
    line: int
    summary: str
    old: str
    """The entry's text when the decision was made."""
    new: str
    """The text that an edit or overlay gave it; empty when it left the file."""
    state: Literal["active", "undone", "retired"]
    """An overlay is `retired` once its file agrees."""


class Options(NamedTuple):
    dry_run: bool
    commit: bool
    write_anyway: bool
    source: Source
