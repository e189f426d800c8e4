"""A thing that the claim relies on against the record's word that it is gone."""

from collections.abc import Iterator

from curator.claims.claim import Claim, Confidence, Contradiction
from curator.claims.clauses import Clause, Reading, Word, read
from curator.claims.subjects import (
    Statement,
    Subject,
    is_vague,
    kinds_above,
    known_terms,
    presence,
    with_heading,
)
from curator.claims.timing import first_day_to_overtake, timing
from curator.evidence.record import Record
from curator.text.cues import Cue

_MOST_THINGS = 5
_SHORT_ENTRY_WORDS = 12
_KNOWS_IT = frozenset(["removed", "ceased", "displacing", "replacing"])
_NOT_RELYING = frozenset(["negation", "lesson", "past", "broken", "aversion"])
_IN_USE = frozenset(["revert", "healthy", "link", "done"])
_FOR_GOOD = ("removed", "parted")
_MESSAGES = {
    "removed": "A later note says that {} is no longer in use.",
    "parted": "A later note says that {} is no longer in use.",
    "ousting": "A later note says that {} has been replaced.",
    "broken": "A later note says that {} does not work, and none says that it does again.",
}


def find_removal(claim: Claim, record: Record) -> Iterator[Contradiction]:
    reading, known = read(claim.entry.body), known_terms(claim)
    knows_it = (reading.kinds | kinds_above(claim.entry.context)) & _KNOWS_IT
    if claim.kind == "plan" or reading.text.endswith((":", "：")) or reading.clauses[0].kinds & _NOT_RELYING:
        return
    sole = _sole_holder(reading)
    things = [(sole, ("removed",))] if sole else [] if knows_it else _relied_on(claim, reading, record)
    for thing, kinds in things:
        subject, endings = Subject.of([thing], record), (*kinds, "parted", *["ousting"] * thing.is_name)
        for statement, _ in subject.statements(record, 1.0, frozenset(endings), first_day_to_overtake(claim)):
            cues = ((kind, cue) for kind in endings for cue in statement.clause.cues_of(kind))
            ending = next(
                (
                    (kind, cue)
                    for kind, cue in cues
                    if _ends(statement, cue, thing, known) or (sole and _shares_job(statement, cue, sole))
                ),
                None,
            )
            if ending is None or _is_namesake(thing, reading, statement):
                continue
            when = timing(statement.passage, claim)
            since = subject.statements(record, 1.0, _IN_USE, statement.passage.day)
            in_use_later = any(
                each.order > statement.order and _shows_in_use(each, thing) for each, _ in since
            )
            is_main = thing in reading.label or len(reading.words) <= _SHORT_ENTRY_WORDS
            confidence: Confidence = "medium"
            is_for_good = thing in reading.label and ending[0] in _FOR_GOOD
            if in_use_later or (when != "later" and not is_for_good and not claim.lineage.weak):
                confidence = "low"
            elif when == "later" and is_main and statement.passage.dated and ending[0] in _FOR_GOOD:
                confidence = "high"
            words = _object(statement, ending[1])
            name = (
                thing.text if thing.text.isascii() else statement.reading.text[words[0].start : words[-1].end]
            )
            message = _MESSAGES[ending[0]].format(name)
            # What is out of order may be mended tomorrow, so its entry stays.
            is_partial = ending[0] == "broken" or bool(sole)
            yield Contradiction("removed", confidence, message, statement.cite(), is_partial=is_partial)
            break


def _sole_holder(reading: Reading) -> Word | None:
    """The name in "relay.py is the only dispatcher"."""
    clause = reading.clauses[0]
    for cue in clause.cues_of("exclusive")[:1]:
        start = reading.phrase(clause, cue.start)[0]
        words = clause.words_in(start, cue.start)
        if len(words) == 1 and words[0].is_name and clause.has_cue("copula", start, cue.start):
            return words[0]
    return None


def _shares_job(statement: Statement, cue: Cue, holder: Word) -> bool:
    """Once any part of it is replaced, it is no longer the only one."""
    is_named = any(word.key == holder.key for word in _object(statement, cue)[:1])
    return "ousting" in cue.kinds and is_named and statement.asserts(cue.start)


def _is_namesake(thing: Word, reading: Reading, statement: Statement) -> bool:
    """The Billing API is not every API, and POST is not a post."""
    said = [word.text for word in statement.clause.words if presence(thing, frozenset([word.key]))]
    if said and thing.text.rpartition("/")[2].isupper() and not any(map(str.isupper, said)):
        return True
    passage = statement.passage
    return any(
        word.end + 1 == thing.start
        and (word.is_name or word in reading.label)
        and not is_vague(word)
        and not presence(word, passage.terms | passage.context_terms)
        for word in reading.words
    )


def _is_said_to_work(reading: Reading) -> bool:
    """As a status of its own, and not in the middle of a description."""
    clause = reading.clauses[0]
    cues = (cue for cue in clause.cues if cue.kinds & {"healthy", "finished"})
    spans = (reading.phrase(clause, cue.start) for cue in cues if not _qualifies(clause, cue))
    return any(start <= reading.label_end or len(clause.words_in(start, end)) <= 1 for start, end in spans)


