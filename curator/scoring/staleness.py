"""Staleness: how likely it is that an entry no longer holds."""

from collections.abc import Iterable, Iterator

from curator.claims.claim import Claim, Confidence, Kind, Verdict
from curator.scoring.clock import Clock
from curator.scoring.decay import faded
from curator.scoring.score import Reason, Score

_PRIORS: dict[Kind, tuple[str, float]] = {
    "rule": ("a standing rule seldom goes stale", 0.01),
    "preference": ("a preference seldom goes stale", 0.02),
    "fact": ("a fact can change", 0.03),
    "event": ("a past event may no longer matter", 0.04),
    "plan": ("a plan gets done or dropped", 0.20),
    "state": ("a status holds only for a while", 0.22),
}
_MOST_FROM_TIME = 0.12
_CONTRADICTED: dict[Confidence, float] = {"high": 0.9, "medium": 0.7, "low": 0.25}
_FINDING: dict[Confidence, float] = {"high": 0.8, "medium": 0.6, "low": 0.2}
_FAULTS = {
    "conflict": "another entry disagrees with it",
    "expired": "its time has passed",
    "dead-ref": "a file that it names is gone",
    "noise": "it reads as a log line",
}


def staleness_of(claim: Claim, verdict: Verdict, clock: Clock) -> Score:
    return Score.of(_reasons(claim, verdict, clock))


def with_findings(score: Score, findings: Iterable[tuple[str, Confidence]]) -> Score:
    added = [
        Reason(_FAULTS[check], _FINDING[confidence]) for check, confidence in findings if check in _FAULTS
    ]
    return Score.of([*score.reasons, *added]) if added else score


def _reasons(claim: Claim, verdict: Verdict, clock: Clock) -> Iterator[Reason]:
    yield Reason(*_PRIORS[claim.kind])
    if contradiction := verdict.contradiction:
        lead = "a source may overtake it" if contradiction.confidence == "low" else "a source contradicts it"
        yield Reason(f"{lead} ({contradiction.citation.date})", _CONTRADICTED[contradiction.confidence])
    since = max(claim.written, verdict.confirmed or claim.written)
    if weight := round(_MOST_FROM_TIME * faded(claim.kind, days := clock.days_in_use_since(since)), 3):
        yield Reason(f"not confirmed since {since}, {days} days of use ago", weight)
    if changes := claim.lineage.changes:
        yield Reason(f"its meaning has changed {_times(changes)}", min(0.33, 0.11 * changes))
    if claim.kind == "rule":
        return
    if verdict.mentioned and verdict.mentioned > since:
        yield Reason(f"its subject came up on {verdict.mentioned} without confirming it", 0.03)


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count} times"
