"""Notes that give an entry's value anew: "moved from 80 to 8080", "now on 2.6", or in the same words."""

import re
from collections.abc import Iterator
from itertools import takewhile

from curator.claims.claim import Claim, Contradiction
from curator.claims.clauses import Clause, Reading, Word, read, within
from curator.claims.subjects import Statement, is_in, is_telling, known_terms, share, statements
from curator.claims.values import Value
from curator.evidence.passage import Passage
from curator.evidence.reader import IndexReader
from curator.text.cues import Cue
from curator.text.terms import UNSPACED, terms

_NAMED, _SAME_SENTENCE = 0.6, 0.8
_EDGES = ' .,;:!。，；：！"“”'
_LONGEST_VALUE, _MOST_VALUES = 60, 3


def find_changes(claim: Claim, passage: Passage, index: IndexReader) -> Iterator[Contradiction]:
    for statement in statements(passage, "change"):
        if sides := _sides(statement):
            yield from _from_old_to_new(claim, statement, *sides, index)
        else:
            yield from _to_new(claim, statement, index)


def places_of(words: str, text: str) -> list[re.Match[str]]:
    """Where they stand whole: 80 is no part of 8080, 1.80 or -80."""
    letter = rf"[^\W{UNSPACED}]"
    before = rf"(?<!{letter})(?<!{letter}[-./])(?<!\d[,:])(?<![^\w]-)"
    return list(re.finditer(rf"{before}{re.escape(words)}(?!{letter}|[-./]{letter}|[,:]\d)", text))


def _sides(statement: Statement) -> tuple[int, str, str] | None:
    """Where the change starts, and the old and new wording. The new one is empty if its end is unclear."""
    _, reading, clause, _ = statement
    start, end = statement.span
    targets = [cue for cue in clause.cues_of("target") if start <= cue.start < end]
    for target in targets:
        sources = [cue for cue in clause.cues_of("source") if start <= cue.start and cue.end < target.start]
        value = next((v for v in clause.values if 0 <= target.start - v.end <= 1), None)
        # "Editable from GitHub → anyone can write" tells of no change.
        has_verb = any(
            reading.text[cue.start].isalpha() for cue in within(clause.cues_of("change"), 0, target.end)
        )
        if sources and has_verb:
            old, at = reading.text[sources[-1].end : target.start], sources[-1].start
        elif value and not reading.text[target.start].isalpha():
            old, at = value.text, value.start
        else:
            continue
        old = old.strip(_EDGES)
        return at, old, _new_wording(reading, clause, target, end, old)
    return None


def _new_wording(reading: Reading, clause: Clause, target: Cue, end: int, old: str) -> str:
    """Up to the first function word that the old wording lacks, if no value comes after that."""
    for cue in within(clause.cues_of("glue", "day_offset", "done", "change"), target.end + 2, end):
        if reading.text[cue.start : cue.end] not in old.split():
            end = cue.start
            break
    if within(clause.values, end, reading.phrase(clause, target.start)[1]):
        return ""
    new = reading.text[target.end : end].strip(_EDGES)
    return new if len(new) <= _LONGEST_VALUE else ""


def _from_old_to_new(
    claim: Claim, statement: Statement, at: int, old: str, new: str, index: IndexReader
) -> Iterator[Contradiction]:
    mine, known, before = read(claim.entry.body), known_terms(claim), read(old)
    keys = {value.key for value in mine.values}
    if not all(is_in(word, known) for word in before.words) or not keys >= {v.key for v in before.values}:
        return
    old, new = _differing(old, new)
    places = places_of(old, mine.text) if old else []
    if not places or (new and places_of(new, mine.text)):
        return
    topic = within(statement.clause.words, 0, at) or statement.reading.label
    if not _is_about(claim, places[0].start(), topic, statement.passage, index, but=old):
        return
    # "03:00" to "05:00 CET" does not fit an entry that says "03:00 UTC".
    follows = any(0 <= word.start - places[0].end() <= 1 for word in mine.words)
    unit = mine.text[places[0].end() :]
    for ending in (new[cut:] for cut in range(1, len(new)) if new[cut] == " " or not new[cut].isascii()):
        if unit.startswith(ending):
            new, follows = new.removesuffix(ending), False
            break
    fits = len(places) == 1 and not (follows and read(new).words and not read(old).words)
    message = f"It says {old}, but a later note {f'says {new}' if new else 'changes that'}."
    pairs = ((old, new),) if new and fits else ()
    is_named = all(is_in(word, known) for word in topic) and bool(topic)
    is_proved = is_named and bool(read(old).values or read(new).values or not old.isascii())
    yield Contradiction("changed", "high", message, statement.cite(), pairs, is_proved=is_proved)


