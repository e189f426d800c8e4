"""What kind of claim an entry makes, and when it was made."""

import re
from datetime import date

from curator.claims.claim import Claim, Kind
from curator.claims.clauses import Reading, read
from curator.history.lineage import Lineage
from curator.text.dates import find_dates
from curator.workspace.dating import leading_date
from curator.workspace.entry import Entry

_STANDING_ROLES = ("identity", "instructions")
_TRAILING_STAMP = re.compile(r"[(（]([^()（）]{8,12})[)）]\.?$")
_OPEN_BOX, _TICKED_BOX = "[ ]", ("[x]", "[X]")


def read_claim(entry: Entry, role: str, lineage: Lineage, diary_day: date | None = None) -> Claim:
    reading = read(entry.body)
    own = leading_date(entry.body, lineage.written)
    stamp = _trailing_stamp(entry.body)
    dated = own or stamp or _context_date(entry, lineage.written)
    written = diary_day or lineage.written
    # Git knows when a line was committed. An unchanged line that dates itself earlier is older than that.
    if dated and dated < written and not lineage.changes and (stamp or lineage.weak):
        written = dated
    kind = _kind(entry, reading, role, is_dated_line=own is not None and own <= lineage.written, near=written)
    drifting = next((value.text for value in reading.values if value.kind != "date"), "")
    return Claim(entry, role, lineage, kind, written, dated, reading.kinds, drifting)


def _trailing_stamp(body: str) -> date | None:
    match = _TRAILING_STAMP.search(body[-20:])
    found = find_dates(match[1]) if match else []
    return found[0].day if found else None


def _context_date(entry: Entry, near: date) -> date | None:
    for parent in reversed(entry.parents):
        if day := leading_date(parent, near):
            return day
    # The outermost of several headings is the file's title, and its date is that of some later edit.
    for title in reversed(entry.headings[1:] or entry.headings):
        if found := find_dates(title, near):
            return found[0].day
    return None


def _tells_of_a_day(reading: Reading) -> bool:
    """ "On 12 February we shipped 0.1" and "Feb 2026: launched 0.1" stay true whatever ships next."""
    clause = reading.clauses[0]
    if len(reading.clauses) > 1 or "month" not in clause.kinds or clause.kinds & {"plan", "link", "now"}:
        return False
    month = clause.cues_of("month")[0]
    return not clause.words_in(0, month.start) and bool(clause.kinds & {"milestone", "done"})


def _kind(entry: Entry, reading: Reading, role: str, is_dated_line: bool, near: date) -> Kind:
    own = reading.kinds
    nearest = frozenset().union(*(read(title).kinds for title in entry.context[-2:] if len(title) < 80))
    innermost = read(entry.context[-1]).kinds if entry.context else frozenset()
    if entry.body.startswith(_TICKED_BOX) or is_dated_line or _tells_of_a_day(reading):
        return "event"
    if entry.form == "code":
        return "rule" if role in _STANDING_ROLES else "fact"
    if entry.body.startswith(_OPEN_BOX):
        return "rule" if role in _STANDING_ROLES else "plan"
    is_momentary = "now" in own or ("day_offset" in own and "habit" not in own)
    if "rule" in own and not is_momentary:
        return "rule"
    if "preference" in own or ("preference" in innermost and not is_momentary):
        return "preference"
    if role in _STANDING_ROLES and not (reading.values or entry.form == "row" or "open" in own):
        return "rule"
    if role == "diary" or any(leading_date(title, near) for title in entry.context):
        return "rule" if "lesson" in own and role != "diary" else "event"
    if is_momentary:
        return "state"
    if "lesson" in own or (nearest & {"rule", "lesson"} and not own & {"open", "broken"}):
        return "rule"
    if "open" in own or "open" in innermost:
        return "state" if own & {"broken", "status"} or "open" in own else "plan"
    if "deadline" in own or ("plan" in innermost and "done" not in own):
        return "plan"
    label = frozenset().union(*(word.kinds for word in reading.label))
    has_status_column = any("status" in read(column).kinds for column in entry.columns)
    if "status" in label | innermost or has_status_column or {"partial", "finished"} <= own:
        return "state"
    return "fact"
