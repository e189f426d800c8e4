"""A value of the claim against the values that the record gives for the same thing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from curator.claims.claim import Claim, Confidence, Contradiction
from curator.claims.clauses import Clause, Reading, Word, read
from curator.claims.roles import (
    MOST_NOUN_WORDS,
    TIMES,
    is_field_value,
    is_in_transition,
    is_new_value,
    is_settled,
    lead_of,
    noun_of,
    owner_of,
    transitions,
)
from curator.claims.subjects import (
    Statement,
    Subject,
    is_numbered_sibling,
    is_other_variant,
    is_vague,
    known_terms,
    presence,
    with_heading,
)
from curator.claims.timing import held_since, timing
from curator.claims.values import Value, is_same_value
from curator.evidence.passage import Passage
from curator.evidence.record import Record

_LOOSELY_NAMED, _NAMED, _WELL_NAMED = 0.3, 0.55, 0.8
_ONLY_THAT = 0.65
_GARBLE_WITHIN_DAYS = 2
_LIKELY_RATIO = 4
_MOST_VALUES = 6


@dataclass(slots=True)
class _Slot:
    """A value, and what it is the value of."""

    value: Value
    subject: Subject
    noun: list[Word]
    """What a bare number counts, as in "4 workers"."""
    owner: Word | None
    """The name right before it, as in "Postgres 15"."""
    is_denied: bool
    """ "Never on Fridays" is not overtaken by "on Tuesdays"."""
    lead: str
    """The two words before it, as "leaves at" stands before a time."""


class _Said(NamedTuple):
    statement: Statement
    value: Value
    how: Literal["replaced", "changed", "stated"]
    """`replaced` names the claim's value as the old one."""
    share: float


def find_drift(claim: Claim, record: Record) -> Iterator[Contradiction]:
    reading, known = read(claim.entry.body), known_terms(claim)
    slots = (_slot(claim, reading, clause, v, record) for clause in reading.clauses for v in clause.values)
    for slot in islice(filter(None, slots), _MOST_VALUES):
        about = list(slot.subject.statements(record, _NAMED))
        sayings = [
            said
            for statement, share in about
            if not is_numbered_sibling(reading, statement)
            and (said := _said(slot, statement, share, known, record))
        ]
        sayings = _following_the_trend(slot, sayings, claim)
        sayings += _loosely_named(slot, sayings, known, record)
        sayings = sayings or _miscopied(claim, slot, about)
        sayings.sort(key=lambda said: said.statement.order, reverse=True)
        # An entry that holds the record's value too already knows of it.
        if sayings and not any(is_same_value(sayings[0].value, value) for value in reading.values):
            found = _judge(claim, slot, sayings, record)
            if found and not _is_taken_back(slot, sayings[0].statement, known, record):
                yield found


def _is_taken_back(slot: _Slot, change: Statement, known: frozenset[str], record: Record) -> bool:
    """ "Undid the ferrule change" names the thing, and not what was changed in it."""
    thing = Subject.of((w for w in slot.subject.words if w not in slot.noun and not is_vague(w)), record)
    later = thing.statements(record, _NAMED, frozenset(["revert"]), change.passage.day) if thing.words else ()
    return any(
        each.order > change.order and each.reverts and not is_other_variant(each, known) for each, _ in later
    )


def _loosely_named(slot: _Slot, found: list[_Said], known: frozenset[str], record: Record) -> list[_Said]:
    """A note that gives the entry's very value as the old one need not use all its words, only no others."""
    if any(said.how == "replaced" for said in found) or len(slot.subject.words) < 2:
        return []
    names, loose = Subject.of((word for word in slot.subject.words if word.is_name), record), []

    def has_names(passage: Passage) -> bool:
        return names.share_in(passage.terms | passage.context_terms) == 1

    for statement, _ in slot.subject.statements(
        record, _LOOSELY_NAMED, frozenset(["change"]), only=has_names
    ):
        said = _said(slot, statement, _WELL_NAMED, known, record)
        if said and said.how == "replaced":
            clause = statement.clause
            topic = [word for word in clause.words_in(0, said.value.start) if not is_vague(word)]
            if any(record.is_distinctive(word.key) for word in topic) and all(
                presence(word, known) for word in topic
            ):
                loose.append(said)
    return loose


