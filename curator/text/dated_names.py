"""The day that a file's name and folders give it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from curator.text.cues import cue_table
from curator.text.dates import find_dates

_TOKEN = re.compile(r"[0-9]+|[^\W\d_]+")
_FILLERS = frozenset({"st", "nd", "rd", "th", "of", "t", "年", "月", "日"})
_PERIODS = {"w": "W", "wk": "W", "week": "W", "kw": "W", "q": "Q"}
_OTHER_WORD = "x"

# These match a name's shape: its numbers, `M3` for March, `W`, `Q` and `x`, with spaces between.
_Y, _M, _D = r"(?P<y>(?:19|20)\d\d)", r"M?(?P<m>\d\d?)", r"(?P<d>\d\d?)"
_MM, _DD, _NAMED = r"(?P<m>\d\d)", r"(?P<d>\d\d)", r"M(?P<m>\d\d?)"
_YY = r"(?P<y>\d\d)"


def _shapes(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(rf"\b{pattern}\b") for pattern in patterns]


_YEAR_FIRST = _shapes(f"{_Y} {_M} {_D}", rf"{_Y}{_MM}{_DD}(?:[0-2]\d[0-5]\d(?:[0-5]\d)?)?")
_YEAR_LAST = _shapes(f"{_D} {_M} {_Y}", f"{_M} {_D} {_Y}", f"{_DD}{_MM}{_Y}", f"{_MM}{_DD}{_Y}")
_SHORT_YEAR = _shapes(*(f"^{gap.join(order)}" for gap in (" ", "") for order in (
    (_YY, f"M?{_MM}", _DD), (_DD, f"M?{_MM}", _YY), (f"M?{_MM}", _DD, _YY)
)))  # fmt: skip
_NO_YEAR = _shapes(f"{_NAMED} {_D}", f"{_D} {_NAMED}", f"^{_MM} ?{_DD}", f"^{_DD} ?{_MM}")
_MONTH = _shapes(
    f"{_Y} {_NAMED}", f"{_NAMED} {_Y}", f"{_Y} {_MM}", f"^{_Y}{_MM}", f"^{_MM} {_Y}", f"^{_Y} {_M}$"
)
_MONTH_ALONE = re.compile(r"M?(\d\d?)(?: M\1)?|0(\d)(?: M\2)?")
_PERIOD = re.compile(r"\b([WQ]) (\d\d?)\b")
_YEAR = re.compile(rf"\b{_Y}\b")
_LEAP_YEAR = 2024


class NamedDay(NamedTuple):
    day: date | None = None
    """Where the name leaves no doubt."""
    doubt: str = ""
    """Why a name that seems to be a date gives no one day."""
    earliest: date | None = None
    """With a doubt, the first day that it can mean, if it has one."""


def date_in_name(name: str) -> date | None:
    return named_day(name).day


def is_only_a_date(file_name: str) -> bool:
    """As a diary's name is, and a post's or a report's is not."""
    shape = _shape(file_name.rpartition(".")[0])
    return _OTHER_WORD not in shape and any(map(str.isdigit, shape))


@lru_cache(maxsize=1 << 14)
def named_day(name: str) -> NamedDay:
    """Each folder may narrow the date down, as in `2026/03-March/22.md`."""
    *folders, file_name = name.split("/")
    found, year, month = NamedDay(), 0, 0
    for part in (*folders, file_name.rpartition(".")[0] or file_name):
        if written := find_dates(part):
            found = NamedDay(written[0].day)
            continue
        shape = _shape(part)
        if days := _days(shape, _YEAR_FIRST) or _days(shape, _YEAR_LAST):
            found = _one_of(days, month)
        elif found.day:
            continue
        elif not month and year and (alone := _MONTH_ALONE.fullmatch(shape)):
            month = int(alone[1] or alone[2])
            found = _whole_month(year, month)
        elif days := _days_within(shape, year, month):
            found = _one_of(days, month)
        elif first := min(_days(shape, _MONTH), default=None):
            year, month = first.year, first.month
            found = _whole_month(year, month)
        else:
            year = int(own[0]) if (own := _YEAR.search(shape)) else year
            found = _vague(shape, year) or found
    if not any(found) and is_only_a_date(file_name):
        first = date(year, 1, 1) if year else None
        return NamedDay(doubt="gives no full date", earliest=first)
    return found


def _shape(part: str) -> str:
    months, weekdays = cue_table("month"), cue_table("weekday")
    shape = []
    for token in _TOKEN.findall(part.lower()):
        if token.isdigit():
            shape.append(token)
        elif token in months:
            shape.append(f"M{months[token]}")
        elif token not in _FILLERS and token not in weekdays:
            shape.append(_PERIODS.get(token, _OTHER_WORD))
    return " ".join(shape)


def _days(shape: str, patterns: Iterable[re.Pattern[str]], year: int = 0) -> set[date]:
    days = set()
    for match in filter(None, (pattern.search(shape) for pattern in patterns)):
        parts = {"y": year, "d": 1} | {key: int(value) for key, value in match.groupdict().items()}
        with suppress(ValueError):
            days.add(date(parts["y"] + (2000 if parts["y"] < 100 else 0), parts["m"], parts["d"]))
    return days


def _days_within(shape: str, year: int, month: int) -> set[date]:
    """For a name that leaves the year, and perhaps the month, to its folders."""
    if not year:
        return set()
    days = {day for day in _days(shape, _SHORT_YEAR) if day.year == year} or _days(shape, _NO_YEAR, year)
    if not month:
        return days
    return {day for day in days if day.month == month} or _days(f"{year} {month} {shape}", _YEAR_FIRST[:1])


def _one_of(days: set[date], month: int) -> NamedDay:
    first, *others = sorted({day for day in days if day.month == month} or days)
    return NamedDay(None, f"can mean {first} or {others[-1]}", first) if others else NamedDay(first)


def _whole_month(year: int, month: int) -> NamedDay:
    return NamedDay(None, "gives only a month", date(year, month, 1)) if 1 <= month <= 12 else NamedDay()


def _vague(shape: str, year: int) -> NamedDay | None:
    if year and (period := _PERIOD.search(shape)):
        number = int(period[2])
        with suppress(ValueError):
            if period[1] == "W":
                return NamedDay(None, "gives only a week", date.fromisocalendar(year, number, 1))
            return NamedDay(None, "gives only a quarter", date(year, number * 3 - 2, 1))
    if days := _days(shape, _SHORT_YEAR):
        return NamedDay(None, "gives no year of four digits", min(days))
    return NamedDay(doubt="gives no year") if _days(shape, _NO_YEAR, _LEAP_YEAR) else None
