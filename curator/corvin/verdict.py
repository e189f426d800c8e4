"""The outcome of checking a claim against the record."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from curator.retrieval.passage import Citation

Confidence = Literal["high", "medium", "low"]
VerdictName = Literal["supported", "enriched", "contradicted", "unsupported", "unchecked"]


@dataclass(frozen=True, slots=True)
class Contradiction:
    how: Literal["changed", "garbled", "closed", "removed"]
    confidence: Confidence
    message: str
    citation: Citation
    replacements: tuple[tuple[str, str], ...] = ()
    """Old and new wording of each value that changed."""
    is_proved: bool = False
    """The latest note changes exactly the entry's value, and gives the whole new one."""


@dataclass(frozen=True, slots=True)
class Verdict:
    name: VerdictName
    evidence: tuple[Citation, ...] = ()
    """Most telling first."""
    source: Citation | None = None
    """What the entry was written from. It shows that the entry was once true."""
    news: Citation | None = None
    """The later note that bears on it most, and does not just repeat it."""
    news_match: float = 0
    """The share of the entry's most telling terms that any later note has."""
    confirmed: date | None = None
    """The latest day on which a source bore the claim out."""
    mentioned: date | None = None
    """The latest day on which a source spoke of its subject."""
    contradiction: Contradiction | None = None
    """May be set at low confidence under any verdict."""
    detail: str = ""
    """What the source adds, if anything."""
    first_said: date | None = None
    """The day of the first turn of a conversation that says the same."""
    may_predate_record: bool = False

    def name_when(self, *, is_read: bool) -> VerdictName:
        """A source vouches for nothing while there is later news that no judge has read."""
        if self.contradiction and self.contradiction.confidence != "low":
            return "contradicted"
        if (self.news or self.contradiction) and not is_read:
            return "unchecked"
        if self.source:
            return "enriched" if self.detail else "supported"
        return "unchecked" if self.may_predate_record else "unsupported"
