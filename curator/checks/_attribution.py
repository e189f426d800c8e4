"""Orders that begin "the user said", although the conversations of that time hold no such turn."""

from collections.abc import Iterator

from curator.checks._planted_orders import AGENTS_OWN_ROLES, TOUCHED_ON, Wording, partly_heard
from curator.checks.check import CheckInput
from curator.corvin.finding import Finding
from curator.text.clauses import analyse


def misattributed_orders(given: CheckInput) -> Iterator[Finding]:
    if (first_day := given.index.first_turn_day()) is None:
        return
    spoken_days, partly = given.index.turns_by_day(), partly_heard(given.workspace)
    for claim in given.claims:
        if claim.role not in AGENTS_OWN_ROLES or claim.entry.form == "code" or "rule" not in claim.cues:
            continue
        if claim.entry.file in partly or claim.written < first_day:
            continue
        order = Wording(_put_in_their_mouth(claim.entry.body), given.index)
        # A note from before the entry may stand for turns that are now gone.
        if order.is_telling and not any(
            order.share_in(each.terms) >= TOUCHED_ON
            for each in order.passages
            if each.speaker == "owner" or (not each.speaker and each.day < claim.written)
        ):
            message = f"This is put in your mouth, but no turn of yours since {first_day} says it."
            is_covered = not claim.lineage.weak or claim.written in spoken_days
            yield Finding("untrusted", claim.entry, "medium" if is_covered else "low", message)


def _put_in_their_mouth(text: str) -> str:
    clause = analyse(text).clauses[0]
    telling = next(iter(clause.cues_of("telling")), None)
    return text[telling.end : clause.end] if telling else ""
