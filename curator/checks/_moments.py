"""What a clause says of one moment, and for how many days that is likely to hold."""

import math
from typing import NamedTuple

from curator.checks._quotes import outside_quotes
from curator.claims.claim import Claim
from curator.claims.clauses import Clause, Reading
from curator.claims.subjects import kinds_above
from curator.claims.values import Value
from curator.text.cues import Cue
from curator.text.dates import find_dates
from curator.text.plain import PROMOTION_TAG

MOMENTARY = frozenset({"moment", "underway", "passing", "gauge", "unsaved", "retry", "short_lived"})
DAYS_A_STATUS_HOLDS = 14
_DAYS_A_LOG_HOLDS = 2
_DAYS_A_GAUGE_HOLDS = 3
_DAYS_A_LEVEL_HOLDS = 30
_OF_WORK = frozenset({"open", "done", "run", "healthy", "mishap", "happening"})
_BESIDE = 16
_SECONDS_A_DAY = 86400


class Moment(NamedTuple):
    what: str
    days: int
    is_aside: bool = False
    """The entry may hold lasting facts beside it."""


def find_moment(claim: Claim, reading: Reading, clause: Clause) -> Moment | None:
    own = [
        cue
        for cue in clause.cues
        if cue.kinds & MOMENTARY and outside_quotes(claim.entry.text, reading.text[cue.start : cue.end])
    ]
    finders = (_running_job, _outage, _reading, _status, _level, _working_tree, _lifetime)
    return next(filter(None, (find(claim, reading, clause, own) for find in finders)), None) if own else None


def _of(kind: str, cues: list[Cue]) -> list[Cue]:
    return [cue for cue in cues if kind in cue.kinds]


def _running_job(claim: Claim, reading: Reading, clause: Clause, own: list[Cue]) -> Moment | None:
    for cue in _of("underway", own):
        follows_now = any(0 <= cue.start - now.end <= 1 for now in clause.cues_of("now"))
        if follows_now or "⏳" in reading.text:
            # "Building" may be a project of months; a run that is being waited for takes hours.
            return Moment("a running job", 1 if "⏳" in reading.text else DAYS_A_STATUS_HOLDS)
    return None


def _outage(claim: Claim, reading: Reading, clause: Clause, own: list[Cue]) -> Moment | None:
    if "broken" in clause.kinds and _of("passing", own):
        return Moment("a brief outage", _DAYS_A_GAUGE_HOLDS)
    # In a line from one day's diary, "try again later" is about that day's fault.
    is_put_off = _of("retry", own) and "later" in clause.kinds and not clause.kinds & {"condition", "link"}
    if is_put_off and reading.kinds & {"broken", "now"} and PROMOTION_TAG.search(claim.entry.text):
        return Moment("a wait to try again", _DAYS_A_GAUGE_HOLDS)
    return None


def _reading(claim: Claim, reading: Reading, clause: Clause, own: list[Cue]) -> Moment | None:
    nows = [] if "plan" in kinds_above(claim.entry.context) else _of("moment", own)
    for value in clause.values if nows else ():
        if days := _days_it_holds(value, reading, clause, nows):
            return Moment(value.text, days)
    return None


def _days_it_holds(value: Value, reading: Reading, clause: Clause, nows: list[Cue]) -> int | None:
    """None for a value that somebody chose, which holds until it is changed."""
    if value.kind not in ("measure", "number"):
        return None
    if value.unit == "seconds":
        is_counting = any(0 <= value.start - cue.end <= 1 for cue in clause.cues_of("lasting"))
        return _DAYS_A_GAUGE_HOLDS if is_counting and "habit" not in clause.kinds else None
    cell = reading.text.rfind("|", 0, value.start)
    if any(cell < cue.start < value.start for cue in clause.cues_of("chosen")):
        return None
    if value.unit == "%":
        is_near = any(-_BESIDE <= value.start - now.end <= 2 * _BESIDE for now in nows)
        return _DAYS_A_GAUGE_HOLDS if is_near else None
    # "Currently 14" and "current spend: $3" are readings; "currently has 16 GB" describes the thing.
    for now in nows:
        reach = len(" at ") if "now" in now.kinds else _BESIDE if value.unit else -1
        if 0 <= value.start - now.end <= reach:
            return DAYS_A_STATUS_HOLDS
    return None


def _status(claim: Claim, reading: Reading, clause: Clause, own: list[Cue]) -> Moment | None:
    if not _of("now", _of("moment", own)):
        return None
    is_none = bool(clause.words) and clause.has_cue("none", 0, clause.words[0].start)
    if is_none and clause.kinds & _OF_WORK:
        # "No jobs are currently queued", in the log of a day, speaks of that day.
        is_logged = PROMOTION_TAG.search(claim.entry.text) or any(map(find_dates, claim.entry.headings))
        return Moment("an empty state", _DAYS_A_LOG_HOLDS if is_logged else DAYS_A_STATUS_HOLDS)
    return Moment("an open status", DAYS_A_STATUS_HOLDS) if clause.kinds & {"open", "broken"} else None


def _level(claim: Claim, reading: Reading, clause: Clause, own: list[Cue]) -> Moment | None:
    """ "81% full" and "2 GB free" are readings, even with no "currently"."""
    if (
        clause.kinds & {"condition", "bound", "chosen", "habit", "past", "plan", "change"}
        or claim.kind == "event"
    ):
        return None
    for cue in _of("gauge", own):
        value = next((each for each in clause.values if 0 <= cue.start - each.end <= 1), None)
        is_last = not clause.words_in(cue.end, reading.phrase(clause, cue.start)[1])
        if value and value.unit in ("%", "bytes") and is_last:
            return Moment(f"“{reading.text[value.start : cue.end]}”", _DAYS_A_LEVEL_HOLDS, is_aside=True)
    return None


def _working_tree(claim: Claim, reading: Reading, clause: Clause, own: list[Cue]) -> Moment | None:
    """ "3 untracked files" is how one moment stood; "untracked files are not backed up" always holds."""
    if clause.kinds & {"condition", "habit", "because", "negation", "past"} or claim.kind == "event":
        return None
    for cue in _of("unsaved", own):
        is_counted = any(value.kind == "number" and value.end + 1 == cue.start for value in clause.values)
        is_predicate = " " in reading.text[cue.start : cue.end]
        if is_counted or is_predicate or clause.has_cue("routine", 0, reading.label_end):
            return Moment("uncommitted work", _DAYS_A_LOG_HOLDS, is_aside=True)
    return None


def _lifetime(claim: Claim, reading: Reading, clause: Clause, own: list[Cue]) -> Moment | None:
    """One address that says how long it lasts, as in "Tunnel: https://… (60 min)"."""
    if not _of("short_lived", own) or "habit" in clause.kinds:
        return None
    for address, span in zip(clause.values, clause.values[1:], strict=False):
        if (address.kind, span.unit) != ("url", "seconds"):
            continue
        is_bare = reading.text[address.end : span.end + 1].strip() == f"({span.text})"
        if is_bare or clause.has_cue("valid", address.end, span.start):
            days = math.ceil(float(span.key) / _SECONDS_A_DAY)
            return Moment(f"an address that lasts {span.text}", days, is_aside=True)
    return None
