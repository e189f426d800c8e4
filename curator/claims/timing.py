"""Whether a source can overtake a claim, as far as their dates go."""

from datetime import date
from typing import Literal

from curator.claims.claim import Claim
from curator.evidence.passage import Passage

Timing = Literal["later", "unclear", "earlier"]


def timing(passage: Passage, claim: Claim, since: date | None = None) -> Timing:
    """`unclear` on the same day, and where the claim may be much older than its date."""
    since = since or claim.written
    if passage.day > since:
        return "later"
    return "unclear" if passage.day >= min(since, first_day_to_overtake(claim)) else "earlier"


def first_day_to_overtake(claim: Claim) -> date:
    return date.min if claim.lineage.weak and claim.written == claim.lineage.written else claim.written


def held_since(claim: Claim, words: str) -> date:
    """An edit to one cell of a row does not renew the others."""
    since = claim.written
    for revision in reversed(claim.lineage.revisions):
        if words not in revision.text:
            break
        since = min(since, revision.day)
    return since
