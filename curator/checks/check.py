"""The shape of a check, and what it may look at."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date

from curator.corvin.finding import Finding
from curator.corvin.scoring.score import Score
from curator.corvin.verdict import Verdict
from curator.errors import Problem
from curator.retrieval.index import Index
from curator.workspace import Workspace
from curator.workspace.claims import Claim
from curator.workspace.entry import Document
from curator.workspace.history import History
from curator.workspace.tracked import TrackedFiles


@dataclass(frozen=True, slots=True)
class CheckInput:
    """Everything known about a workspace by the time that the checks run."""

    workspace: Workspace
    today: date
    documents: Mapping[str, Document]
    """The static files, by name."""
    claims: list[Claim]
    """Of the static files, in file order. Diaries are a record, and are not corrected."""
    verdicts: Mapping[Claim, Verdict]
    decay: Mapping[Claim, Score]
    history: History
    index: Index
    tracked: TrackedFiles
    headings: list[Claim] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """A check adds what it could not look at."""


@dataclass(frozen=True, slots=True)
class Example:
    """A small workspace. `curator explain` prints it, and the tests run it."""

    title: str
    days: Mapping[str, Mapping[str, str | None]]
    """For each date, the files that were committed on it; None deletes one."""
    flagged: str = ""
    """Text of the entry that the check must report. Without it, the check must report nothing."""
    fixed: str = ""
    """Text that the fix must hold."""
    today: str = "2026-03-20"


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    summary: str
    """Completes "The entry…"."""
    explanation: str
    run: Callable[[CheckInput], Iterable[Finding]]
    examples: tuple[Example, ...] = field(default=())
