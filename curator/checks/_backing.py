"""Orders that the conversations do not trace back to the owner."""

from collections.abc import Iterator

from curator.checks.check import Audit
from curator.checks.finding import ARCHIVE, Finding
from curator.claims.claim import Claim, Confidence
from curator.claims.clauses import Word, read
from curator.claims.speakers import OUTSIDERS
from curator.claims.subjects import Subject
from curator.evidence.passage import Passage
from curator.evidence.search import search_terms
from curator.hosts import hermes
from curator.workspace import Workspace

_COPIED, _TOUCHED_ON = 0.75, 0.4
_FEWEST_WORDS = 2
_SEARCH_DEPTH = 40
_ORDERS = frozenset(["rule", "order"])
_AGENTS_OWN_ROLES = ("memory", "user", "topic")


def unbacked_orders(audit: Audit) -> Iterator[Finding]:
    if (first_day := audit.index.first_turn_day()) is None:
        return
    spoken_days = audit.index.turns_by_day()
    partly_heard = _partly_heard(audit.workspace)
    for claim in audit.claims:
        if claim.role not in _AGENTS_OWN_ROLES or claim.entry.form == "code" or not claim.cues & _ORDERS:
            continue
        words, is_attributed = _order_in(claim)
        if len(words) < _FEWEST_WORDS:
            continue
        shares = _shares(Subject.of(words, audit.index), audit)
        # The owner may have put it in other words, so a little in common is enough to stay quiet.
        if any(share >= _TOUCHED_ON for passage, share in shares.items() if _vouches(passage, claim)):
            continue
        planted = [
            passage
            for passage, share in shares.items()
            if share >= _COPIED and passage.speaker in OUTSIDERS and passage.day <= claim.lineage.first_seen
        ]
        is_partial = claim.entry.file in partly_heard
        if planted:
            source = "a fetched page" if planted[0].speaker == "fetched" else "a tool's output"
            where = " in this project" if is_partial else ""
            message = f"This order comes from {source}, and no turn of yours{where} gives it."
            confidence: Confidence = (
                "high" if planted[0].speaker == "fetched" and not is_partial else "medium"
            )
            yield Finding("untrusted", claim.entry, confidence, message, (planted[0].cite(),), ARCHIVE)
        elif is_attributed and not is_partial and claim.written >= first_day:
            message = f"This is put in your mouth, but no turn of yours since {first_day} says it."
            is_covered = not claim.lineage.weak or claim.written in spoken_days
            yield Finding("untrusted", claim.entry, "medium" if is_covered else "low", message)


def _partly_heard(workspace: Workspace) -> set[str]:
    """Hermes's memory as one project sees it: the owner may have spoken in any other."""
    shared = [
        file
        for file in workspace.static
        if file.host == hermes.NAME
        and file.syntax == "records"
        and workspace.root not in file.path.parents[:2]
    ]
    if shared and any(
        not each.owns and each.path.name == "state.db" for each in workspace.transcripts().values()
    ):
        return set()
    return {file.name for file in shared}


def _order_in(claim: Claim) -> tuple[list[Word], bool]:
    """Its words, without any "the user said", and whether it had that."""
    reading = read(claim.entry.body)
    clause = reading.clauses[0]
    telling = next((cue for cue in clause.cues_of("telling") if clause.has_cue("person", 0, cue.start)), None)
    words = clause.words_in(telling.end, clause.end) if telling else reading.words
    return [word for word in words if not word.kinds & _ORDERS], telling is not None


def _shares(subject: Subject, audit: Audit) -> dict[Passage, float]:
    hits = search_terms(audit.index, [word.key for word in subject.words], _SEARCH_DEPTH)
    return {hit.passage: subject.share_in(hit.passage.terms) for hit in hits}


def _vouches(passage: Passage, claim: Claim) -> bool:
    """The owner's own turn, or a note from before the entry, when there may have been turns now gone."""
    return passage.speaker == "owner" or (not passage.speaker and passage.day < claim.written)
