"""The part that a value plays in its clause: what it counts, whose it is, and whether it is the new one."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from curator.claims.clauses import Clause, Reading, Word
from curator.claims.subjects import is_vague
from curator.claims.values import Value
from curator.text.terms import terms

_NEAR_CHARACTERS = 2
MOST_NOUN_WORDS = 2
TIMES = ("time", "weekday", "daypart", "date")
_RATE = re.compile(r"(?: ?/ ?| per )([^\W\d_]{1,20})")
_YEAR = re.compile(r"19\d\d|20[0-4]\d")


def is_new_value(reading: Reading, clause: Clause, value: Value) -> bool:
    """Whether a verb leads up to it, as in "raised to 8", or an adverb follows, as in "is on 8 now"."""
    start, end = reading.phrase(clause, value.start)
    if clause.has_cue("target", start, value.start) and clause.has_cue("change", 0, value.start):
        return True
    if clause.has_cue("change", 0, 20) and is_field_value(reading, clause, value) and value.kind == "measure":
        return True
    # "The upgrade to 28 went fine" reports one; "upgrade to 28" may be an order.
    is_named = "changing" in clause.kinds and clause.has_cue("target", value.start - 4, value.start)
    if is_named and any(clause.has_cue(kind, value.end, end) for kind in ("passed", "finished")):
        return True
    if clause.has_cue("replacing", start, value.start) and clause.has_cue(
        "agent", value.start - 8, value.start
    ):
        return True
    # "Actually, mornings suit me better" is about every morning; "actually, Monday morning" is about one.
    if value.kind in ("daypart", "weekday") and value.text.endswith("s") and "correcting" in clause.kinds:
        return True
    if value.kind in TIMES:
        is_led = clause.has_cue("shift", 0, value.start) and clause.has_cue("target", start, value.start)
    else:
        is_led = value.kind not in ("url", "ip") and clause.has_cue("nudge", start, value.start)
        is_led = is_led and clause.has_cue("target", value.start - len("down to port "), value.start)
    is_linked = any(clause.has_cue(kind, start, value.start) for kind in ("link", "healthy"))
    adverbs = (c for c in clause.cues if c.kinds >= {"change", "glue"} or "henceforth" in c.kinds)
    return is_led or (
        (is_linked or "henceforth" in clause.kinds)
        and any(
            0 <= cue.start - value.end <= 1
            or (value.end <= cue.start < end and not clause.words_in(cue.end, end))
            for cue in adverbs
        )
    )


def is_settled(reading: Reading, clause: Clause, value: Value) -> bool:
    """Not a former value, a bound, a year or a time stamp."""
    start = reading.phrase(clause, value.start)[0]
    bounds = [cue for cue in clause.cues_of("bound") if value.start - 16 <= cue.start < value.start]
    # "Takes up to 8" is a bound; "bumped it up to 8" is not.
    is_moved = any(clause.has_cue(kind, start, value.start) for kind in ("change", "nudge"))
    if clause.has_cue("past", start, value.end + 5) or any(
        not (is_moved and "target" in cue.kinds) for cue in bounds
    ):
        return False
    if value.kind in ("number", "measure") and any(
        c.end + 1 == value.start for c in clause.cues_of("beyond")
    ):
        return False
    if value.kind in ("time", "daypart"):
        return not any(other.kind == "date" and abs(other.end - value.start) < 6 for other in clause.values)
    return not (value.kind == "number" and _YEAR.fullmatch(value.text))


def transitions(clause: Clause, among: list[Value] | None = None) -> Iterator[tuple[Value, Value]]:
    for old, new in pairwise(among or clause.values):
        kinds = {old.kind, new.kind}
        is_alike = old.unit == new.unit and (len(kinds) == 1 or kinds - {"port", "version"} == {"number"})
        if not is_alike or len(clause.words_in(old.end, new.start)) > MOST_NOUN_WORDS + 1:
            continue
        if "change" in clause.kinds and clause.has_cue("target", old.end, new.start):
            if _leads_straight_to(clause, old, new):
                yield old, new
        elif any(
            clause.has_cue(kind, old.end, new.start) for kind in ("displacing", "past", "source")
        ) or clause.has_cue("negation", max(old.end, new.start - 5), new.start):
            yield new, old


def _leads_straight_to(clause: Clause, old: Value, new: Value) -> bool:
    """In "4 MB of notes → SQLite (9 MB)", the arrow leads to a thing, and not to a value."""
    arrow = [cue for cue in clause.cues_of("target") if old.end <= cue.start < new.start][-1]
    before = {word.key for word in clause.words_in(0, old.start)}
    return not any(word.is_name and word.key not in before for word in clause.words_in(arrow.end, new.start))


def is_in_transition(clause: Clause, value: Value) -> bool:
    """ "Raised from 4 to 8" tells of a change; only the 8 can go out of date."""
    at = bisect_left(clause.values, value.start, key=lambda each: each.start)
    return any(old is value for old, _ in transitions(clause, clause.values[max(0, at - 1) : at + 2]))


def is_field_value(reading: Reading, clause: Clause, value: Value) -> bool:
    """As in `Batch size: 200` and "the batch size is 200"."""
    if 0 < reading.label_end < value.start:
        is_aside = value.kind == "number" and (bracket_at(reading, value.start) or 0) > reading.label_end
        return not (is_aside or clause.words_in(reading.label_end, value.start))
    is_last = value.kind == "number" and clause.end - value.end <= 1
    return is_last and clause.has_cue("copula", value.start - len("is "), value.start)


def noun_of(reading: Reading, clause: Clause, value: Value) -> list[Word]:
    if value.kind != "number":
        return []
    noun: list[Word] = []
    edge = value.end
    for word in clause.words_in(value.end, reading.phrase(clause, value.start)[1])[:MOST_NOUN_WORDS]:
        if word.start - edge > _NEAR_CHARACTERS:
            break
        noun.append(word)
        edge = word.end
    return noun


def owner_of(reading: Reading, clause: Clause, value: Value) -> Word | None:
    if value.kind not in ("number", "version"):
        return None
    before = clause.words_in(reading.phrase(clause, value.start)[0], value.start)[-1:]
    is_name = before and (before[0].is_name or before[0].text[0].isupper() or value.kind == "version")
    return before[0] if is_name and value.start - before[0].end <= 1 and not is_vague(before[0]) else None


def is_telling(word: Word) -> bool:
    """Whether it helps to say which thing a value belongs to. A symbol such as the n of `n=4` does not."""
    return not (is_vague(word) or "zone" in word.kinds or (len(word.text) == 1 and word.text.isascii()))


def bracket_at(reading: Reading, at: int) -> int | None:
    """Where the bracket opens that holds this offset."""
    opening, closing = (max(reading.text.rfind(mark, 0, at) for mark in marks) for marks in ("(（", ")）"))
    return opening if opening > closing else None


def words_before_bracket(reading: Reading, clause: Clause, at: int) -> list[Word]:
    """What a remark in brackets is about, and what the sentence that it interrupts began with."""
    opening = bracket_at(reading, at)
    if opening is None:
        start = reading.phrase(clause, at)[0]
        opening = bracket_at(reading, start) if reading.text[start] in ")）" else None
    if opening is None or opening <= clause.start:
        return []
    return clause.words_in(reading.phrase(clause, opening - 1)[0], opening)


def rate_of(reading: Reading, value: Value) -> str:
    """The "day" of "$3/day" and "$3 per day"."""
    match = _RATE.match(reading.text, value.end)
    return terms(match[1])[0] if match else ""


def lead_of(reading: Reading, value: Value) -> str:
    return " ".join(reading.text[: value.start].lower().split()[-2:])
