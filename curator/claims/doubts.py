"""Reasons to doubt that another value overtakes a slot's, or that writing it in would mend the entry."""

import re

from curator.claims.roles import bracket_at, noun_of, rate_of, transitions
from curator.claims.slots import Slot, title_words
from curator.claims.subjects import Statement, presence
from curator.claims.values import Value, is_same_value

_AMOUNTS = ("number", "measure")
_LIKELY_FACTOR = 10
_ROUGHLY = 1.1
_LEAST_IDENTIFIER = 100
_BREAKDOWN = re.compile(r" ?[(（:：] ?([^()（）;；]{1,300})")
_SUM = re.compile(r" \+ \d")
_ITEM_END = re.compile(r"[,，、/+]")


def is_deed(slot: Slot) -> bool:
    """ "Imported 40 invoices" stays true, however many are imported later."""
    clause, value = slot.clause, slot.value
    if slot.reading.label_end or clause.kinds & {"change", "habit", "now", "copula", "chosen", "bound"}:
        return False
    first = min([clause.values[0].start, *(word.start for word in clause.words[:1])])
    opening = (cue for cue in clause.cues if cue.start <= first)
    is_past = any(word.start == first and word.text.endswith("ed") for word in clause.words[:1])
    is_past = is_past or any(cue.kinds & {"done", "did"} for cue in opening)
    return is_past and not clause.has_cue("target", value.start - 4, value.start)


def is_of_another_thing(slot: Slot, statement: Statement, known: frozenset[str]) -> bool:
    """The same field under the heading of something else."""
    passage = statement.passage
    if not (slot.home and statement.reading.label and (theirs := title_words(passage.context))):
        return False
    # "Acme API" and "Zenith API" share a word, but the name comes first.
    return not (presence(slot.home[0], passage.terms | passage.context_terms) or presence(theirs[0], known))


def is_another_reading(slot: Slot, statement: Statement, value: Value) -> bool:
    """A slip changes one value. Where the others differ too, the note counted at another time."""
    mine, theirs = (
        {(each.kind, each.unit, each.key) for each in clause.values if each.start != skipped.start}
        for clause, skipped in ((slot.clause, slot.value), (statement.clause, value))
    )
    return not mine & theirs and bool({each[:2] for each in mine} & {each[:2] for each in theirs})


def is_another_change(slot: Slot, statement: Statement, old: Value, new: Value) -> bool:
    """ "6 drafts → 1 letter" changes no value, and two changes from one start are changes to two things."""
    nouns = [noun_of(statement.reading, statement.clause, value) for value in (old, new)]
    if all(nouns) and not {word.key for word in nouns[0]} & {word.key for word in nouns[1]}:
        return True
    starts = (start for start, end in transitions(slot.clause) if end is slot.value)
    return any(is_same_value(start, old) for start in starts) and not is_same_value(new, slot.value)


def is_another_measure(slot: Slot, statement: Statement, value: Value, known: frozenset[str]) -> bool:
    """For a value that is only stated, with no word of change."""
    mine, (_, reading, clause) = slot.value, statement
    if clause.has_cue("indefinite", clause.start, clause.start + len(" another")) and clause.words_in(
        0, value.start
    ):
        # "A bigger plan costs $20" is not about this plan.
        return not slot.clause.has_cue("indefinite", 0, mine.start) and not slot.noun
    said = statement.passage.terms | statement.passage.context_terms
    if slot.projects and not any(presence(word, said) for word in slot.projects):
        return True
    if mine.kind == "version":
        # "Backend: Node 22" beside "Runtime: Node 24".
        labels = [[w for w in each.label if w.key != _owner_key(slot)] for each in (slot.reading, reading)]
        return all(labels) and not any(word.key in known for word in labels[1])
    if mine.kind not in _AMOUNTS or value.kind not in _AMOUNTS:
        return False
    low, high = sorted((float(mine.key), float(value.key)))
    if slot.owner and not slot.noun and mine.kind == "number":
        # RFC 822 is not an older RFC 5322.
        return low >= _LEAST_IDENTIFIER
    following = slot.clause.words_in(slot.noun[-1].end, slot.clause.end)[:1] if slot.noun else []
    if any(
        w.start == slot.noun[-1].end + 1 and w.text.endswith("ed") and w.key not in said for w in following
    ):
        # "40 repos forked" are some of the repos.
        return True
    rate = rate_of(reading, value)
    is_other_rate = bool(rate) and rate != rate_of(slot.reading, mine) and rate not in known
    is_of_one_day = clause.has_cue("day_offset", 0, reading.label_end)
    is_far = mine.unit != "%" and high > max(low, 1 if mine.kind == "number" else 0) * _LIKELY_FACTOR
    return is_other_rate or is_of_one_day or is_far


def is_for_one_day(statement: Statement, value: Value) -> bool:
    """ "Today's call was delayed to 10:00" moves no other day's call."""
    clause = statement.clause
    if value.kind != "time" or clause.kinds & {"henceforth", "onset", "habit"}:
        return False
    return any("shift" in clause.kinds or "plan" in cue.kinds for cue in clause.cues_of("day_offset"))


def _owner_key(slot: Slot) -> str:
    return slot.owner.key if slot.owner else ""


def is_close_enough(slot: Slot, value: Value) -> bool:
    """ "About 600" and "600+" cover 612."""
    mine = slot.value
    if mine.kind not in _AMOUNTS or value.kind != mine.kind:
        return False
    is_rough = slot.clause.has_cue("approximate", mine.start - len("approximately "), mine.start)
    is_rough = is_rough or slot.reading.text.startswith("+", mine.end)
    low, high = sorted((float(mine.key), float(value.key)))
    return is_rough and high <= low * _ROUGHLY


def has_twin(slot: Slot) -> bool:
    """In `Disk | 2 TB | 300 GB`, a size that a note gives for the disk may be either."""
    mine = slot.value
    return bool(slot.reading.label) and any(
        other.kind == "measure" and other.unit == mine.unit and other is not mine
        for other in slot.clause.values
        if not any(other is old for old, _ in transitions(slot.clause))
    )


def is_itemised(slot: Slot) -> bool:
    """Whether the entry adds it up or lists what it counts, so that it cannot change alone."""
    mine, text = slot.value, slot.reading.text
    if mine.kind not in _AMOUNTS:
        return False
    opening = bracket_at(slot.reading, mine.start)
    if opening is not None and _SUM.search(text[opening:].partition(")")[0]):
        return True
    end = slot.reading.phrase(slot.clause, mine.start)[1]
    if not (parts := _BREAKDOWN.match(text, end)):
        return False
    count = len(_ITEM_END.findall(parts[1])) + 1
    return count > 1 and (parts[1][0].isdigit() or mine.key == str(count))
