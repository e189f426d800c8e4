"""What an entry's place among the others in its file says of its staleness."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from curator.claims.claim import Claim
from curator.scoring.clock import Clock
from curator.scoring.score import Reason

# In a shorter file, neither order nor age tells anything.
_FEWEST_ENTRIES = 20
_AT_THE_END, _JUST_EDITED, _SECTION_IN_FLUX = 0.25, 0.3, 0.15
_DAYS_TO_SETTLE = 7
# A line that gives its own date says of itself that it is about then.
_IF_DATED = 0.3


def reasons_from_place(claims: list[Claim], clock: Clock) -> Iterator[list[Reason]]:
    """For each claim of one memory file. Agents add at the end, and what is new has survived no review."""
    sizes = Counter(claim.entry.headings for claim in claims)
    edited = Counter(claim.entry.headings for claim in claims if len(claim.lineage.revisions) > 1)
    oldest = min((claim.lineage.revisions[-1].day for claim in claims), default=clock.today)
    for at, claim in enumerate(claims):
        section, touched = claim.entry.headings, claim.lineage.revisions[-1].day
        factor = _IF_DATED if claim.dated else 1.0
        newness = _newness(touched, clock) - _newness(oldest, clock)
        neighbours = edited[section] - (len(claim.lineage.revisions) > 1)
        weights = {
            "it stands far down the file, where passing notes gather": _AT_THE_END
            * factor
            * at
            / len(claims),
            f"it dates from {touched}, and has not had time to settle": _JUST_EDITED * factor * newness,
            "other entries of its section keep being edited": _SECTION_IN_FLUX * neighbours / sizes[section],
        }
        reasons = (Reason(text, round(weight, 3)) for text, weight in weights.items())
        yield [reason for reason in reasons if reason.weight >= 0.005 and len(claims) >= _FEWEST_ENTRIES]


def _newness(day: date, clock: Clock) -> float:
    return float(0.5 ** (max(0, (clock.today - day).days) / _DAYS_TO_SETTLE))
