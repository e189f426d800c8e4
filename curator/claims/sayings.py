"""What one clause of the record says of a slot's value."""

from typing import Literal, NamedTuple

from curator.claims.clauses import Clause, Word
from curator.claims.doubts import (
    is_another_change,
    is_another_measure,
    is_close_enough,
    is_for_one_day,
    is_of_another_thing,
)
from curator.claims.roles import (
    TIMES,
    is_field_value,
    is_new_value,
    is_settled,
    is_telling,
    lead_of,
    noun_of,
    owner_of,
    transitions,
    words_before_bracket,
)
from curator.claims.slots import Slot, is_comparable
from curator.claims.subjects import (
    Statement,
    Subject,
    is_other_variant,
    is_vague,
    presence,
)
from curator.claims.values import Value, is_same_value, may_have_value_like
from curator.evidence.passage import Passage
from curator.evidence.record import Record
from curator.text.cues import may_have_cue

NAMED, WELL_NAMED = 0.55, 0.8
_ONLY_THAT = 0.65
_LIKELY_RATIO = 4
_REVERT = frozenset(["revert"])


class Said(NamedTuple):
    statement: Statement
    value: Value
    how: Literal["replaced", "changed", "stated"]
    """`replaced` names the claim's value as the old one."""
    share: float


def may_speak_of(slot: Slot, passage: Passage) -> bool:
    """False only where `saying_in` would find nothing, and without reading the passage."""
    has_value = may_have_value_like(passage.text, slot.value)
    if has_value and slot.noun:
        has_value = bool(presence(slot.noun[-1], passage.terms)) or may_give(slot.value, passage)
    return has_value or may_have_cue(passage.text, _REVERT)


def may_give(value: Value, passage: Passage) -> bool:
    """Whether this very value may stand in it. Only a bare number has one spelling to look for."""
    if value.kind in ("number", "port") and len(value.key) < 4 and value.key.isdigit():
        return value.key in passage.text
    return may_have_value_like(passage.text, value)


def saying_in(
    slot: Slot, statement: Statement, share: float, known: frozenset[str], record: Record
) -> Said | None:
    _, reading, clause = statement
    values = [value for value in clause.values if is_comparable(slot, value, statement)]
    if is_other_variant(statement, known) or any(is_for_one_day(statement, value) for value in values):
        return None
    if slot.value.kind == "number" and not values:
        # "From 3 to 5" need not say again what it counts.
        pairs = (pair for pair in transitions(clause) if is_same_value(pair[0], slot.value))
        values = [v for pair in pairs if not any(noun_of(reading, clause, v) for v in pair) for v in pair]
    if not values:
        is_undone = share >= WELL_NAMED and statement.reverts
        return Said(statement, slot.value, "stated", share) if is_undone else None
    is_sequel = False
    for old, new in transitions(clause):
        is_relevant = old in values or new in values or is_same_value(old, slot.value)
        if is_relevant and statement.asserts(min(old.start, new.start)):
            if is_same_value(old, slot.value) or is_same_value(new, slot.value):
                is_near = is_close_enough(slot, new)
                return Said(statement, slot.value if is_near else new, "replaced", share)
            if is_another_change(slot, statement, old, new) or (
                slot.noun
                and noun_of(reading, clause, old)[-1:] not in ([], slot.noun[-1:])
                and old not in values
            ):
                return None
            values, is_sequel = [new], True
    # "Port 80 clashed, so it is on 81 now" names the old value only to leave it.
    if len(values) == 2 and [is_new_value(reading, clause, value) for value in values] == [False, True]:
        values = values[1:]
    # A doubtful agreement silences a finding; a doubtful disagreement must not raise one.
    for value in values:
        start = reading.phrase(clause, value.start)[0]
        if is_same_value(value, slot.value) and not clause.has_cue("past", start, value.start):
            return Said(statement, value, "stated", share) if clause.asserts(value.start) else None
    values = [v for v in values if not is_same_value(v, slot.value) and _is_current(statement, v)]
    is_one = len({value.key for value in values}) == 1 or (reading.label and slot.value.kind != "measure")
    if not (values and is_one) or is_of_another_thing(slot, statement, known):
        return None
    value = values[0]
    if is_close_enough(slot, value):
        return Said(statement, slot.value, "stated", share)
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
    if not any(is_telling(word) and word not in noun for word in clause.words_in(start, value.start)):
        topic = words_before_bracket(reading, clause, value.start) + topic
    only_that = Subject.of(_thing_in(topic, clause, is_change), record).share_in(known)
    if slot.noun and not _is_likely_total(slot, statement, value):
        return None
    if is_change and only_that >= _ONLY_THAT and (share >= WELL_NAMED or not topic):
        # A change from some third value may be a change to some other thing.
        return Said(statement, value, "stated" if is_sequel else "changed", share)
    is_undenied = slot.is_denied and not clause.has_cue("negation", start, value.start)
    if is_undenied or is_another_measure(slot, statement, value, known):
        return None
    is_same_field = bool(reading.label) and only_that == 1
    is_named_here = is_same_field or slot.subject.share_in(statement.terms) >= NAMED
    is_in_same_words = value.kind != "url" and " " in slot.lead and slot.lead == lead_of(reading, value)
    is_plain = is_in_same_words or _is_plain(statement, value)
    if topic and is_named_here and min(share, only_that) >= WELL_NAMED and is_plain:
        return Said(statement, value, "stated", share)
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


def _is_current(statement: Statement, value: Value) -> bool:
    _, reading, clause = statement
    is_old = clause.has_cue("source", value.start - 8, value.start)
    is_old = is_old or reading.text.startswith((" →", " ->"), value.end)
    return statement.asserts(value.start) and not is_old and is_settled(reading, clause, value)


def _is_likely_total(slot: Slot, statement: Statement, value: Value) -> bool:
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
