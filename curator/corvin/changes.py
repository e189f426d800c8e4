"""Notes that give an entry's value anew: "moved from 80 to 8080", "now on 2.6", or in the same words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.corvin.subjects import (
    Statement,
    is_in,
    is_telling,
    is_titled_apart,
    known_terms,
    lacking,
    share,
    statements,
)
from curator.corvin.verdict import Contradiction
from curator.retrieval.passage import Passage
from curator.retrieval.reader import IndexReader
from curator.text.clauses import Analysis, Word, analyse, title, within
from curator.text.terms import UNSPACED, ScriptPattern, terms
from curator.text.values import Value
from curator.workspace.claims import Claim

_NAMED, _SAME_SENTENCE = 0.6, 0.8
_EDGES = ' .,;:!。，；：！"“”'
_LONGEST_VALUE = 60
# A thing has one of each. A count or an amount beside its name is as often a part, a limit or a price.
_DRIFTING = ("time", "version")


class _Change(NamedTuple):
    """The stretch of a note that reads "from OLD to NEW"."""

    start: int
    end: int
    old: str
    new: str


def find_changes(claim: Claim, passage: Passage, index: IndexReader) -> Iterator[Contradiction]:
    for statement in statements(passage, "change"):
        is_for_one_day = "day_offset" in statement.clause.kinds and statement.clause.has_value("time")
        if not is_for_one_day:
            change = _change_in(statement)
            yield from _replaced(claim, statement, change, index) if change else _set(claim, statement, index)


def places_of(words: str, text: str) -> list[re.Match[str]]:
    """Where they stand whole: 80 is no part of 8080, 1.80 or -80."""
    letter = rf"[^\W{UNSPACED}]"
    before = rf"(?<!{letter})(?<!{letter}[-./])(?<!\d[,:])(?<![^\w]-)"
    pattern = ScriptPattern(rf"{before}{re.escape(words)}(?!{letter}|[-./]{letter}|[,:]\d)")
    return list(pattern.finditer(text)) if words in text else []


def _change_in(statement: Statement) -> _Change | None:
    text, clause = statement.analysis.text, statement.clause
    start, end = statement.span
    for target in within(clause.cues_of("target"), start, end):
        sources = within(clause.cues_of("source"), start, target.start)
        value = next((v for v in clause.values if 0 <= target.start - v.end <= 1), None)
        # "Editable from GitHub → anyone can write" tells of no change.
        has_verb = any(text[cue.start].isalpha() for cue in within(clause.cues_of("change"), 0, target.end))
        if sources and has_verb:
            start, old = sources[-1].start, text[sources[-1].end : target.start].strip(_EDGES)
        elif value and not text[target.start].isalpha():
            start, old = value.start, value.text
        else:
            continue
        # The new wording runs up to the first function word that the old one lacks.
        stops = within(clause.cues_of("stopwords", "day_offset", "done", "change"), target.end + 2, end)
        end = next((cue.start for cue in stops if text[cue.start : cue.end] not in old.split()), end)
        return _Change(start, end, old, text[target.end : end].strip(_EDGES))
    return None


def _replaced(
    claim: Claim, statement: Statement, change: _Change, index: IndexReader
) -> Iterator[Contradiction]:
    mine, known, before = analyse(claim.entry.body), known_terms(claim), analyse(change.old)
    if lacking(before.words, known) or not mine.keys >= before.keys:
        return
    old, new = _differing(change.old, change.new)
    places = places_of(old, mine.text) if old else []
    topic = within(statement.clause.words, 0, change.start) or statement.analysis.label
    if not places or (new and places_of(new, mine.text)):
        return
    if not _is_about(claim, places[0].start(), topic, statement.passage, index, but=old):
        return
    clause, phrase_end = statement.clause, statement.span[1]
    rest = lacking(within(clause.words, change.end, statement.end), known)
    # "In staging" after the new value makes it another thing's, and "(CET)" belongs to the value.
    is_qualified = bool(within(rest, 0, phrase_end))
    goes_on = any(word.is_name for word in rest) or within(clause.values, change.end, phrase_end)
    fitted = "" if goes_on or is_qualified or len(places) > 1 else _fitted(old, new, mine, places[0].end())
    yield Contradiction(
        "changed",
        "low" if is_qualified else "high",
        f"It says {old}, but a later note {f'says {fitted}' if fitted else 'changes that'}.",
        statement.cite(),
        ((old, fitted),) if fitted else (),
        is_proved=bool(topic and not rest)
        and len(analyse(fitted).words) == len(analyse(old).words)
        and _names_all_of(claim, places[0].start(), statement.passage),
    )


def _fitted(old: str, new: str, mine: Analysis, end: int) -> str:
    """What to write for `old`, which ends at this offset of the entry. Empty where that would be a guess."""
    after = mine.text[end:]
    # From "30" to "45 seconds", where the entry has the unit already.
    endings = (new[cut:] for cut in range(1, len(new)) if new[cut] == " " or not new[cut].isascii())
    new = new.removesuffix(next((ending for ending in endings if after.startswith(ending)), ""))
    before, later = analyse(old), analyse(new)
    # A word more may be a unit or a zone that the entry has another of, or no part of the value at all.
    has_more = len(later.words) > len(before.words) and (before.values or not new.istitle())
    is_alike = [value.kind for value in before.values] == [value.kind for value in later.values]
    return new if is_alike and not has_more and len(new) <= _LONGEST_VALUE else ""


def _names_all_of(claim: Claim, at: int, passage: Passage) -> bool:
    """The note may leave out the entry's verb. Any other word, or heading, may tell two siblings apart."""
    words, theirs = analyse(claim.entry.body).clause_at(at).words, passage.terms | passage.context_terms
    unnamed = lacking(words, theirs)
    verbs = [
        word
        for word in unnamed
        if word.end < at and word.text.islower() and not word.is_name
        if any(word.start - other.end == 1 for other in words)
        and not any(other.start - word.end == 1 for other in words)
    ]
    has_own_title = lacking(title(passage.context).words, known_terms(claim))
    # The title of a whole memory has no sibling.
    is_in_a_section = claim.role != "memory" or claim.entry.context != (claim.file_title,)
    return unnamed == verbs[:1] and not (has_own_title and is_in_a_section and is_titled_apart(claim, theirs))


