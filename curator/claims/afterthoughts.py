"""Corrections in chat that leave their subject to the turns before, as "actually, make it mornings" does."""

from collections.abc import Iterator

from curator.claims.clauses import read
from curator.claims.roles import is_new_value
from curator.claims.sayings import WELL_NAMED, Said
from curator.claims.slots import Slot
from curator.claims.subjects import Statement, is_vague
from curator.evidence.passage import VOICES, Passage
from curator.evidence.record import Record, Watch
from curator.text.cues import cue_terms

_PASSAGES_BACK = 2
_MOST_CORRECTIONS = 200


def afterthoughts(slot: Slot, record: Record) -> Iterator[Said]:
    kind = slot.value.kind
    if kind not in ("daypart", "weekday"):
        return
    columns, correcting = record.columns, cue_terms(frozenset(["correcting"]))
    record.watch(Watch(dict.fromkeys(correcting, 1), least=1, in_context=0))
    is_likely = columns.holding_any(correcting) & columns.holding_any(cue_terms(frozenset([kind])))
    keys = columns.keys[is_likely & (columns.voices == VOICES.index("owner"))]
    for passage in record.passages(keys[-_MOST_CORRECTIONS:].tolist()):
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
    before = record.passages(range(key - _PASSAGES_BACK, key))
    return frozenset().union(*(each.terms for each in before if each.session == turn.session))
