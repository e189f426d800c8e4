"""The ways in which an entry is tied to a time that has passed."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from curator.corvin.verdict import Confidence
from curator.text.clauses import Clause, analyse, title, unquoted, within
from curator.text.cues import cue_table
from curator.text.dates import find_dates
from curator.text.plain import PROMOTION_TAG
from curator.text.terms import is_unspaced
from curator.workspace.claims import Claim

_RELATIVE = ("day_offset", "week_offset", "month_offset")
# A commit's day and the writer's can differ by a time zone.
_CLEARLY_AHEAD = timedelta(days=2)
# Further off than this, a date without a year may as well be last year's.
_YEARLESS_AHEAD = timedelta(days=90)
_RANGE = re.compile(r" ?[-–] ?\d")
_LONGEST_REMARK, _LONGEST_TITLE, _BESIDE = 200, 80, 12


class Expiry(NamedTuple):
    confidence: Confidence
    message: str
    words: str = ""
    """Relative words, as they stand in the entry."""
    meant: str = ""
    """The date that they stand for, if one can take their place."""
    is_proved: bool = False


def outside_quotes(text: str, words: str) -> list[re.Match[str]]:
    """Where the words are the writer's own, and no part of a name."""
    pattern = rf"(?<![A-Za-zА-я/.-]){re.escape(words)}(?![A-Za-zА-я/'’]|\.\w|-[^\W\d])"
    return list(re.finditer(pattern, unquoted(text)))


def find_expiries(claim: Claim, today: date) -> Iterator[Expiry]:
    analysis = analyse(claim.entry.body)
    is_standing = "habit" in analysis.kinds or claim.kind == "preference"
    if not is_standing and not claim.entry.body.lower().startswith("[x]"):
        for clause in (clause for clause in analysis.clauses if not clause.is_question):
            yield from _relative_times(claim, clause, today)
            yield from _passed_date(claim, clause, today)
        yield from passed_heading(claim, today)


def _said_on(claim: Claim) -> tuple[date, bool]:
    """The day that the entry speaks from, and whether that is sure."""
    tag = PROMOTION_TAG.search(claim.entry.text)
    if promoted := next((found.day for found in find_dates(tag[0])), None) if tag else None:
        return promoted, True
    if claim.dated and claim.dated <= claim.written:
        return claim.dated, True
    # Words that were kept through an edit date from before it.
    return claim.written, not claim.lineage.weak and len(claim.lineage.revisions) == 1


def _relative_times(claim: Claim, clause: Clause, today: date) -> Iterator[Expiry]:
    text, (said, is_sure) = claim.entry.body, _said_on(claim)
    for cue in clause.cues_of(*_RELATIVE):
        words, kind = text[cue.start : cue.end], min(cue.kinds.intersection(_RELATIVE))
        first, last = _period(kind, cue_table(kind).get(words.lower(), 0), said)
        # "Tomorrow" is wrong from the next morning; "this week" holds until the week is out.
        holds = today <= (said if first == last else max(said, last))
        is_a_name = cue.start > 1 and words.istitle() and text[cue.start - 2 : cue.start].strip().isalpha()
        is_ahead = first > said
        # "For today and tomorrow" is a routine.
        is_span = len(within(clause.cues_of(*_RELATIVE), *analyse(text).phrase(clause, cue.start))) > 1
        if holds or is_a_name or is_span or not outside_quotes(claim.entry.text, words):
            continue
        # In a rule or a long text "today" mostly means "nowadays", and under its date it is history.
        is_loose = claim.kind in ("rule", "event") or len(text) > _LONGEST_REMARK or bool(claim.dated)
        # In a table, and in "today's diary", it names something that comes each day.
        is_loose = is_loose or (first == last == said and (claim.entry.form == "row" or "'" in words))
        is_promoted = PROMOTION_TAG.search(claim.entry.text)
        confidence: Confidence = "medium" if is_ahead or is_promoted or not is_loose else "low"
        if not is_sure:
            message = f"“{words}” was written on or before {said}, and has lost its meaning."
            yield Expiry(confidence, message, words)
            continue
        meant = str(first) if first == last else f"{first} – {last}"
        # "Today" is a day, and not "nowadays", where something happened or is to happen at an hour.
        is_a_day = first != said or clause.kinds & {"done", "past"} or clause.has_value("time")
        # Where no spaces part words, these characters may be the end of one word and the start of the next.
        is_a_word = not (cue.start and is_unspaced(text[cue.start - 1]))
        is_proved = bool(first == last and is_a_day and is_a_word and not is_loose)
        confidence = "high" if is_ahead and not is_loose else confidence
        message = f"“{words}” was written on {said}, and meant {meant}."
        yield Expiry(confidence, message, words, "" if "daypart" in cue.kinds else meant, is_proved)