def _miscopied(claim: Claim, slot: _Slot, about: list[tuple[Statement, float]]) -> list[_Said]:
    """The same digits in another order, in a note from just before, are a slip however it is worded."""
    digits = sorted(filter(str.isdigit, slot.value.text))
    return [
        _Said(statement, value, "stated", share)
        for statement, share in about
        if share >= _WELL_NAMED and 0 < (claim.written - statement.passage.day).days <= _GARBLE_WITHIN_DAYS
        for value in statement.clause.values
        if sorted(filter(str.isdigit, value.text)) == digits
        and len(digits) > 1
        and _is_comparable(slot, value, statement)
        and statement.asserts(value.start)
    ]


def _following_the_trend(slot: _Slot, sayings: list[_Said], claim: Claim) -> list[_Said]:
    """Where most later counts are higher, a lone lower one counts something else, and the other way round."""
    if slot.value.kind != "number" or not slot.noun:
        return sayings
    later = [said for said in sayings if said.how == "stated" and said.statement.passage.day > claim.written]
    signs = {
        id(said): math.copysign(1, float(said.value.key) - float(slot.value.key))
        for said in later
        if not is_same_value(said.value, slot.value)
    }
    trend = sum(signs.values())
    return [said for said in sayings if signs.get(id(said), 0) * trend >= 0]


def _slot(claim: Claim, reading: Reading, clause: Clause, value: Value, record: Record) -> _Slot | None:
    if value.kind == "date" and not clause.kinds & {"deadline", "annual"}:
        return None
    value = _by_column(claim, value)
    start, end = reading.phrase(clause, value.start)
    is_history = clause.has_cue("finished", value.end, value.end + 3) or clause.has_cue("since", start, end)
    if clause.is_question or "condition" in clause.kinds or (is_history and value.kind == "version"):
        return None
    if not is_settled(reading, clause, value) or is_in_transition(clause, value):
        return None
    noun, owner = noun_of(reading, clause, value), owner_of(reading, clause, value)
    if value.kind == "number" and not (noun or owner or is_field_value(reading, clause, value)):
        return None
    words = [word for word in clause.words_in(start, end) if word not in reading.label]
    if value.kind == "version" and owner:
        words = [owner]
    elif reading.label and not (owner and owner.is_name and clause.start):
        words = reading.label + (noun if claim.entry.form == "row" and noun else words)
    elif all(is_vague(word) or word in noun for word in words):
        words = (clause.words_in(0, start) or reading.clauses[0].words_in(0, clause.start))[:4] + words
    words = [word for word in words if word not in noun and "period" not in word.kinds]
    # "90 storefront repos" says what it counts; "4 workers" needs to be told whose.
    is_self_named = len(noun) > 1 and not any(w.is_name for w in words) and not any(map(is_vague, noun[:1]))
    named = noun[:1] if is_self_named and (not words or noun[0].is_name) else with_heading(words, claim)
    # The user goes without saying, unless nothing else is named, as in "the user has 2 children".
    named = [word for word in named if "person" not in word.kinds]
    if not (named := named or [word for word in words if noun and "person" in word.kinds]):
        return None
    is_denied = clause.has_cue("negation", start, value.start)
    return _Slot(value, Subject.of(named + noun, record), noun, owner, is_denied, lead_of(reading, value))


def _by_column(claim: Claim, value: Value) -> Value:
    """A bare number under the heading `Port` is a port."""
    for column, cell in zip(claim.entry.columns, claim.entry.cells, strict=False):
        if value.kind == "number" and cell == value.text and "port" in read(column).kinds:
            return value._replace(kind="port")
    return value


