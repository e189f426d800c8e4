"""The ways in which a claim is tied to a time that has passed."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from curator.checks._moments import DAYS_A_STATUS_HOLDS, MOMENTARY, find_moment
from curator.checks._quotes import outside_quotes
from curator.claims.claim import Claim, Confidence, Verdict
from curator.claims.clauses import Clause, Reading, read
from curator.text.cues import Cue, cue_table
from curator.text.dates import find_dates
from curator.text.plain import PROMOTION_TAG

_RELATIVE = frozenset({"day_offset", "week_offset", "month_offset"})
_STANDING = frozenset({"habit", "recurring", "rule", "optional", "lesson"})
_AWAITED = frozenset({"deadline", "occasion"})
_OVER = frozenset({"lapsed", "past", "removed"})
_BESIDE = 16
_GLOSS = 3
_SECONDS_A_DAY = 86400
_MOST_COUNTED_DAYS = 366
_RANGE_END = re.compile(r"[-–]([0-3]?\d)(?![\d:])")
# A commit's day and the writer's can differ by a time zone.
_CLEARLY_AHEAD = 2
# Further off than this, a date without a year may as well be last year's.
_YEARLESS_AHEAD = 90
_LONGEST_REMARK = 200


class Lapse(NamedTuple):
    confidence: Confidence
    message: str
    words: str = ""
    """Relative words, as they stand in the entry."""
    meant: str = ""
    """The date that they stand for."""
    is_over: bool = False
    """What the entry announces lies in the past."""


def find_lapses(claim: Claim, today: date, verdict: Verdict | None) -> Iterator[Lapse]:
    reading = read(claim.entry.body)
    said = _promoted_from(claim) or claim.written
    confirmed = max(said, verdict.confirmed) if verdict and verdict.confirmed else said
    # Where a source says what came next, the status's age adds nothing.
    is_overtaken = verdict is not None and verdict.name == "contradicted"
    for clause in reading.clauses:
        if not clause.is_question:
            yield from _relative_times(claim, reading, clause, said, today)
            yield from _passed_dates(claim, reading, clause, today)
            yield from _passed_months(claim, reading, clause, today)
            if not is_overtaken:
                yield from _moments(claim, reading, clause, confirmed, today)


def _promoted_from(claim: Claim) -> date | None:
    """The day of the diary that the host copied the line from."""
    tag = PROMOTION_TAG.search(claim.entry.text)
    return next((found.day for found in find_dates(tag[0])), None) if tag else None


def _is_history(claim: Claim) -> bool:
    """A date above or before the line tells the reader which day it speaks from."""
    return claim.dated is not None and claim.dated <= claim.written and not _promoted_from(claim)


def _is_standing(claim: Claim, clause: Clause, is_ahead: bool) -> bool:
    above = read(claim.entry.context[-1]).kinds if claim.entry.context else frozenset()
    # "Remember to ring her tomorrow" is worded like a rule, and is an errand.
    own = clause.kinds - {"rule"} if is_ahead else clause.kinds
    return bool((own | above) & _STANDING) or (claim.kind in ("rule", "preference") and not is_ahead)


def _relative_times(
    claim: Claim, reading: Reading, clause: Clause, said: date, today: date
) -> Iterator[Lapse]:
    dates = find_dates(reading.text, said) if clause.kinds & _RELATIVE else []
    periods = sorted([*_periods(reading.text, clause, said), *_counted_days(clause, said)])
    # "Today and tomorrow" is the window of a routine.
    is_window = any(after[0] - before[1] <= len(" and ") for before, after in pairwise(periods))
    for start, end, first, last in periods:
        words = reading.text[start:end]
        # "Tomorrow" is wrong from the next morning; "this week" holds until the week is out.
        holds_until = said if first == last else max(said, last)
        if today <= holds_until or not outside_quotes(claim.entry.text, words):
            continue
        beside = [found.day for found in dates if found.start - _GLOSS <= end and start <= found.end + _GLOSS]
        # Next to the date that it glosses, the word is no habit. That date is also the better witness.
        glossed = next((day for day in beside if first == last and abs((day - first).days) <= 1), None)
        if glossed:
            first = last = glossed
        elif _is_standing(claim, clause, first > said) or (
            words.lower() not in cue_table("weekday") and _is_in_a_name(claim, reading.text, start)
        ):
            continue
        meant = str(first) if first == last else f"{first} – {last}"
        is_ahead = first > said
        confidence: Confidence = "high" if is_ahead else "medium"
        # In a long text or among figures, "today" mostly means "nowadays".
        is_loose = len(reading.text) > _LONGEST_REMARK and not is_ahead and not _promoted_from(claim)
        if _is_history(claim) or is_loose or is_window or (beside and not glossed):
            confidence = "low"
        if claim.lineage.weak and not glossed and not _promoted_from(claim):
            message = f"“{words}” was written on or before {said}, and has lost its meaning."
            yield Lapse("low" if confidence == "low" else "medium", message)
        else:
            yield Lapse(confidence, f"“{words}” was written on {said}, and meant {meant}.", words, meant)


def _periods(text: str, clause: Clause, said: date) -> Iterator[tuple[int, int, date, date]]:
    """Each relative time's place in the text, with its first and last day."""
    before: Cue | None = None
    for cue in clause.cues:
        words = text[cue.start : cue.end].lower()
        for kind in cue.kinds & _RELATIVE:
            if (offset := cue_table(kind).get(words)) is not None:
                yield cue.start, cue.end, *_period(kind, offset, said)
        if "days_ahead" in cue.kinds and clause.kinds & _AWAITED:
            yield cue.start, cue.end, *_period("day_offset", cue_table("days_ahead").get(words, 0), said)
        if "weekday" in cue.kinds and before and cue.start - before.end == 1:
            day = said + timedelta((cue_table("weekday").get(words, 0) - said.isoweekday() - 1) % 7 + 1)
            if "coming" in before.kinds:
                yield cue.start if "deadline" in before.kinds else before.start, cue.end, day, day
            elif _is_one_day(clause, before, words):
                yield cue.start, cue.end, day, day
        before = cue