def _differing(old: str, new: str) -> tuple[str, str]:
    """Without the words that both have at either end. A bare new value replaces only the old one's value."""
    before, after = old.split(" "), new.split(" ")
    for _ in ("start", "end"):
        while min(len(before), len(after)) > 1 and before[0] == after[0]:
            before, after = before[1:], after[1:]
        before, after = before[::-1], after[::-1]
    old, new = " ".join(before), " ".join(after)
    mine, theirs = read(old), read(new)
    is_bare = not theirs.words and (
        not new or [v.kind for v in theirs.values] == [v.kind for v in mine.values]
    )
    return (mine.values[0].text, new) if is_bare and len(mine.values) == 1 else (old, new)


def _to_new(claim: Claim, statement: Statement, index: IndexReader) -> Iterator[Contradiction]:
    """The note names only the new value, so each side must have just one of its kind."""
    mine, theirs = read(claim.entry.body), statement.reading
    for new in within(statement.clause.values, statement.cue.end, statement.span[1])[:1]:
        olds = [old for old in mine.values if _is_comparable(mine, old, theirs, new)]
        if len(olds) != 1 or any(value.key == olds[0].key for value in theirs.values):
            continue
        topic = within(statement.clause.words, *statement.span) or theirs.label
        is_known = all(is_in(word, known_terms(claim)) for word in topic)
        if is_known and _is_about(claim, olds[0].start, topic, statement.passage, index):
            message = f"It says {olds[0].text}, but a later note says {new.text}."
            yield Contradiction("changed", "medium", message, statement.cite(), ((olds[0].text, new.text),))


def find_drift(claim: Claim, later: list[Passage], index: IndexReader) -> Contradiction | None:
    """The latest note that sets a value beside the entry's subject gives another one."""
    mine = read(claim.entry.body)
    for old in mine.values[:_MOST_VALUES]:
        subject = mine.label or within(mine.words, old.end, mine.phrase(mine.clauses[0], old.start)[1])[:2]
        # A one-word field, such as `URL:`, is about whatever its heading names.
        is_field = len(mine.label) == 1 and claim.entry.form != "row" and mine.label[0].text.isalpha()
        subject += read(claim.entry.context[-1]).words[:2] if is_field and claim.entry.context else []
        is_deed = not mine.label and "done" in mine.kinds
        if is_deed or mine.values[0].start < mine.label_end or not any(is_telling(w, index) for w in subject):
            continue
        said = [
            (passage, new)
            for passage in later
            if passage.day > claim.written
            and all(is_in(w, passage.terms | passage.context_terms) for w in subject)
            if (new := _value_given(mine, old, subject, read(passage.text)))
        ]
        run = list(takewhile(lambda each: each[1].key not in {v.key for v in mine.values}, reversed(said)))
        if run:
            passage, new = run[0]
            is_settled = len(run) > 1 and run[1][1].key == new.key
            message = f"It says {old.text}, but a later note says {new.text}."
            pairs = ((old.text, new.text),) if is_settled else ()
            return Contradiction("changed", "medium", message, passage.cite(new.start), pairs)
    return None