def _said(
    slot: _Slot, statement: Statement, share: float, known: frozenset[str], record: Record
) -> _Said | None:
    _, reading, clause = statement
    values = [value for value in clause.values if _is_comparable(slot, value, statement)]
    if is_other_variant(statement, known):
        return None
    if slot.value.kind == "number" and not values:
        # "From 3 to 5" need not say again what it counts.
        pairs = (pair for pair in transitions(clause) if is_same_value(pair[0], slot.value))
        values = [v for pair in pairs if not any(noun_of(reading, clause, v) for v in pair) for v in pair]
    if not values:
        is_undone = share >= _WELL_NAMED and statement.reverts
        return _Said(statement, slot.value, "stated", share) if is_undone else None
    is_sequel = False
    for old, new in transitions(clause):
        is_relevant = old in values or new in values or is_same_value(old, slot.value)
        if is_relevant and statement.asserts(min(old.start, new.start)):
            if is_same_value(old, slot.value) or is_same_value(new, slot.value):
                return _Said(statement, new, "replaced", share)
            if (
                slot.noun
                and noun_of(reading, clause, old)[-1:] not in ([], slot.noun[-1:])
                and old not in values
            ):
                return None
            values, is_sequel = [new], True
    # A doubtful agreement silences a finding; a doubtful disagreement must not raise one.
    for value in values:
        start = reading.phrase(clause, value.start)[0]
        if is_same_value(value, slot.value) and not clause.has_cue("past", start, value.start):
            return _Said(statement, value, "stated", share) if clause.asserts(value.start) else None
    values = [v for v in values if not is_same_value(v, slot.value) and _is_current(statement, v)]
    if not values or (len({value.key for value in values}) > 1 and not reading.label):
        return None
    value = values[0]
    start, end = reading.phrase(clause, value.start)
    is_change = is_new_value(reading, clause, value)
    if value.kind == "version" and "offered" in clause.kinds and not is_change:
        return None
    noun = noun_of(reading, clause, value)
    topic = clause.words_in(start, value.start if is_change else end)
    if slot.value.kind == "version" and (owner := owner_of(reading, clause, value)):
        topic = [owner]
    elif slot.noun and noun:
        topic = clause.words_in(start, noun[-1].end)
    elif value.start > reading.label_end:
        topic = (reading.label or clause.words_in(0, start) * (statement.passage.form == "row")) + topic
    only_that = Subject.of(_thing_in(topic, clause, is_change), record).share_in(known)
    if slot.noun and not _is_likely_total(slot, statement, value):
        return None
    if is_change and only_that >= _ONLY_THAT and (share >= _WELL_NAMED or not topic):
        # A change from some third value may be a change to some other thing.
        return _Said(statement, value, "stated" if is_sequel else "changed", share)
    if slot.is_denied and not clause.has_cue("negation", start, value.start):
        return None
    is_same_field = bool(reading.label) and only_that == 1
    is_named_here = is_same_field or slot.subject.share_in(statement.terms) >= _NAMED
    is_in_same_words = value.kind != "url" and " " in slot.lead and slot.lead == lead_of(reading, value)
    is_plain = is_in_same_words or _is_plain(statement, value)
    if topic and is_named_here and min(share, only_that) >= _WELL_NAMED and is_plain:
        return _Said(statement, value, "stated", share)
    return None


def _thing_in(topic: list[Word], clause: Clause, is_change: bool) -> list[Word]:
    """Without the words that tell who changed it and how, as in "the landlord raised the rent"."""
    words = [
        word
        for word, following in zip(topic, [*topic[1:], None], strict=False)
        if not ("fresh" in word.kinds and following and "attribute" in following.kinds)
    ]
    if not is_change:
        return words
    for verb in clause.cues_of("change"):
        named = [word for word in words if word.start >= verb.end]
        if clause.has_cue("article", verb.end, verb.end + 4) and not all(map(is_vague, named)):
            words = named
    return [
        word
        for word in words
        if not word.kinds & {"shift", "nudge", "changing", "general"}
        and not (word.start == 0 and word.text.endswith("ed"))
    ]


def _judge(claim: Claim, slot: _Slot, sayings: list[_Said], record: Record) -> Contradiction | None:
    latest, old = sayings[0], slot.value
    since = held_since(claim, old.text)
    when = timing(latest.statement.passage, claim, since)
    run = [
        said
        for said in _until_agreement(sayings, old)
        if timing(said.statement.passage, claim, since) != "earlier"
    ]
    replaced = any(said.how == "replaced" and said.share >= _WELL_NAMED for said in run)
    confidence: Confidence
    if when == "later" and (replaced or latest.how == "changed"):
        confidence = "high" if replaced or any(word.is_name for word in slot.subject.words) else "medium"
    elif when == "later":
        days = {said.statement.passage.day for said in run if said.statement.passage.dated}
        is_sure = latest.how == "replaced" or (latest.statement.passage.dated and claim.kind != "rule")
        is_repeated = len(days) > 1 and all(is_same_value(said.value, latest.value) for said in run[:2])
        confidence = ("high" if is_repeated and old.kind != "number" else "medium") if is_sure else "low"
    elif when == "unclear" and (
        replaced or (claim.lineage.weak and latest.how == "changed" and len(run) < len(sayings))
    ):
        confidence = "medium"
    else:
        return _garbled(claim, slot, sayings, record)
    new = _spelled_like(old, latest.value)
    message = (
        f"It says {old.text}{_counted(claim, slot)}, but a later note says {new}{_counted(claim, slot)}."
    )
    return Contradiction("changed", confidence, message, latest.statement.cite(), ((old.text, new),))