def _qualifies(clause: Clause, cue: Cue) -> bool:
    """As in "completed tasks"."""
    return any(word.start == cue.end + 1 and word.text.isalpha() for word in clause.words)


def _relied_on(claim: Claim, reading: Reading, record: Record) -> list[tuple[Word, tuple[str, ...]]]:
    """What the entry is about, uses or likes, each with the kinds of cue that would end that."""
    clause, found = reading.clauses[0], []
    condition = next((cue.start for cue in clause.cues_of("condition")), clause.end)
    words = [word for word in clause.words_in(0, condition) if not is_vague(word)]
    if condition < clause.end and not clause.has_cue("link", 0, condition):
        return []
    if not words and clause.kinds & {"healthy"} and claim.entry.context:
        # `Status: working` speaks for the thing that its heading names.
        above = [word for word in with_heading([], claim) if not is_vague(word)]
        return [(above[0], ("removed", "broken"))] if above[:1] and above[0].is_name else []
    liking = next(iter(clause.cues_of("preference")), None)
    using = next((cue for cue in clause.cues_of("link") if "glue" not in cue.kinds), None)
    for word in words:
        following = clause.words_in(word.end, clause.end)[:1]
        is_classed = any("kind" in each.kinds and each.start - word.end <= 1 for each in following)
        is_used = (
            using is not None
            and using.end <= word.start
            and using.start >= reading.phrase(clause, word.start)[0]
        )
        means = "means" if "link" in clause.kinds else "instrument"
        is_means = word is words[-1] and clause.has_cue(means, word.start - 8, word.start)
        is_used = is_used or (is_means and len(reading.words) <= _SHORT_ENTRY_WORDS // 2)
        is_named = word.is_name or word.text[0].isupper()
        is_rare = record.is_distinctive(word.key)
        is_heading = word in reading.label and (
            word.is_name
            or (len([w for w in reading.label if not is_vague(w)]) == 1 and (is_named or is_rare))
        )
        endings: tuple[str, ...] = ()
        if liking and liking.end <= word.start < reading.phrase(clause, liking.start)[1]:
            endings = ("removed",)
        elif is_heading and _is_said_to_work(reading):
            endings = ("removed", "broken")
        elif (
            is_heading
            or (word is words[0] and word.is_name)
            or ((is_classed or is_used) and (is_named or is_rare))
        ):
            endings = ("removed",)
        if endings:
            found.append((word, endings))
    return sorted(found, key=lambda item: -record.rarity(item[0].key))[:_MOST_THINGS]


def _object(statement: Statement, cue: Cue) -> list[Word]:
    _, reading, clause = statement
    start, end = reading.phrase(clause, cue.start)
    reasons = (each for each in clause.cues if each.kinds & {"because", "aside"})
    end = min([end, *(each.start for each in reasons if each.start >= cue.end)])
    after, before = clause.words_in(cue.end, end), clause.words_in(start, cue.start)
    if "parted" in cue.kinds:
        # "Shut Miniflux down": the verb's second half follows its object.
        return after if after and clause.has_cue("particle", after[-1].end, end) else []
    leads = [
        each for each in clause.cues if each.kinds & {"source", "target"} and 0 <= each.start - cue.end <= 1
    ]
    if leads or any(cue.end <= value.start < end and value.kind != "date" for value in clause.values):
        # "Removed from git" and "dropped to zero" end nothing.
        return []
    if after and ("broken" in cue.kinds or ("ceased" in cue.kinds and len(before) > 1)):
        return []
    if "ousting" in cue.kinds:
        # "X replaces Y" is how designs are worded too, so something must show that X is there.
        return after if "ceased" in cue.kinds or reading.kinds & {"done", "healthy"} else []
    if after or before:
        return after or before
    if start == reading.label_end:
        return reading.label
    if reading.text[end : end + 1] in ")）|":
        return []
    start, end = reading.phrase(clause, end + 2)
    return [] if any(start <= value.start < end for value in clause.values) else clause.words_in(start, end)


def _ends(statement: Statement, cue: Cue, thing: Word, known: frozenset[str]) -> bool:
    """The thing itself must be what goes: not its log, and not from some other place."""
    words = [word for word in _object(statement, cue) if "kind" not in word.kinds]
    is_named = any(presence(thing, frozenset([w.key])) or presence(w, frozenset([thing.key])) for w in words)
    # "Felix gave up chess" says nothing of anyone else's chess.
    if "ceased" in cue.kinds or statement.clause.has_cue("filler", 0, cue.start):
        start = statement.reading.phrase(statement.clause, cue.start)[0]
        words += [word for word in statement.clause.words_in(start, cue.start) if not is_vague(word)]
    is_all_known = all(presence(word, known) for word in words)
    return (
        is_named and is_all_known and "partial" not in statement.clause.kinds and statement.asserts(cue.start)
    )


def _shows_in_use(statement: Statement, thing: Word) -> bool:
    clause = statement.clause
    is_named = any(word.key == thing.key for word in clause.words)
    is_alive = bool(clause.kinds & _IN_USE) and not clause.kinds & {"removed", "past", "broken"}
    return is_named and is_alive and statement.asserts(clause.end)