def _differing(old: str, new: str) -> tuple[str, str]:
    """Without the words that both have at either end. A bare new value replaces only the old one's value."""
    before, after = old.split(" "), new.split(" ")
    for _ in ("start", "end"):
        while min(len(before), len(after)) > 1 and before[0] == after[0]:
            before, after = before[1:], after[1:]
        before, after = before[::-1], after[::-1]
    old, new = " ".join(before), " ".join(after)
    mine, theirs = analyse(old), analyse(new)
    is_bare = not theirs.words and (
        not new or [v.kind for v in theirs.values] == [v.kind for v in mine.values]
    )
    return (mine.values[0].text, new) if is_bare and len(mine.values) == 1 else (old, new)


def _set(claim: Claim, statement: Statement, index: IndexReader) -> Iterator[Contradiction]:
    """The note names only the new value, so each side must have just one of its kind."""
    mine, theirs, cue = analyse(claim.entry.body), statement.analysis, statement.cue
    values = within(statement.clause.values, cue.end, statement.span[1])
    # In "updated 12 products", the number is what was changed and not what it became.
    if len(values) != 1 or (values[0].start - cue.end <= 1 and "target" not in cue.kinds):
        return
    (new,) = values
    olds = [old for old in mine.values if _is_comparable(mine, old, theirs, new)]
    if len(olds) != 1 or olds[0].key in theirs.keys:
        return
    names = [word for word in within(statement.clause.words, new.end, statement.end) if word.is_name]
    topic = (within(statement.clause.words, *statement.span) or theirs.label) + names
    if _is_about(claim, olds[0].start, topic, statement.passage, index):
        message = f"It says {olds[0].text}, but a later note says {new.text}."
        yield Contradiction("changed", "medium", message, statement.cite(), ((olds[0].text, new.text),))


def find_drift(claim: Claim, later: list[Passage], index: IndexReader) -> Contradiction | None:
    """The latest note that sets a time or a version beside the entry's label gives another one."""
    mine = analyse(claim.entry.body)
    old = next((value for value in mine.values if value.kind in _DRIFTING), None)
    # A one-word field, such as `Version:`, is about whatever its heading names.
    is_field = len(mine.label) == 1 and claim.entry.form != "row" and mine.label[0].text.isalpha()
    subject = mine.label + (title(claim.entry.context).words if is_field else [])
    if not old or old.start < mine.label_end or not any(is_telling(word, index) for word in subject):
        return None
    for passage in reversed(later):
        is_on_it = not lacking(subject, passage.terms | passage.context_terms)
        if is_on_it and passage.day > claim.written and (new := _value_beside(subject, old.kind, passage)):
            message = f"It says {old.text}, but a later note says {new.text}."
            is_same = new.key in mine.keys
            return None if is_same else Contradiction("changed", "medium", message, passage.cite(new.start))
    return None