def _garbled(claim: Claim, slot: _Slot, sayings: list[_Said], record: Record) -> Contradiction | None:
    source, old = sayings[0], slot.value
    passage = source.statement.passage
    is_copied = 0 <= (claim.written - passage.day).days <= _GARBLE_WITHIN_DAYS and passage.dated
    is_untouched = len(claim.lineage.revisions) == 1 and not claim.lineage.weak
    # In a row with several such values, the note may give the one of another column or another row.
    is_alone = (
        sum(value.unit == old.unit for value in read(claim.entry.body).values if value.kind == old.kind) == 1
    )
    if not (is_copied and is_untouched and (is_alone or claim.entry.form != "row")) or any(
        not is_same_value(said.value, source.value) for said in sayings
    ):
        return None
    about = (statement for statement, _ in slot.subject.statements(record, _NAMED / 2))
    if any(is_same_value(value, old) for statement in about for value in statement.reading.values):
        return None
    new = _spelled_like(old, source.value)
    noun = _counted(claim, slot)
    message = f"It says {old.text}{noun}, but the note that it was written from says {new}{noun}."
    return Contradiction("garbled", "medium", message, source.statement.cite(), ((old.text, new),))


def _counted(claim: Claim, slot: _Slot) -> str:
    """What follows a count in the entry, as " tools" follows 5."""
    return claim.entry.body[slot.value.end : slot.noun[-1].end] if slot.noun else ""


def _until_agreement(sayings: list[_Said], value: Value) -> Iterator[_Said]:
    for said in sayings:
        if is_same_value(said.value, value):
            return
        yield said


def _is_comparable(slot: _Slot, value: Value, statement: Statement) -> bool:
    mine, (_, reading, clause) = slot.value, statement
    owner = owner_of(reading, clause, value)
    if slot.owner and owner and owner.key == slot.owner.key and not slot.noun:
        return mine.kind == value.kind or {mine.kind, value.kind} == {"number", "version"}
    if mine.kind in ("port", "version") and value.kind == "number":
        return mine.kind in clause.kinds and not noun_of(reading, clause, value)
    if (mine.kind, mine.unit) != (value.kind, value.unit):
        return False
    if mine.kind != "number":
        return True
    if not slot.noun:
        return not slot.owner and (is_field_value(reading, clause, value) or "change" in clause.kinds)
    noun = noun_of(reading, clause, value)
    if not noun and (is_field_value(reading, clause, value) or "change" in clause.kinds):
        noun = clause.words_in(0, value.start)[-MOST_NOUN_WORDS - 1 :]
    return slot.noun[-1].key in {word.key for word in noun}


def _is_current(statement: Statement, value: Value) -> bool:
    _, reading, clause = statement
    is_old = clause.has_cue("source", value.start - 8, value.start)
    return statement.asserts(value.start) and not is_old and is_settled(reading, clause, value)


def _is_likely_total(slot: _Slot, statement: Statement, value: Value) -> bool:
    """ "Added 3 rooms" and "published 20 packages" count a batch, and not all that there is."""
    _, reading, clause = statement
    ratio = (float(value.key) + 1) / (float(slot.value.key) + 1)
    start = reading.phrase(clause, value.start)[0]
    is_batch = clause.has_cue("delta", value.start - 12, value.end + 24) or clause.has_cue(
        "done", start, value.start
    )
    is_object = clause.has_cue("change", start, value.start) and not clause.has_cue(
        "target", start, value.start
    )
    is_batch = is_batch or (
        is_object and not is_field_value(reading, clause, value) and not clause.words_in(start, value.start)
    )
    return 1 / _LIKELY_RATIO < ratio < _LIKELY_RATIO and not is_batch


def _is_plain(statement: Statement, value: Value) -> bool:
    """Whether a clause with no word of change gives the thing's value, and not that of one event."""
    _, reading, clause = statement
    if value.kind in TIMES or value.unit == "seconds":
        is_scheduled = clause.has_cue("link", 0, value.start) or "habit" in clause.kinds
        return value.start > 0 and (is_scheduled or is_field_value(reading, clause, value))
    return value.kind != "url" or is_field_value(reading, clause, value)


def _spelled_like(old: Value, new: Value) -> str:
    if old.kind == "version":
        return ("v" if old.text[0] in "vV" else "") + new.text.lstrip("vV")
    return new.text
