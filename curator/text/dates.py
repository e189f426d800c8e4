"""Calendar dates as people write them in notes."""

import re
from datetime import date
from typing import NamedTuple

from curator.text.cues import cue_table

_YEAR = r"(?:19|20)\d\d"
_ORDINAL = r"(?:st|nd|rd|th)?"
_NAME = r"[^\W\d_]{3,9}+"
_NUMERIC = re.compile(
    rf"(?=\d)(?:(?<![\d.v])(?P<y1>{_YEAR})(?P<mark>[-/._‐‑–])(?P<m1>\d\d?)(?P=mark)(?P<d1>\d\d?)(?!\d|\.\d)"
    rf"|(?<!\d)(?:(?P<y2>{_YEAR}) ?[年년] ?)?(?P<m2>\d\d?) ?[月월] ?(?P<d2>\d\d?) ?[日号일]"
    rf"|(?<![\d.])(?P<d3>\d\d?)\.(?P<m3>\d\d)\.(?P<y3>{_YEAR})(?!\d)"
    rf"|(?<![^\W_])(?P<y4>20\d\d)(?P<m4>[01]\d)(?P<d4>[0-3]\d)(?![^\W_])"
    r"|(?<![\w./:-])(?P<m5>0\d|1[0-2](?=-0))[-‑](?P<d5>[0-3]\d)(?![\d:%/-]))"
)
_DAY_FIRST = re.compile(rf"(\d(?<![\w.:-].)\d?){_ORDINAL}(?: of)? ({_NAME})\b(?:\.?,? ({_YEAR})\b)?")
_MONTH_FIRST = re.compile(rf"\b({_NAME})\.? (\d\d?){_ORDINAL}(?![\w:%]|[.,]\d)(?:,? ({_YEAR})\b)?")
_MAYBE_NUMERIC = re.compile(r"\d(?:[-/._‐‑–]\d| ?[月월]|\d{7})")
_DIGIT = re.compile(r"\d")


class FoundDate(NamedTuple):
    day: date
    start: int
    end: int
    has_year: bool


def find_dates(text: str, near: date | None = None, *, with_names: bool = True) -> list[FoundDate]:
    """A date without a year takes the one that puts it closest to `near`; with no `near` it is skipped.

    01/02/2026 is ambiguous, so it is not read. A caller who knows that no month is named can say so.
    """
    if not _DIGIT.search(text):
        return []
    written: list[tuple[re.Match[str], str | None, int, str]] = []
    for match in _NUMERIC.finditer(text) if _MAYBE_NUMERIC.search(text) else ():
        parts = {name[0]: value for name, value in match.groupdict().items() if value and name != "mark"}
        written.append((match, parts.get("y"), int(parts["m"]), parts["d"]))
    months = cue_table("month")
    for pattern, day_group, name_group in ((_DAY_FIRST, 1, 2), (_MONTH_FIRST, 2, 1)) if with_names else ():
        for match in pattern.finditer(text):
            if match[name_group] != "may" and (month := months.get(match[name_group].lower())):
                written.append((match, match[3], month, match[day_group]))
    found: list[FoundDate] = []
    for match, year, month, day in sorted(written, key=lambda item: item[0].start()):
        resolved = _resolve(year, month, int(day), near)
        if resolved and (not found or found[-1].end <= match.start()):
            found.append(FoundDate(resolved, *match.span(), has_year=bool(year)))
    return found


def _resolve(year: str | None, month: int, day: int, near: date | None) -> date | None:
    candidates = []
    for candidate in [int(year)] if year else range(near.year - 1, near.year + 2) if near else ():
        try:
            candidates.append(date(candidate, month, day))
        except ValueError:
            continue
    return min(candidates, key=lambda found: abs((found - (near or found)).days), default=None)