def _value_beside(subject: list[Word], kind: str, passage: Passage) -> Value | None:
    """The one that follows the subject with no other word between them, and is no report of one run."""
    theirs, keys = analyse(passage.text), {word.key for word in subject}
    named = next((word for word in theirs.words if word.key in keys), None)
    if not named:
        return None
    clause = theirs.clause_at(named.start)
    for new in (value for value in clause.values if value.kind == kind and value.start > named.start):
        is_next = all(word.key in keys for word in within(clause.words, named.start, new.start))
        is_one_run = within(clause.cues_of("done", "day_offset"), named.start, new.start)
        return new if is_next and not is_one_run and clause.asserts(clause.end) else None
    return None


def _is_comparable(mine: Analysis, old: Value, theirs: Analysis, new: Value) -> bool:
    """A bare number must have the same word beside it, as in "port 80" and "4 workers"."""

    def beside(analysis: Analysis, value: Value) -> set[tuple[bool, str]]:
        near = (w for w in analysis.words if 0 <= w.start - value.end <= 1 or 0 <= value.start - w.end <= 2)
        return {(word.start > value.start, word.key) for word in near}

    if old.kind != new.kind or old.kind == "date":
        return False
    return old.kind != "number" or bool(beside(mine, old) & beside(theirs, new))


def _is_about(
    claim: Claim, at: int, topic: list[Word], passage: Passage, index: IndexReader, but: str = ""
) -> bool:
    """Each side names what the other speaks of: the entry's value at this offset, and the note's `topic`."""
    mine, known, theirs = analyse(claim.entry.body), known_terms(claim), passage.terms | passage.context_terms
    clause = mine.clause_at(at)
    # What the entry orders, plans or tells as history does not change with the value.
    is_history = "past" in clause.kinds or ("done" in clause.kinds and clause.has_value("date"))
    is_order = within(clause.cues_of("rule"), 0, at)
    if is_history or is_order or not clause.asserts(at) or lacking(topic, known):
        return False
    subject = [word for word in mine.label or within(clause.words, 0, at) if word.text not in but]
    names = [word for word in subject if word.is_name]
    above = title(claim.entry.context).words
    if len(subject) <= 1 and not names and claim.entry.form != "row" and above:
        # A field such as `Version:` takes its subject from its heading.
        return share(above, theirs, index) >= _NAMED or bool(topic and share(subject, theirs, index) == 1)
    is_named = any(is_in(word, theirs) and is_telling(word, index) for word in subject)
    return is_named and not lacking(names[:1], theirs)


def find_restated(claim: Claim, text: str, index: IndexReader) -> tuple[Value, Value] | None:
    """The one value that differs, where the text is otherwise the entry's own sentence."""
    mine, theirs = analyse(claim.entry.body), analyse(text)
    if len(mine.values) != len(theirs.values) or len(mine.words) < 2:
        return None
    pairs = [(old, new) for old, new in zip(mine.values, theirs.values, strict=True) if old.key != new.key]
    if len(pairs) != 1 or not _is_comparable(mine, pairs[0][0], theirs, pairs[0][1]):
        return None
    # "Shelf 1 holds cups" and "Shelf 2 holds cups" are about two shelves.
    is_a_name = pairs[0][0].start < max(mine.label_end, mine.words[1].start)
    shares = share(mine.words, frozenset(terms(text)), index), share(theirs.words, known_terms(claim), index)
    own_names, their_names = ({word.key for word in each.words if word.is_name} for each in (mine, theirs))
    is_same = min(shares) >= _SAME_SENTENCE and own_names == their_names
    is_stated = all(clause.asserts(clause.end) for clause in theirs.clauses)
    return pairs[0] if is_same and is_stated and not is_a_name else None


def find_garbled(claim: Claim, source: Passage) -> Contradiction | None:
    """The same digits in another order, in the note that the entry was written from."""
    theirs = analyse(source.text).values
    for old in analyse(claim.entry.body).values:
        slips = (new for new in theirs if new.kind == old.kind and sorted(new.key) == sorted(old.key))
        new = next(slips, None)
        if new and old.kind.startswith("number") and old.key not in {value.key for value in theirs}:
            message = f"It says {old.text}, but the note that it was written from says {new.text}."
            return Contradiction("garbled", "medium", message, source.cite(), ((old.text, new.text),))
    return None
