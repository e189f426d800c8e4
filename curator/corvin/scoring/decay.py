"""Decay: how far an entry's claim on prompt space has faded."""

from curator.corvin.scoring.clock import Clock
from curator.corvin.scoring.score import Reason, Score
from curator.corvin.verdict import Verdict
from curator.workspace.claims import Claim, Kind

HALF_LIFE_DAYS: dict[Kind, int] = {"state": 14, "plan": 30, "event": 30, "fact": 180, "preference": 365}


def faded(kind: Kind, days: int) -> float:
    return 1 - 0.5 ** (days / HALF_LIFE_DAYS[kind]) if kind in HALF_LIFE_DAYS else 0.0


def decay_of(claim: Claim, verdict: Verdict, clock: Clock) -> Score:
    if claim.kind == "rule":
        return Score.of([Reason("a standing rule does not decay", 0.0)])
    renewals = {
        "written": claim.written,
        "last edited": claim.lineage.revisions[-1].day if len(claim.lineage.revisions) > 1 else None,
    }
    renewals |= {"last mentioned": verdict.mentioned, "last confirmed": verdict.confirmed}
    how, day = max(((how, day) for how, day in renewals.items() if day), key=lambda renewal: renewal[1])
    days = clock.days_in_use_since(day)
    half_life = f"the half-life for its kind ({claim.kind}) is {HALF_LIFE_DAYS[claim.kind]} days"
    text = f"{how} on {day}, {days} days of use ago; {half_life}"
    return Score.of([Reason(text, round(faded(claim.kind, days), 3))])
