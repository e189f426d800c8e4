"""How often the claim says that something happens, against the record's word that this changed."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from curator.claims.claim import Claim, Contradiction
from curator.claims.clauses import Clause, Reading, Word, read
from curator.claims.roles import is_telling
from curator.claims.subjects import Statement, Subject, is_other_variant, known_terms, with_heading
from curator.claims.timing import held_since, timing
from curator.evidence.record import Record
from curator.text.cues import cue_table

_NAMED, _ONLY_THAT = 0.8, 0.65
_MOST_WORDS = 12
_NOT_A_SCHEDULE = frozenset(["change", "past", "negation", "condition", "removed"])
_CHANGE = frozenset(["change"])


class _Cadence(NamedTuple):
    seconds: float
    start: int
    end: int
    is_counted: bool = False
    """As "every 10 minutes" is. That is a value, which `find_drift` compares with its like."""


def find_new_cadence(claim: Claim, record: Record) -> Iterator[Contradiction]:
    reading = read(claim.entry.body)
    clause = reading.clauses[0]
    if "habit" not in clause.kinds or clause.kinds & _NOT_A_SCHEDULE or len(clause.words) > _MOST_WORDS:
        return
    if claim.kind == "plan" or len(own := _cadences(reading, clause)) != 1:
        return
    mine, old = own[0], reading.text[own[0].start : own[0].end]
    words = with_heading(_thing(reading.label or clause.words, own), claim)
    if not any(word.is_name or record.is_distinctive(word.key) for word in words):
        return
    known, since = known_terms(claim), held_since(claim, old)
    for statement, _ in Subject.of(words, record).statements(record, _NAMED, _CHANGE, since):
        if timing(statement.passage, claim, since) != "later" or statement.reverts:
            return
        theirs = _cadences(statement.reading, statement.clause)
        new = _new_one(statement, theirs, mine)
        if new is None or is_other_variant(statement, known):
            continue
        topic = _thing(statement.clause.words_in(0, theirs[0].start), theirs)
        if Subject.of(topic, record).share_in(known) < _ONLY_THAT:
            continue
        if new.seconds != mine.seconds and not (new.is_counted and mine.is_counted):
            said = statement.reading.text[new.start : new.end]
            # A time of day belongs to the old schedule, or to the new.
            has_times = any(
                len(each.values) > how.is_counted for each, how in ((clause, mine), (statement.clause, new))
            )
            pairs = () if has_times or _qualifies(clause, mine) else ((old, said),)
            message = f"It says {old}, but a later note says {said}."
            yield Contradiction("changed", "medium", message, statement.cite(), pairs, is_partial=not pairs)
        return


def _cadences(reading: Reading, clause: Clause) -> list[_Cadence]:
    def seconds(table: str, start: int, end: int) -> int:
        return cue_table(table).get(reading.text[start:end].lower(), 0)

    found = [_Cadence(seconds("cadence", c.start, c.end), c.start, c.end) for c in clause.cues_of("cadence")]
    for each, unit in pairwise(clause.cues):
        if "each" in each.kinds and "seconds" in unit.kinds and unit.start == each.end + 1:
            found.append(_Cadence(seconds("seconds", unit.start, unit.end), each.start, unit.end))
    for each in clause.cues_of("each"):
        counted = (
            value for value in clause.values if value.unit == "seconds" and value.start == each.end + 1
        )
        found += [_Cadence(float(value.key), each.start, value.end, is_counted=True) for value in counted]
    return sorted(found, key=lambda cadence: cadence.start)


def _new_one(statement: Statement, cadences: list[_Cadence], mine: _Cadence) -> _Cadence | None:
    clause = statement.clause
    stated = [each for each in cadences if statement.asserts(each.start) and not _qualifies(clause, each)]
    left = [
        each
        for each in stated
        if any(cue.kinds & {"source", "displacing"} and cue.end + 1 == each.start for cue in clause.cues)
    ]
    is_from_mine = any(each.seconds == mine.seconds for each in left)
    new = [e for e in stated if e not in left and (is_from_mine or clause.has_cue("target", 0, e.start))]
    return new[0] if len(new) == 1 else None


def _qualifies(clause: Clause, cadence: _Cadence) -> bool:
    """As in "the weekly report"."""
    return any(word.start == cadence.end + 1 and word.text.isascii() for word in clause.words)


def _thing(words: list[Word], cadences: list[_Cadence]) -> list[Word]:
    return [
        word
        for word in words
        if is_telling(word)
        and not word.kinds & {"nudge", "shift"}
        and not any(each.start <= word.start < each.end for each in cadences)
    ]
