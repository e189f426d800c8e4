"""What an entry's place among the others in its file says of its staleness."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from curator.claims.claim import Claim
from curator.scoring.clock import Clock
from curator.scoring.score import Reason

# In a shorter file, neither order nor age tells anything.
_FEWEST_ENTRIES = 20
_AT_THE_END, _JUST_EDITED, _SECTION_IN_FLUX, _AMONG_STATUSES = 0.22, 0.35, 0.1, 0.18
_DAYS_TO_SETTLE = 10
_NEAR = 4
# A line that gives its own date, or tells of an event, says of itself that it is about then.
_IF_OF_THEN = 0.3


def reasons_from_place(claims: list[Claim], clock: Clock) -> Iterator[list[Reason]]:
    """For each claim of one memory file. Agents add at the end, and what is new has survived no review."""
    sizes = Counter(claim.entry.headings for claim in claims)
    edited = Counter(claim.entry.headings for claim in claims if len(claim.lineage.revisions) > 1)
    oldest = min((claim.lineage.revisions[-1].day for claim in claims), default=clock.today)
    is_passing = [claim.kind in ("state", "plan") for claim in claims]
    for at, claim in enumerate(claims):
        section, touched = claim.entry.headings, claim.lineage.revisions[-1].day
        depth = at / len(claims) * (_IF_OF_THEN if claim.dated else 1)
        newness = _newness(touched, clock) - _newness(oldest, clock)
        newness *= _IF_OF_THEN if claim.kind == "event" else 1
        in_flux = (edited[section] - (len(claim.lineage.revisions) > 1)) / sizes[section]
        passing = (sum(is_passing[max(0, at - _NEAR) : at + _NEAR + 1]) - is_passing[at]) / (2 * _NEAR)
        weights = {
            "it stands far down the file, where passing notes gather": _AT_THE_END * depth,
            f"it dates from {touched}, and has not had time to settle": _JUST_EDITED * newness,
            "other entries of its section keep being edited": _SECTION_IN_FLUX * in_flux,
            "it stands among statuses and plans": _AMONG_STATUSES * passing,
        }
        reasons = (Reason(text, round(weight, 3)) for text, weight in weights.items())
        yield [reason for reason in reasons if reason.weight >= 0.005 and len(claims) >= _FEWEST_ENTRIES]


def _newness(day: date, clock: Clock) -> float:
    return float(0.5 ** (max(0, (clock.today - day).days) / _DAYS_TO_SETTLE))