def _value_given(mine: Reading, old: Value, subject: list[Word], theirs: Reading) -> Value | None:
    """The comparable value that stands next to the subject, with no other word between them."""
    keys = {word.key for word in subject}
    named = [word for word in theirs.words if word.key in keys]
    for clause in theirs.clauses if named else ():
        for new in clause.values:
            between = within(theirs.words, min(named[-1].end, new.end), max(named[0].start, new.start))
            is_next = all(word.key in keys for word in between) and (
                new.start > named[0].start or not mine.label
            )
            if is_next and clause.asserts(new.start) and _is_comparable(mine, old, theirs, new):
                return new
    return None


def _is_comparable(mine: Reading, old: Value, theirs: Reading, new: Value) -> bool:
    """A bare number must have the same word beside it, as in "port 80" and "4 workers"."""

    def beside(reading: Reading, value: Value) -> set[tuple[bool, str]]:
        near = (w for w in reading.words if 0 <= w.start - value.end <= 1 or 0 <= value.start - w.end <= 2)
        return {(word.start > value.start, word.key) for word in near}

    if old.kind != new.kind or old.kind == "date":
        return False
    return old.kind != "number" or bool(beside(mine, old) & beside(theirs, new))


def _is_about(
    claim: Claim, at: int, topic: list[Word], passage: Passage, index: IndexReader, but: str = ""
) -> bool:
    """Each side names what the other speaks of: the entry's value at this offset, and the note's `topic`."""
    mine, known, theirs = read(claim.entry.body), known_terms(claim), passage.terms | passage.context_terms
    clause = next(each for each in mine.clauses if at < each.end)
    subject = [word for word in mine.label or within(clause.words, 0, at) if word.text not in but]
    names = [word for word in subject if word.is_name]
    above = read(claim.entry.context[-1]).words if claim.entry.context else []
    if len(subject) <= 1 and not names and claim.entry.form != "row" and above:
        # A field such as `Version:` takes its subject from its heading.
        is_named = share(above, theirs, index) >= _NAMED or bool(topic and share(subject, theirs, index) == 1)
    else:
        is_named = any(is_in(w, theirs) and is_telling(w, index) for w in subject)
        is_named = is_named and all(is_in(word, theirs) for word in names[:1])
    has_other_name = any(word.is_name and not is_in(word, known) for word in topic)
    return is_named and not has_other_name and share(topic, known, index) >= _NAMED


def find_restated(claim: Claim, text: str, index: IndexReader) -> tuple[Value, Value] | None:
    """The one value that differs, where the text is otherwise the entry's own sentence."""
    mine, theirs = read(claim.entry.body), read(text)
    if len(mine.values) != len(theirs.values) or len(mine.words) < 2:
        return None
    pairs = [(old, new) for old, new in zip(mine.values, theirs.values, strict=True) if old.key != new.key]
    if len(pairs) != 1 or not _is_comparable(mine, pairs[0][0], theirs, pairs[0][1]):
        return None
    # "Shelf 1 holds cups" and "Shelf 2 holds cups" are about two shelves.
    is_a_name = pairs[0][0].start < max(mine.label_end, mine.words[1].start)
    shares = share(mine.words, frozenset(terms(text)), index), share(theirs.words, known_terms(claim), index)
    names = ({word.key for word in each.words if word.is_name} for each in (mine, theirs))
    is_same = min(shares) >= _SAME_SENTENCE and next(names) == next(names)
    is_stated = all(clause.asserts(clause.end) for clause in theirs.clauses)
    return pairs[0] if is_same and is_stated and not is_a_name else None


def find_garbled(claim: Claim, source: Passage) -> Contradiction | None:
    """The same digits in another order, in the note that the entry was written from."""
    theirs = read(source.text).values
    for old in read(claim.entry.body).values:
        slips = (new for new in theirs if new.kind == old.kind and sorted(new.key) == sorted(old.key))
        new = next(slips, None)
        if new and old.kind.startswith("number") and old.key not in {value.key for value in theirs}:
            message = f"It says {old.text}, but the note that it was written from says {new.text}."
            return Contradiction("garbled", "medium", message, source.cite(), ((old.text, new.text),))
    return None
