"""A value of the claim against the values that the record gives for the same thing."""

import math
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from itertools import islice

from curator.claims.afterthoughts import afterthoughts
from curator.claims.claim import Claim, Confidence, Contradiction
from curator.claims.clauses import read
from curator.claims.doubts import has_twin, is_another_reading, is_deed, is_itemised
from curator.claims.sayings import NAMED, WELL_NAMED, Said, may_give, may_speak_of, saying_in
from curator.claims.slots import Slot, is_comparable, slot_of
from curator.claims.subjects import (
    Statement,
    Subject,
    is_numbered_sibling,
    is_other_variant,
    is_vague,
    known_terms,
    presence,
)
from curator.claims.timing import first_day_to_overtake, held_since, timing
from curator.claims.values import Value, is_same_value
from curator.evidence.passage import Passage
from curator.evidence.record import Record

_LOOSELY_NAMED = 0.3
_GARBLE_WITHIN_DAYS = 2
_MOST_VALUES = 6


def find_drift(claim: Claim, record: Record) -> Iterator[Contradiction]:
    reading, known = read(claim.entry.body), known_terms(claim)
    slots = (slot_of(claim, reading, clause, v, record) for clause in reading.clauses for v in clause.values)
    for slot in islice(filter(None, slots), _MOST_VALUES):
        # Older notes can only silence a finding, so they are read only where a newer one raises it.
        since = min(held_since(claim, slot.value.text), claim.written - timedelta(_GARBLE_WITHIN_DAYS))
        if not _disputing(claim, slot, min(since, first_day_to_overtake(claim)), record):
            continue
        if sayings := _disputing(claim, slot, date.min, record):
            found = _judge(claim, slot, sayings, record)
            if found and not _is_taken_back(slot, sayings[0].statement, known, record):
                yield found


def _disputing(claim: Claim, slot: Slot, since: date, record: Record) -> list[Said]:
    """What the record says of the value, latest first. Nothing if the entry holds the latest value too."""
    reading, known = read(claim.entry.body), known_terms(claim)
    about = list(slot.subject.statements(record, NAMED, since=since, only=partial(may_speak_of, slot)))
    sayings = [
        said
        for statement, share in about
        if not is_numbered_sibling(reading, statement)
        and (said := saying_in(slot, statement, share, known, record))
    ]
    sayings = _following_the_trend(slot, sayings, claim)
    if not any(said.how == "replaced" for said in sayings):
        sayings += _loosely_named(slot, since, known, record)
    sayings += afterthoughts(slot, record) if claim.kind == "preference" else ()
    sayings = sayings or _miscopied(claim, slot, about)
    sayings.sort(key=lambda said: said.statement.order, reverse=True)
    return [] if sayings and any(is_same_value(sayings[0].value, v) for v in reading.values) else sayings


def _is_taken_back(slot: Slot, change: Statement, known: frozenset[str], record: Record) -> bool:
    """ "Undid the ferrule change" names the thing, and not what was changed in it."""
    thing = Subject.of((w for w in slot.subject.words if w not in slot.noun and not is_vague(w)), record)
    later = thing.statements(record, NAMED, frozenset(["revert"]), change.passage.day) if thing.words else ()
    return any(
        each.order > change.order and each.reverts and not is_other_variant(each, known) for each, _ in later
    )


def _loosely_named(slot: Slot, since: date, known: frozenset[str], record: Record) -> list[Said]:
    """A note that gives the entry's very value as the old one need not use all its words, only no others."""
    if len(slot.subject.words) < 2:
        return []
    names, loose = Subject.of((word for word in slot.subject.words if word.is_name), record), []

    def may_replace(passage: Passage) -> bool:
        return names.share_in(passage.terms | passage.context_terms) == 1 and may_give(slot.value, passage)

    for statement, _ in slot.subject.statements(
        record, _LOOSELY_NAMED, frozenset(["change"]), since, may_replace, in_text=True
    ):
        said = saying_in(slot, statement, WELL_NAMED, known, record)
        if said and said.how == "replaced":
            clause = statement.clause
            topic = [word for word in clause.words_in(0, said.value.start) if not is_vague(word)]
            if any(record.is_distinctive(word.key) for word in topic) and all(
                presence(word, known) for word in topic
            ):
                loose.append(said)
    return loose


def _miscopied(claim: Claim, slot: Slot, about: list[tuple[Statement, float]]) -> list[Said]:
    """The same digits in another order, in a note from just before, are a slip however it is worded."""
    digits = sorted(filter(str.isdigit, slot.value.text))
    return [
        Said(statement, value, "stated", share)
        for statement, share in about
        if share >= WELL_NAMED and 0 < (claim.written - statement.passage.day).days <= _GARBLE_WITHIN_DAYS
        for value in statement.clause.values
        if sorted(filter(str.isdigit, value.text)) == digits
        and len(digits) > 1
        and is_comparable(slot, value, statement)
        and statement.asserts(value.start)
    ]


