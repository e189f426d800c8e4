"""Corrections in chat that leave their subject to the turns before, as "actually, make it mornings" does."""

from collections.abc import Iterator

from curator.claims.clauses import read
from curator.claims.roles import is_new_value
from curator.claims.sayings import WELL_NAMED, Said
from curator.claims.slots import Slot
from curator.claims.subjects import Statement, is_vague
from curator.evidence.passage import Passage
from curator.evidence.record import Record
from curator.text.cues import cue_terms

_PASSAGES_BACK = 2
_MOST_CORRECTIONS = 200


def afterthoughts(slot: Slot, record: Record) -> Iterator[Said]:
    kind = slot.value.kind
    if kind not in ("daypart", "weekday"):
        return
    keys = frozenset().union(*map(record.postings, sorted(cue_terms(frozenset(["correcting"])))))
    keys = keys and keys & record.holding_any(cue_terms(frozenset([kind])))
    for passage in record.passages(sorted(keys)[-_MOST_CORRECTIONS:]):
        if passage.speaker != "owner":
            continue
        reading = read(passage.text)
        if [value.kind for value in reading.values] != [kind] or not all(map(is_vague, reading.words)):
            continue
        value = reading.values[0]
        clause = next(each for each in reading.clauses if each.values)
        statement = Statement(passage, reading, clause)
        # "Make it Friday" moves one meeting, and "make it Fridays" all of them.
        is_lasting = value.text.endswith("s") or "henceforth" in clause.kinds
        if is_lasting and is_new_value(reading, clause, value) and statement.asserts(value.start):
            share = slot.subject.share_in(_terms_before(passage, record))
            if share >= WELL_NAMED:
                yield Said(statement, value, "changed", share)


def _terms_before(turn: Passage, record: Record) -> frozenset[str]:
    key = turn.moment[1]
    keys = (each for each in range(key - _PASSAGES_BACK, key) if each in record.day_numbers())
    return frozenset().union(*(each.terms for each in record.passages(keys) if each.session == turn.session))
