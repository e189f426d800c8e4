"""The Corvin check: look a claim up in the record, whether or not anyone doubted it."""

from dataclasses import replace
from itertools import islice

from curator.claims.cadence import find_new_cadence
from curator.claims.claim import Claim, Contradiction, Verdict
from curator.claims.clauses import read
from curator.claims.closing import find_closing
from curator.claims.drift import find_drift
from curator.claims.evidence import add_unlike, likely_news, likely_sources, may_have_news
from curator.claims.removal import find_removal
from curator.claims.speakers import OUTSIDERS, trusted
from curator.claims.stances import find_reversal
from curator.claims.support import find_support
from curator.claims.swaps import find_swap
from curator.evidence.index import Index
from curator.evidence.passage import Citation, Passage
from curator.evidence.record import Record
from curator.text.terms import terms

MOST_EVIDENCE = 8
_SOURCES_FIRST = 3
_WEIGHED = 12
_CONFIDENCES = ("high", "medium", "low")
_STANDING_ROLES = ("identity", "instructions")
_UNCORRECTED_ROLES = ("diary", "note")


def corvin_check(claim: Claim, index: Index) -> Verdict:
    entry = claim.entry
    wanted = set(terms(entry.body))
    if not index.size or not wanted or entry.form == "heading":
        return Verdict("unchecked")
    sources = list(islice(likely_sources(claim, index), _WEIGHED))
    support = find_support(claim, [each for each in sources if _may_support(each, claim)], index)
    contradiction = None if claim.role in _UNCORRECTED_ROLES else find_contradiction(claim, index)
    leading = [support.detailed] if support.detailed else []
    evidence = [passage.cite_terms(wanted) for passage in _most_telling(claim, leading + sources, index)]
    is_contradicted = contradiction is not None and contradiction.confidence != "low"
    if contradiction:
        evidence = _with(evidence, contradiction.citation, 0 if is_contradicted else _SOURCES_FIRST)
    verdict = Verdict(
        "unsupported",
        tuple(evidence),
        support.confirmed,
        support.mentioned,
        contradiction,
        first_said=support.first_said,
    )
    if is_contradicted:
        return replace(verdict, name="contradicted", confirmed=None)
    if support.detail:
        return replace(verdict, name="enriched", detail=support.detail)
    if support.is_supported:
        return replace(verdict, name="supported")
    return replace(verdict, name="unchecked") if _may_predate_record(claim, index) else verdict


def _may_predate_record(claim: Claim, index: Index) -> bool:
    """Hosts delete old conversations, and the entry's source may have been among them."""
    first_turn = index.first_turn_day()
    return first_turn is not None and (claim.written < first_turn or claim.lineage.weak)


def find_contradiction(claim: Claim, record: Record) -> Contradiction | None:
    """The surest one. Values that one passage changed together are corrected together."""
    if claim.kind == "event" or claim.entry.form == "code":
        return None
    finders = (find_drift, find_new_cadence, find_closing, find_swap, find_reversal, find_removal)
    found = [
        replace(each, confidence=trusted(each.confidence, each.citation.speaker, claim))
        for find in finders
        for each in find(claim, record)
    ]
    if not found:
        return None
    best = min(found, key=lambda each: _CONFIDENCES.index(each.confidence))
    # Instructions are full of examples and conditions, which only an outright change can overtake.
    if claim.role in _STANDING_ROLES and (
        best.how in ("closed", "garbled")
        or claim.kind == "plan"
        or _is_sample(claim)
        or (claim.kind == "rule" and best.confidence != "high")
    ):
        best = replace(best, confidence="low")
    together = (each for each in found if each.citation.lines == best.citation.lines and each.how == best.how)
    pairs = dict(
        pair for each in together if each.citation.file == best.citation.file for pair in each.replacements
    )
    return replace(best, replacements=tuple(pairs.items()))


def _is_sample(claim: Claim) -> bool:
    """Under "What to verify" or "Expected output", a line says what should be so."""
    return any(read(title).kinds & {"optional", "verifying"} for title in claim.entry.context[-2:])


def _may_support(passage: Passage, claim: Claim) -> bool:
    """Output can bear a fact out, but never an order or a liking."""
    return passage.speaker not in OUTSIDERS or claim.kind not in ("rule", "preference")


def _most_telling(claim: Claim, sources: list[Passage], index: Index) -> list[Passage]:
    """The likeliest sources, then the likeliest news, then more sources."""
    chosen: list[Passage] = []
    add_unlike(chosen, sources, _SOURCES_FIRST)
    if claim.role not in _UNCORRECTED_ROLES and may_have_news(claim, index):
        add_unlike(chosen, likely_news(claim, index), MOST_EVIDENCE, apart=True)
    add_unlike(chosen, sources, MOST_EVIDENCE)
    return chosen


def _with(evidence: list[Citation], citation: Citation, at: int) -> list[Citation]:
    others = [each for each in evidence if (each.file, each.lines) != (citation.file, citation.lines)]
    return [*others[:at], citation, *others[at:]][:MOST_EVIDENCE]