def _is_one_day(clause: Clause, before: Cue, weekday: str) -> bool:
    """ "Interview on Friday" is the next Friday; "the bins go out on Friday" is every one."""
    is_dated = any(value.kind == "date" for value in clause.values)
    is_ahead = not clause.kinds & {"past", "done", "did"}
    # "The interview is on Friday" is one day; "flights are cheap on Friday" is not.
    is_general = any("copula" not in cue.kinds for cue in clause.cues_of("link"))
    is_once = not is_general and ("occasion" in clause.kinds or "latest_by" in before.kinds)
    return is_once and is_ahead and not is_dated and not weekday.endswith("s")


def _counted_days(clause: Clause, said: date) -> Iterator[tuple[int, int, date, date]]:
    """As `_periods`, for "3 days ago" and "due in 2 weeks"."""
    for value in clause.values:
        days = float(value.key) / _SECONDS_A_DAY if value.unit == "seconds" else 0.0
        if not (1 <= days <= _MOST_COUNTED_DAYS and days.is_integer()):
            continue
        for cue in clause.cues:
            if "ago" in cue.kinds and 0 <= cue.start - value.end <= 1:
                yield value.start, cue.end, *_period("day_offset", -int(days), said)
            # Without a deadline, "in 3 days" may say how long something takes.
            elif "hence" in cue.kinds and value.start - cue.end == 1 and clause.kinds & _AWAITED:
                yield cue.start, value.end, *_period("day_offset", int(days), said)


