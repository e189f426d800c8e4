"""How well the record bears a claim out, and what it knows that the claim dropped."""

import math
from datetime import date
from typing import NamedTuple

from curator.claims.claim import Claim
from curator.claims.clauses import Clause, Reading, read
from curator.claims.subjects import Subject, known_terms, span_terms
from curator.claims.values import Value
from curator.evidence.passage import Passage
from curator.evidence.record import Record

_BEARS_OUT, _IN_PART, _TOGETHER = 0.45, 0.3, 0.6
# Summed rarities: about three telling words, and more than chance would bring together.
_SOME_OVERLAP, _MUCH_OVERLAP = 2.5, 7.0
_RESTATES = 0.75
_MENTIONS = 0.45
_FEWEST_WORDS = 2
_MOST_WORDS_IF_THIN = 12
_LONGEST_DETAIL = 160


class Support(NamedTuple):
    is_supported: bool
    confirmed: date | None
    mentioned: date | None
    detail: str = ""
    detailed: Passage | None = None
    first_said: date | None = None


def find_support(claim: Claim, passages: list[Passage], record: Record) -> Support:
    """`passages` come best first."""
    reading = read(claim.entry.body)
    subject = Subject.of(reading.words + reading.bridges, record)
    values = {term for value in reading.values for term in span_terms(reading.text, value.start, value.end)}

    def share(known: frozenset[str]) -> float:
        weight = sum(subject.weights)
        found = subject.share_in(known) * weight + sum(record.rarity(term) for term in values & known)
        return found / (weight + sum(map(record.rarity, values)) or 1)

    shares = {p: (share(p.terms) + share(p.terms | p.context_terms)) / 2 for p in passages}
    agreeing: list[Passage] = []
    for passage in passages:
        # Past the best three, only a restatement matters, and reading is slow.
        least = _MENTIONS / 2 if len(agreeing) < 3 else _RESTATES
        if shares[passage] >= least and _agrees(claim, reading, passage):
            agreeing.append(passage)
    top = agreeing[:3]
    together = share(frozenset().union(*(p.terms | p.context_terms for p in top)))
    best = max((shares[p] for p in top), default=0)
    own = span_terms(reading.text, 0, len(reading.text))
    overlap = max((math.fsum(map(record.rarity, p.terms & own)) for p in top), default=0)
    is_pieced = best >= _IN_PART and overlap >= (_SOME_OVERLAP if together >= _TOGETHER else _MUCH_OVERLAP)
    is_supported = best >= _BEARS_OUT or is_pieced
    is_supported = is_supported and len(subject.words) + len(values) >= _FEWEST_WORDS
    restating = (p for p in agreeing if shares[p] >= _RESTATES and p.dated)
    confirmed = max((p.day for p in restating if _holds_values(p, reading)), default=None)
    mentioned = max((p.day for p in passages if shares[p] >= _MENTIONS and p.dated), default=None)
    said = (p.day for p in agreeing if shares[p] >= _RESTATES and p.session and p.is_diary)
    support = Support(is_supported, confirmed, mentioned, first_said=min(said, default=None))
    if is_supported and len(subject.words) <= _MOST_WORDS_IF_THIN:
        for passage in top:
            if shares[passage] >= _RESTATES and (detail := _dropped_detail(claim, subject, passage)):
                return support._replace(detail=detail, detailed=passage)
    return support


def _holds_values(passage: Passage, reading: Reading) -> bool:
    """Whether it gives every value of the entry, and none as one that was left behind."""
    theirs = {value.key for value in _standing_values(read(passage.text))}
    return all(value.key in theirs for value in reading.values if value.kind != "date")


def _standing_values(reading: Reading) -> list[Value]:
    return [
        value
        for clause in reading.clauses
        for value, following in zip(clause.values, [*clause.values[1:], None], strict=False)
        if not (following and "change" in clause.kinds and clause.has_cue("target", value.end, value.end + 4))
    ]


def _agrees(claim: Claim, reading: Reading, passage: Passage) -> bool:
    """Shared words prove nothing when the values differ, or when one side only asks or denies."""
    other = read(passage.text)
    mine, theirs = (
        {(v.kind, v.unit, v.key) for v in _standing_values(each) if v.kind != "date"}
        for each in (reading, other)
    )
    if not mine & theirs and {value[:2] for value in mine} & {value[:2] for value in theirs}:
        return False
    left_behind = {value.key for value in other.values} - {value.key for value in _standing_values(other)}
    if left_behind & {value.key for value in _standing_values(reading)}:
        return False
    keys = {word.key for word in reading.words}
    clause = max(other.clauses, key=lambda each: len(keys & {word.key for word in each.words}))
    shared = [word for word in clause.words if word.key in keys]
    if (
        not shared
        or claim.kind in ("rule", "plan")
        or reading.kinds & {"negation", "plan", "partial", "open"}
    ):
        return True
    return clause.asserts(shared[len(shared) // 2].start)


def _holds_setting(clause: Clause, start: int) -> bool:
    """An identifier or a value, where "with Marek on Monday" has only a person and a day."""
    words = (word.text for word in clause.words_in(start, clause.end) if word.is_name)
    return any(not word.istitle() for word in words) or any(
        value.start >= start and value.kind in ("setting", "measure", "version", "port")
        for value in clause.values
    )


def _dropped_detail(claim: Claim, subject: Subject, passage: Passage) -> str:
    """A cause or a remedy that names a setting, a value or an identifier."""
    other, known = read(passage.text), known_terms(claim)
    if "because" in claim.cues or claim.entry.end > claim.entry.last:
        return ""
    is_repair = bool(claim.cues & {"repaired", "ceased"})
    for previous, clause in zip([other.clauses[0], *other.clauses], other.clauses, strict=False):
        # After "fixed the leak", what "with" or "after" leads to is the remedy.
        leads = [
            cue for cue in clause.cues if "because" in cue.kinds or (is_repair and "remedy" in cue.kinds)
        ]
        for cue in leads:
            before = clause.start if clause.words_in(0, cue.start) else previous.start
            is_about_it = subject.share_in(span_terms(other.text, before, cue.start)) >= _RESTATES
            names = [word.key for word in clause.words_in(cue.end, clause.end) if word.is_name]
            names += [value.key for value in clause.values if value.start >= cue.end]
            if "because" not in cue.kinds and not (
                _holds_setting(clause, cue.end) or "=" in other.text[cue.end : clause.end]
            ):
                continue
            detail = other.text[cue.start : clause.end].rstrip(".。;； ")
            if (
                is_about_it
                and ("=" in detail or not known.issuperset(names))
                and len(detail) <= _LONGEST_DETAIL
            ):
                return detail
    return ""
