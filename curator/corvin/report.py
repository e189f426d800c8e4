"""The result of a scan."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from curator.corvin.finding import Finding
from curator.corvin.grouping import folded
from curator.corvin.scoring.score import Score
from curator.corvin.verdict import Verdict
from curator.errors import Problem
from curator.retrieval.index import TranscriptCounts
from curator.retrieval.passage import Citation
from curator.workspace import Workspace
from curator.workspace.claims import Claim
from curator.workspace.entry import Document, Entry
from curator.workspace.journal.opinions import Opinion
from curator.workspace.journal.overlays import Overlay

Why = Literal["rejected", "snoozed", "pinned", "overlaid", "settled", "baselined"]

_A_HANDFUL = 5
_WORTH_A_LOOK = 0.15


@dataclass(frozen=True, slots=True)
class Assessment:
    """One entry with all that we know of it."""

    claim: Claim
    verdict: Verdict
    staleness: Score
    decay: Score
    opinion: Opinion | None = None
    """What a judge last said of it, while that stands."""
    is_unread: bool = False
    """No judge has read it against its later notes."""
    has_news: bool = False
    """Notes that bear on it have come since a judge read it."""

    @property
    def is_cleared(self) -> bool:
        """A judge has read it and named no fault, and it is not due again."""
        return self.opinion is not None and self.opinion.verdict == "holds" and not self.is_unread

    @property
    def later_note(self) -> Citation | None:
        """The one that bears on it most."""
        return self.verdict.contradiction.citation if self.verdict.contradiction else self.verdict.news

    @property
    def verdict_label(self) -> str:
        """The verdict as people read it. A source shows only that the entry was true on its day."""
        name, source = self.verdict.name, self.verdict.source
        if name not in ("supported", "enriched"):
            return name
        return f"source found, {source.date}" if source and source.date else "source found"

    @property
    def verdict_reason(self) -> str:
        match self.verdict.name:
            case "supported":
                return "the record said the same"
            case "enriched":
                return "the record said the same, and more"
            case "contradicted":
                return "the record says otherwise"
            case "unsupported":
                return "no source was found"
        if (note := self.later_note) and not self.is_cleared:
            dated = f"a note of {note.date}" if note.date else "a later note"
            return f"{dated} bears on it, and no judge has {'cleared' if self.opinion else 'read'} it"
        if self.verdict.may_predate_record:
            return "it may be older than the record"
        return "it was not looked up in the record"


class Overlaid(NamedTuple):
    """Where an entry stands that only an overlay holds."""

    overlay: Overlay
    lines: range
    """Within the overlay's new text, from 0."""


TrialState = Literal["learned", "too-few-labels", "no-better"]


class Trial(NamedTuple):
    """How a learned order of the findings fared against the default one."""

    accepted: int
    rejected: int
    separate_accepted: int
    """Labels of one entry or one command count once."""
    separate_rejected: int
    learned: float | None = None
    """How often an accepted finding comes before a rejected one (AUC). None with too few labels."""
    default: float | None = None
    margin: float | None = None
    """The lead that the learned order needs, so that luck seldom gives it."""

    @property
    def state(self) -> TrialState:
        if self.learned is None or self.default is None or self.margin is None:
            return "too-few-labels"
        return "learned" if self.learned >= self.default + self.margin else "no-better"


class SetAside(NamedTuple):
    """A finding that a decision keeps out of the queue."""

    finding: Finding
    why: Why
    """`settled`: its fix would take back one that was applied."""


@dataclass(frozen=True, slots=True)
class Report:
    workspace: Workspace
    as_of: date
    documents: Mapping[str, Document]
    """The files that were scored: the static ones and the diaries that reach the prompt."""
    entries: list[Assessment]
    findings: list[Finding]
    """Worst first, or in the learned order; those of low confidence last."""
    problems: list[Problem]
    weak_dates: str
    """Why dates are less sure than usual, or nothing."""
    sources: int
    passages: int
    transcripts: TranscriptCounts = field(default_factory=TranscriptCounts, kw_only=True)
    overlaid: Mapping[Entry, Overlaid] = field(default_factory=dict, kw_only=True)
    """The entries that are not in `documents`, since their wording still waits as an overlay."""
    set_aside: tuple[SetAside, ...] = ()
    pinned: frozenset[str] = frozenset()
    """Entry ids."""
    trial: Trial | None = field(default=None, kw_only=True)
    """How the learned order fared on the owner's labels. None before the first decision."""
    known_credentials: frozenset[str] = field(default=frozenset(), repr=False)
    """Unmasked, so that an edit can mask them in turn. Never shown or stored."""

    @property
    def unread(self) -> int:
        """How many entries no judge has read against their later notes."""
        return sum(each.is_unread for each in self.entries)

    @property
    def worth_a_look(self) -> list[Assessment]:
        """The stalest entries with a later note that no judge has read, and no finding to review."""
        raised = {found.entry for found in (*self.sure_findings, *(each.finding for each in self.set_aside))}
        unread = (each for each in self.entries if each.is_unread and not each.opinion and each.later_note)
        stalest = sorted(unread, key=lambda each: -each.staleness.value)
        return [
            each
            for each in stalest
            if each.staleness.value >= _WORTH_A_LOOK and each.claim.entry not in raised
        ][:_A_HANDFUL]

    @property
    def queue(self) -> list[Finding]:
        """What waits for the owner, one item a decision: a block or group stands for what it holds."""
        return folded(self.sure_findings, self.documents)

    @property
    def folded(self) -> list[Finding]:
        """The queue, and then the findings of low confidence."""
        return folded(self.findings, self.documents)

    @property
    def sure_findings(self) -> list[Finding]:
        return [found for found in self.findings if found.confidence != "low"]