def _following_the_trend(slot: Slot, sayings: list[Said], claim: Claim) -> list[Said]:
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


def _judge(claim: Claim, slot: Slot, sayings: list[Said], record: Record) -> Contradiction | None:
    latest, old = sayings[0], slot.value
    since = held_since(claim, old.text)
    when = timing(latest.statement.passage, claim, since)
    run = [
        said
        for said in _until_agreement(sayings, old)
        if timing(said.statement.passage, claim, since) != "earlier"
    ]
    replaced = any(said.how == "replaced" and said.share >= WELL_NAMED for said in run)
    confidence: Confidence
    if is_deed(slot) and old.kind in ("number", "measure") and not replaced:
        return _garbled(claim, slot, sayings, record)
    if when == "later" and (replaced or latest.how == "changed"):
        confidence = "high" if replaced or any(word.is_name for word in slot.subject.words) else "medium"
    elif when == "later":
        days = {said.statement.passage.day for said in run if said.statement.passage.dated}
        is_plain = claim.kind != "rule" or _is_same_sentence(slot, latest.statement)
        is_sure = latest.how == "replaced" or (
            latest.statement.passage.dated and is_plain and not has_twin(slot)
        )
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
    # An entry that tells who raised a figure must not be given someone else's.
    is_retold = latest.how == "replaced" and "change" in slot.clause.kinds
    is_guess = is_retold or is_deed(slot) or has_twin(slot) or _wavers(old, run, since)
    if is_itemised(slot) or (is_guess and not replaced):
        return Contradiction("changed", confidence, message, latest.statement.cite(), is_partial=True)
    return Contradiction("changed", confidence, message, latest.statement.cite(), ((old.text, new),))


def _is_same_sentence(slot: Slot, statement: Statement) -> bool:
    """Word for word, but for the value."""
    mine, theirs = ([word.key for word in each.words] for each in (slot.clause, statement.clause))
    return mine == theirs and slot.clause.kinds == statement.clause.kinds


def _wavers(old: Value, run: list[Said], since: date) -> bool:
    """Amounts that go both up and down are readings, or count different things."""
    if old.kind not in ("number", "measure") or run[0].how != "stated":
        return False
    days = {said.statement.passage.day: said.value for said in reversed(run)}
    later = (value for day, value in days.items() if day > since and value.kind == old.kind)
    amounts = [float(value.key) for value in (old, *later)]
    return amounts not in (sorted(amounts), sorted(amounts, reverse=True))


def _garbled(claim: Claim, slot: Slot, sayings: list[Said], record: Record) -> Contradiction | None:
    source, old = sayings[0], slot.value
    passage = source.statement.passage
    is_copied = 0 <= (claim.written - passage.day).days <= _GARBLE_WITHIN_DAYS and passage.dated
    is_untouched = len(claim.lineage.revisions) == 1 and not claim.lineage.weak
    # In a row with several such values, the note may give the one of another column or another row.
    is_alone = (
        sum(value.unit == old.unit for value in read(claim.entry.body).values if value.kind == old.kind) == 1
    )
    is_clear = (is_alone or claim.entry.form != "row") and not has_twin(slot)
    is_clear = is_clear and not is_another_reading(slot, source.statement, source.value)
    if not (is_copied and is_untouched and is_clear) or any(
        not is_same_value(said.value, source.value) for said in sayings
    ):
        return None
    about = (statement for statement, _ in slot.subject.statements(record, NAMED / 2))
    if any(is_same_value(value, old) for statement in about for value in statement.reading.values):
        return None
    new = _spelled_like(old, source.value)
    noun = _counted(claim, slot)
    message = f"It says {old.text}{noun}, but the note that it was written from says {new}{noun}."
    return Contradiction("garbled", "medium", message, source.statement.cite(), ((old.text, new),))


def _counted(claim: Claim, slot: Slot) -> str:
    """What follows a count in the entry, as " tools" follows 5."""
    return claim.entry.body[slot.value.end : slot.noun[-1].end] if slot.noun else ""


def _until_agreement(sayings: list[Said], value: Value) -> Iterator[Said]:
    for said in sayings:
        if is_same_value(said.value, value):
            return
        yield said


def _spelled_like(old: Value, new: Value) -> str:
    if old.kind == "version":
        return ("v" if old.text[0] in "vV" else "") + new.text.lstrip("vV")
    return new.text
