"""An entry as a claim, and the outcome of checking it against the record."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from curator.evidence.passage import Citation
from curator.history.lineage import Lineage
from curator.workspace.entry import Entry

Kind = Literal["rule", "preference", "fact", "state", "plan", "event"]
Confidence = Literal["high", "medium", "low"]
VerdictName = Literal["supported", "enriched", "contradicted", "unsupported", "unchecked"]


@dataclass(slots=True, eq=False)
class Claim:
    entry: Entry
    role: str
    """Its file's role, such as `memory` or `instructions`."""
    lineage: Lineage
    kind: Kind
    written: date
    """From the lineage, or from the date that the entry is stamped with where that is earlier."""
    dated: date | None
    """The day that the entry, its parent or its heading says it is about."""
    cues: frozenset[str]
    """The kinds of cue word in its body."""
    drifting: str = ""
    """Its first value that is no date."""


@dataclass(frozen=True, slots=True)
class Contradiction:
    how: Literal["changed", "garbled", "closed", "removed", "reversed"]
    confidence: Confidence
    message: str
    citation: Citation
    replacements: tuple[tuple[str, str], ...] = ()
    """Old and new wording of each value that changed."""
    is_partial: bool = False
    """The rest of the entry still holds."""


@dataclass(frozen=True, slots=True)
class Verdict:
    name: VerdictName
    evidence: tuple[Citation, ...] = ()
    """Most telling first."""
    confirmed: date | None = None
    """The latest day on which a source bore the claim out."""
    mentioned: date | None = None
    """The latest day on which a source spoke of its subject."""
    contradiction: Contradiction | None = None
    """May be set at low confidence under any verdict."""
    detail: str = ""
    """What the source adds, when the verdict is `enriched`."""
    first_said: date | None = None
    """The day of the first turn of a conversation that says the same."""
