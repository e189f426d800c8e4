"""How well the record bears a claim out, and what it knows that the claim dropped."""

import math
from collections.abc import Iterable
from datetime import date
from itertools import islice
from typing import NamedTuple

from curator.claims.claim import Claim
from curator.claims.clauses import Clause, Reading, read
from curator.claims.evidence import named_days
from curator.claims.subjects import Subject, known_terms, presence, span_terms, value_terms
from curator.claims.values import Value
from curator.evidence.passage import Passage
from curator.evidence.record import Record

_BEARS_OUT, _IN_PART, _TOGETHER = 0.45, 0.3, 0.6
# Summed rarities: about three telling words, and more than chance would bring together.
_SOME_OVERLAP, _MUCH_OVERLAP = 2.5, 7.0
_RESTATES = 0.75
_MENTIONS = 0.45
_FEWEST_WORDS = 2
_PIECES = 3
_TELLING_DIGITS = 3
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
    match = _Match(claim, record)
    reading, subject = match.reading, match.subject
    shares = {passage: match.share_of(passage) for passage in passages}
    restating = [p for p in passages if shares[p] >= _RESTATES and _agrees(claim, reading, p)]
    # Reading is slow, so the others are read only while the answer is open.
    agreeing = (p for p in passages if shares[p] >= _MENTIONS / 2 and _agrees(claim, reading, p))
    is_supported = len(subject.words) + len(match.values) >= _FEWEST_WORDS and (
        bool(restating)
        or (max(shares.values(), default=0) >= _IN_PART and match.is_borne_out(agreeing))
        or any(match.has_its_figure(p) and _agrees(claim, reading, p) for p in passages[:1])
    )

    confirmed = max((p.day for p in restating if p.dated and _confirms(p, reading)), default=None)
    mentioned = max((p.day for p in passages if shares[p] >= _MENTIONS and p.dated), default=None)
    said = (p.day for p in restating if p.session and p.is_diary)
    support = Support(is_supported, confirmed, mentioned, first_said=min(said, default=None))
    if is_supported and len(subject.words) <= _MOST_WORDS_IF_THIN:
        for passage in restating[:_PIECES]:
            if detail := _dropped_detail(claim, subject, passage):
                return support._replace(detail=detail, detailed=passage)
    return support


class _Match:
    """How much of a claim's words and values other texts hold."""

    def __init__(self, claim: Claim, record: Record) -> None:
        self._claim, self._record = claim, record
        self.reading = reading = read(claim.entry.body)
        self.subject = subject = Subject.of(reading.words + reading.bridges, record)
        self.values = set(value_terms(reading))
        self._weights = {term: record.rarity(term) for term in self.values}
        for word, weight in zip(subject.words, subject.weights, strict=True):
            self._weights[word.key] = weight
        self._paths = [word for word in subject.words if "/" in word.key]
        self._total = math.fsum(self._weights.values()) or 1

    def share_in(self, known: frozenset[str]) -> float:
        held = known.intersection(self._weights).union(w.key for w in self._paths if presence(w, known))
        return math.fsum(map(self._weights.__getitem__, held)) / self._total

    def share_of(self, passage: Passage) -> float:
        own = self.share_in(passage.terms)
        if not self._paths and passage.context_terms.isdisjoint(self._weights):
            return own
        return (own + self.share_in(passage.terms | passage.context_terms)) / 2

    def is_borne_out(self, agreeing: Iterable[Passage]) -> bool:
        """By one of the best few passages, or by those together."""
        pieces: list[Passage] = []
        for passage in islice(agreeing, _PIECES):
            if self.share_of(passage) >= _BEARS_OUT and self._has_the_point(passage):
                return True
            pieces.append(passage)
        return bool(pieces) and self._is_pieced(pieces)

    def _is_pieced(self, pieces: list[Passage]) -> bool:
        """Shared words add up by chance too, so something else must tie the pieces to the entry."""
        if max(map(self.share_of, pieces)) < _IN_PART:
            return False
        section = [p for p in pieces if (p.file, p.context) == (pieces[0].file, pieces[0].context)]
        if len(section) > 1 and self._together(section) >= _BEARS_OUT and self._has_the_point(*section):
            return True
        own = span_terms(self.reading.text, 0, len(self.reading.text))
        overlap = max(math.fsum(map(self._record.rarity, passage.terms & own)) for passage in pieces)
        if self._together(pieces) < _TOGETHER:
            return overlap >= _MUCH_OVERLAP
        return overlap >= _SOME_OVERLAP or (self._is_of_its_day(pieces[0]) and self._has_the_point(*pieces))

    def has_its_figure(self, passage: Passage) -> bool:
        """A note of the day that the entry names, with one of its words and a number that few others have."""
        figures = (term for term in self.values & passage.terms if len(term) >= _TELLING_DIGITS)
        is_named = any(word.key in passage.terms for word in self.subject.words)
        return is_named and any(map(self._record.is_distinctive, figures)) and self._is_of_its_day(passage)

    def _is_of_its_day(self, passage: Passage) -> bool:
        return passage.dated and passage.day in named_days(self._claim)

    def _together(self, passages: list[Passage]) -> float:
        return self.share_in(frozenset().union(*(p.terms | p.context_terms for p in passages)))

    def _has_the_point(self, *passages: Passage) -> bool:
        """Of `Ruby: 3.2`, a passage that only speaks of Ruby bears nothing out."""
        if not self.values or len(self.subject.words) > _FEWEST_WORDS:
            return True
        kinds = {value.kind for value in self.reading.values}
        return any(
            not self.values.isdisjoint(passage.terms) or kinds & {v.kind for v in read(passage.text).values}
            for passage in passages
        )


def _confirms(passage: Passage, reading: Reading) -> bool:
    """Whether it gives every value of the entry, and none as one that was left behind."""
    other = read(passage.text)
    if "none" in reading.kinds - other.kinds:
        # A note about the jobs does not confirm that there are no jobs, however many words it shares.
        return False
    theirs = {value.key for value in _standing_values(other)}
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
