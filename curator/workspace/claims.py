"""An entry as a claim: its kind, and when it was made."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal

from curator.text.clauses import Analysis, analyse, unquoted
from curator.text.dates import find_dates
from curator.workspace.dating import leading_date
from curator.workspace.entry import Entry
from curator.workspace.history.lineage import Lineage

Kind = Literal["rule", "preference", "fact", "state", "plan", "event"]
LASTING_KINDS = ("rule", "preference", "event")

_STANDING_ROLES = ("identity", "instructions")
_TRAILING_STAMP = re.compile(r"[(（]([^()（）]{8,12})[)）]\.?$")
_LONGEST_TITLE = 80
_OPEN_BOX, _TICKED_BOX = "[ ]", ("[x]", "[X]")


@dataclass(slots=True, eq=False)
class Claim:
    entry: Entry
    role: str
    """Its file's role, such as `memory` or `instructions`."""
    lineage: Lineage
    kind: Kind
    written: date
    """From the lineage, or from the date that the entry is stamped with where that is earlier."""
    dated: date | None
    """The day that the entry, its parent or its heading says it is about."""
    cues: frozenset[str]
    """The kinds of cue word in its body."""
    file_title: str = ""


def read_claim(
    entry: Entry, role: str, lineage: Lineage, diary_day: date | None = None, file_title: str = ""
) -> Claim:
    analysis = analyse(entry.body)
    own = leading_date(entry.body, lineage.written)
    stamp = _trailing_stamp(entry.body)
    dated = own or stamp or _context_date(entry, lineage.written)
    written = diary_day or lineage.written
    # Git knows when a line was committed. An unchanged line that dates itself earlier is older than that.
    if dated and dated < written and not lineage.changes and (stamp or lineage.weak):
        written = dated
    kind = _kind(
        entry, analysis, role, is_dated_line=own is not None and own <= lineage.written, near=written
    )
    return Claim(entry, role, lineage, kind, written, dated, analysis.kinds, file_title)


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


def _kind(entry: Entry, analysis: Analysis, role: str, is_dated_line: bool, near: date) -> Kind:
    own, is_standing = analyse(unquoted(analysis.text)).kinds, role in _STANDING_ROLES
    titles = [analyse(title).kinds for title in entry.context[-2:] if len(title) < _LONGEST_TITLE]
    innermost = titles[-1] if titles else frozenset()
    is_momentary = "day_offset" in own and "habit" not in own
    is_under_date = role == "diary" or any(leading_date(title, near) for title in entry.context)
    first_that_fits: tuple[tuple[object, Kind], ...] = (
        (entry.body.startswith(_TICKED_BOX) or is_dated_line, "event"),
        (is_standing and (entry.form == "code" or entry.body.startswith(_OPEN_BOX)), "rule"),
        (entry.form == "code", "fact"),
        (entry.body.startswith(_OPEN_BOX), "plan"),
        ("rule" in own and not is_momentary, "rule"),
        ("preference" in own | innermost and not is_momentary, "preference"),
        (is_standing and not (entry.form == "row" or "open" in own or analysis.values), "rule"),
        (is_under_date, "event"),
        (is_momentary or "open" in own, "state"),
        (any("rule" in kinds for kinds in titles), "rule"),
        (innermost & {"open", "plan"} and "done" not in own, "plan"),
    )
    return next((kind for fits, kind in first_that_fits if fits), "fact")
