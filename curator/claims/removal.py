"""A thing that the claim relies on against the record's word that it is gone."""

from collections.abc import Iterator

from curator.claims.claim import Claim, Confidence, Contradiction
from curator.claims.clauses import Reading, Word, read
from curator.claims.subjects import Statement, Subject, is_vague, known_terms, presence
from curator.claims.timing import timing
from curator.evidence.record import Record
from curator.text.cues import Cue

_MOST_THINGS = 4
_SHORT_ENTRY_WORDS = 12
_KNOWS_IT = frozenset(["removed", "ceased", "displacing", "replacing"])
_IN_USE = frozenset(["revert", "healthy", "link", "done"])


def find_removal(claim: Claim, record: Record) -> Iterator[Contradiction]:
    reading, known = read(claim.entry.body), known_terms(claim)
    first = reading.clauses[0]
    above = read(claim.entry.context[-1]).kinds if claim.entry.context else frozenset()
    if claim.kind == "event" or (reading.kinds | above) & _KNOWS_IT or first.kinds & {"negation", "lesson", "past"}:
        return
    kinds = ("removed", "ceased") if claim.kind == "preference" else ("removed",)
    for thing in _things(claim, reading, record):
        in_use_later = False
        for statement, _ in Subject.of([thing], record).statements(record, 1.0):
            when = timing(statement.passage, claim)
            if when == "earlier":
                break
            cues = (cue for kind in kinds for cue in statement.clause.cues_of(kind))
            if not any(_removes(statement, cue, thing, known) for cue in cues):
                in_use_later = in_use_later or _shows_in_use(statement, thing)
                continue
            is_main = thing in reading.label or len(reading.words) <= _SHORT_ENTRY_WORDS
            is_sure = when == "later" and is_main and statement.passage.dated
            confidence: Confidence = "low" if in_use_later else "high" if is_sure else "medium"
            gone = "no longer holds" if "ceased" in statement.clause.kinds else "was removed"
            name = _whole_name(statement, thing)
            message = f"A later note says that {'the liking for ' * (claim.kind == 'preference' and gone != 'was removed')}{name} {gone}."
            yield Contradiction("removed", confidence, message, statement.cite())
            break


def _things(claim: Claim, reading: Reading, record: Record) -> list[Word]:
    words = [word for word in reading.label if not is_vague(word)]
    if not words or len(reading.words) <= _SHORT_ENTRY_WORDS:
        words += [word for word in reading.clauses[0].words if not is_vague(word) and word not in words]
    fit = [w for w in words if w.is_name or w in reading.label or record.is_distinctive(w.key) or claim.kind == "preference"]
    return sorted(fit, key=lambda word: -record.rarity(word.key))[: _MOST_THINGS * 2 if not reading.text.isascii() else _MOST_THINGS]


def _object(statement: Statement, cue: Cue) -> list[Word]:
    _, reading, clause = statement
    start, end = reading.phrase(clause, cue.start)
    end = min([end, *(each.start for each in clause.cues_of("because") if each.start >= cue.end)])
    after, before = clause.words_in(cue.end, end), clause.words_in(start, cue.start)
    if not after and not before:
        return reading.label if cue.start > reading.label_end else clause.words_in(*reading.phrase(clause, end + 2))
    return [word for word in after or before if "preference" not in word.kinds]


def _removes(statement: Statement, cue: Cue, thing: Word, known: frozenset[str]) -> bool:
    """The thing itself must be what goes: not its log, and not from some other place."""
    words = [word for word in _object(statement, cue) if "kind" not in word.kinds]
    is_named = any(presence(thing, frozenset([word.key])) or presence(word, frozenset([thing.key])) for word in words)
    is_all_known = all(presence(word, known) for word in words)
    return is_named and is_all_known and "partial" not in statement.clause.kinds and statement.asserts(cue.start)


def _shows_in_use(statement: Statement, thing: Word) -> bool:
    clause = statement.clause
    is_named = any(word.key == thing.key for word in clause.words)
    return is_named and bool(clause.kinds & _IN_USE) and not clause.kinds & {"removed", "past"} and statement.asserts(clause.end)


def _whole_name(statement: Statement, thing: Word) -> str:
    """A Chinese word is read as pairs of characters; put the run together again."""
    if thing.text.isascii():
        return thing.text
    cue = next(cue for cue in statement.clause.cues if cue.kinds & {"removed", "ceased"})
    words = _object(statement, cue) or [thing]
    return statement.reading.text[words[0].start : words[-1].end]
