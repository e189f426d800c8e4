"""The Corvin check: look a claim up in the record, whether or not anyone doubted it."""

from dataclasses import replace

from curator.claims.cadence import find_new_cadence
from curator.claims.claim import Claim, Contradiction, Verdict
from curator.claims.clauses import read
from curator.claims.closing import find_closing
from curator.claims.drift import find_drift
from curator.claims.removal import find_removal
from curator.claims.speakers import OUTSIDERS, STANDING, is_echo, trusted
from curator.claims.stances import find_reversal
from curator.claims.support import find_support
from curator.claims.swaps import find_swap
from curator.evidence.index import Index
from curator.evidence.passage import Citation, Passage
from curator.evidence.record import Record
from curator.evidence.search import search_terms
from curator.text.terms import terms

MOST_EVIDENCE = 8
_SOURCES_FIRST = 3
_SEARCH_DEPTH = 30
_WEIGHED = 12
_WRITE_UP, _JUST_BEFORE = 0.65, 1.2
_FRESH_DAYS = 2
_CONFIDENCES = ("high", "medium", "low")
_STANDING_ROLES = ("identity", "instructions")
_UNCORRECTED_ROLES = ("diary", "note")


def corvin_check(claim: Claim, index: Index) -> Verdict:
    entry = claim.entry
    wanted = terms(entry.body)
    if not index.size or not wanted or entry.form == "heading":
        return Verdict("unchecked")
    around = terms(" ".join(entry.context[-2:]))
    hits = search_terms(index, wanted, _SEARCH_DEPTH, around)
    hits.sort(key=lambda hit: -hit.score * _standing(hit.passage, claim))
    passages = [hit.passage for hit in hits if hit.passage.file != entry.file]
    passages = [passage for passage in passages if not is_echo(passage, claim, frozenset(wanted))]
    support = find_support(claim, [each for each in passages if _may_support(each, claim)][:_WEIGHED], index)
    contradiction = None if claim.role in _UNCORRECTED_ROLES else find_contradiction(claim, index)
    leading = [support.detailed] if support.detailed else []
    evidence = [passage.cite_terms(set(wanted)) for passage in _most_telling(claim, leading + passages)]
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


def _standing(passage: Passage, claim: Claim) -> float:
    """A diary is nearer to what happened than a write-up is, and most entries come from a recent one."""
    if passage.speaker:
        return STANDING[passage.speaker]
    if not passage.is_diary:
        return _WRITE_UP
    is_fresh = 0 <= (claim.written - passage.day).days <= _FRESH_DAYS and not claim.lineage.weak
    return _JUST_BEFORE if is_fresh else 1.0


def _most_telling(claim: Claim, passages: list[Passage]) -> list[Passage]:
    """The likeliest sources, then what was said since, then the rest."""
    later = [passage for passage in passages if passage.day > claim.written]
    return list(dict.fromkeys([*passages[:_SOURCES_FIRST], *later, *passages]))[:MOST_EVIDENCE]


def _with(evidence: list[Citation], citation: Citation, at: int) -> list[Citation]:
    others = [each for each in evidence if (each.file, each.lines) != (citation.file, citation.lines)]
    return [*others[:at], citation, *others[at:]][:MOST_EVIDENCE]