def _period(kind: str, offset: int, said: date) -> tuple[date, date]:
    if kind == "day_offset":
        return (said + timedelta(offset),) * 2
    if kind == "week_offset":
        monday = said + timedelta(7 * offset - said.weekday())
        return monday, monday + timedelta(6)
    month = said.year * 12 + said.month - 1 + offset
    first, following = (date(n // 12, n % 12 + 1, 1) for n in (month, month + 1))
    return first, following - timedelta(1)


def _passed_date(claim: Claim, clause: Clause, today: date) -> Iterator[Expiry]:
    """The entry's last date, if that lay ahead when it was written."""
    text = claim.entry.body
    found = max(find_dates(text, claim.written), key=lambda each: each.day, default=None)
    if not found or not clause.start <= found.start < clause.end:
        return
    # The end of "March 18-22" lies within the month.
    if found.day + timedelta(31 if _RANGE.match(text, found.end) else 0) >= today:
        return
    ahead = found.day - claim.written
    is_awaited = any(0 <= found.start - cue.end <= _BESIDE for cue in clause.cues_of("plan", "open"))
    was_ahead = ahead >= _CLEARLY_AHEAD or (is_awaited and (ahead >= timedelta(0) or claim.lineage.weak))
    is_over = clause.kinds & {"removed", "because", "source"} or ("done" in claim.cues and not is_awaited)
    if was_ahead and not is_over and outside_quotes(claim.entry.text, text[found.start : found.end]):
        is_doubtful = len(text) > _LONGEST_REMARK or (not found.has_year and ahead > _YEARLESS_AHEAD)
        # A field that is only a date, such as `Start: 1 April`, stays true.
        is_doubtful = is_doubtful or not (
            is_awaited or within(clause.words, analyse(text).label_end, clause.end)
        )
        is_sure = is_awaited and ahead >= _CLEARLY_AHEAD
        confidence: Confidence = "low" if is_doubtful else "high" if is_sure else "medium"
        yield Expiry(confidence, f"The date {found.day} passed {_ago(found.day, today)}.")


def passed_heading(claim: Claim, today: date) -> Iterator[Expiry]:
    """A heading such as "Today's agenda" dates what stands directly under it."""
    above, (said, _) = title(claim.entry.context), _said_on(claim)
    is_lasting = claim.kind == "rule" or (above.kinds | claim.cues) & {"habit", "done"}
    if is_lasting or len(above.text) > _LONGEST_TITLE:
        return
    for cue in (cue for cue in above.cues if "day_offset" in cue.kinds):
        offset = cue_table("day_offset").get(above.text[cue.start : cue.end].lower(), 0)
        day = said + timedelta(offset)
        if offset >= 0 and day + timedelta(1) < today:
            yield Expiry("medium", f"It stands under “{above.text}”, which meant {day}, {_ago(day, today)}.")


def _ago(day: date, today: date) -> str:
    days = (today - day).days
    return "1 day ago" if days == 1 else f"{days} days ago"