def _period(kind: str, offset: int, said: date) -> tuple[date, date]:
    if kind == "day_offset":
        return (said + timedelta(offset),) * 2
    if kind == "week_offset":
        monday = said + timedelta(7 * offset - said.weekday())
        return monday, monday + timedelta(6)
    month = said.year * 12 + said.month - 1 + offset
    first, following = (date(n // 12, n % 12 + 1, 1) for n in (month, month + 1))
    return first, following - timedelta(1)


def _is_in_a_name(claim: Claim, text: str, start: int) -> bool:
    """Capitalised inside a sentence, as in "USA Today". Headings capitalise any word."""
    inside = start > 1 and text[start - 1] == " " and text[start - 2].isalpha()
    return inside and text[start : start + 2].istitle() and claim.entry.form != "heading"


def _passed_dates(claim: Claim, reading: Reading, clause: Clause, today: date) -> Iterator[Lapse]:
    text = reading.text[clause.start : clause.end]
    dates = [
        found
        for found in find_dates(text, claim.written)
        if outside_quotes(claim.entry.text, text[found.start : found.end])
    ]
    if not dates or claim.entry.body.lower().startswith("[x]") or reading.kinds & {"lapsed", "annual"}:
        return
    found = max(dates, key=lambda found: found.day)
    if range_end := _RANGE_END.match(text, found.end):
        found = found._replace(day=found.day + timedelta(max(0, int(range_end[1]) - found.day.day)))
    above = frozenset().union(*(read(title).kinds for title in claim.entry.context[-1:]))
    if found.day >= today or clause.kinds & (_OVER | {"optional"}) or above & {"annual", "optional"}:
        return
    at = clause.start + found.start
    near = [cue for cue in clause.cues if -2 * _BESIDE <= cue.end - at <= 2 * _BESIDE]
    is_deadline = any("deadline" in cue.kinds for cue in near)
    is_onset = any("onset" in cue.kinds and 0 <= at - cue.end <= 4 for cue in near)
    ahead = (found.day - claim.written).days
    is_remark = len(reading.text) <= _LONGEST_REMARK
    if is_onset and len(dates) == 1:
        return
    is_done = "done" in clause.kinds and not clause.kinds & {"rule", "plan"}
    confidence: Confidence
    if is_deadline and ahead >= 0:
        confidence = "medium" if is_done else "high"
    elif is_deadline and not any("plan" in cue.kinds for cue in near):
        # Written after the day, it is probably a record; unless we do not know when it was written.
        confidence = "medium" if claim.lineage.weak and "done" not in reading.kinds else "low"
    elif ahead >= _CLEARLY_AHEAD or (ahead > 0 and "plan" in clause.kinds):
        is_doubtful = is_done or clause.kinds & {"habit"} or (not found.has_year and ahead > _YEARLESS_AHEAD)
        confidence = "low" if is_doubtful or not is_remark else "medium"
    else:
        return
    if _is_history(claim) and claim.kind == "event" and not is_deadline:
        confidence = "low"
    message = f"The {'deadline' if is_deadline else 'date'} {found.day} passed {_ago(found.day, today)}."
    yield Lapse(confidence, message, is_over=is_remark and len(reading.clauses) == 1)


def _passed_months(claim: Claim, reading: Reading, clause: Clause, today: date) -> Iterator[Lapse]:
    """A deadline with no day, as in "due at the end of February"."""
    if not clause.kinds >= {"deadline", "month"} or clause.kinds & (_OVER | _STANDING | {"annual", "done"}):
        return
    cue, said = clause.cues_of("month")[-1], claim.written
    name = reading.text[cue.start : cue.end]
    is_due = clause.has_cue("deadline", cue.start - 2 * _BESIDE, cue.start)
    # Digits would give a day or a year, and a small letter makes "may" a verb.
    if not is_due or clause.values or not name.istitle() or not outside_quotes(claim.entry.text, name):
        return
    _, last = _period("month_offset", (cue_table("month").get(name.lower(), 0) - said.month) % 12, said)
    if last < today and not _is_history(claim):
        yield Lapse("medium", f"The deadline in {name} passed {_ago(last, today)}.")


def _moments(claim: Claim, reading: Reading, clause: Clause, said: date, today: date) -> Iterator[Lapse]:
    if not clause.kinds & MOMENTARY or clause.kinds & (_STANDING - {"habit"}):
        return
    stamps = [found.day for found in find_dates(reading.text, claim.written)]
    if claim.entry.form == "heading":
        if (
            stamps
            and {"moment", "status"} <= clause.kinds
            and (today - max(stamps)).days >= DAYS_A_STATUS_HOLDS
        ):
            yield Lapse("low", f"This heading calls {max(stamps)} the present, {_ago(max(stamps), today)}.")
        return
    if said >= today or not (moment := find_moment(claim, reading, clause)):
        return
    is_doubtful = stamps or claim.kind in ("rule", "preference") or len(reading.text) > _LONGEST_REMARK
    message = f"This gives {moment.what} as the present, but it dates from {said}, {_ago(said, today)}."
    is_over = len(reading.clauses) == 1 and claim.entry.form != "row" and not moment.is_aside
    is_fresh = (today - said).days < moment.days
    yield Lapse("low" if is_doubtful or is_fresh else "medium", message, is_over=is_over)


def _ago(day: date, today: date) -> str:
    days = (today - day).days
    return "1 day ago" if days == 1 else f"{days} days ago"
