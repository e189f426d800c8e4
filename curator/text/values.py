"""The values in a text: dates, times, versions, addresses and amounts."""

import re
from datetime import date
from typing import NamedTuple

from curator.text.cues import Cue, cue_table
from curator.text.dates import find_dates
from curator.text.terms import UNSPACED, ScriptPattern

_LETTER = rf"[^\W{UNSPACED}]"
_VALUE = ScriptPattern(
    r"(?=[\d$€£¥₽hvV-])(?:(?P<url>https?://[^\s)>\]，。；）|]{1,300}(?<![.,;:]))"
    rf"|(?<!{_LETTER})(?<![./#-])(?:(?P<ip>\d{{1,3}}(?:\.\d{{1,3}}){{3}})"
    r"|(?P<time>(?:[01]?\d|2[0-3]):[0-5]\d(?::\d\d)?(?: ?[apAP][mM])?|1?\d ?[apAP][mM])"
    r"|(?P<version>(?:[vV]\d{1,4}(?:\.\d{1,5}){0,3}|\d{1,4}(?:\.\d{1,5}){2,3})(?:-[a-z]{1,8}[\d.]{0,6}(?<!\.))?)"
    r"|(?P<sign>[$€£¥₽])?(?P<number>-?(?:\d{1,3}(?:[, ]\d{3}){1,5}(?!\d)|\d{1,15})(?:\.\d{1,8})?)"
    rf"(?P<unit> ?%|[^\W\d_{UNSPACED}]{{1,4}})?)(?!{_LETTER}|[.,:/–-]\d|-{_LETTER}))"
)
_DIGIT = re.compile(r"\d")
# Any year will do for a date that has none, since dates are compared by month and day.
_SOME_DAY = date(2000, 7, 1)


class Value(NamedTuple):
    kind: str
    """date, weekday, url, ip, time, version or number; a number's kind ends with its sign or unit."""
    text: str
    key: str
    """Equal for two spellings of one value."""
    start: int
    end: int


def find_values(text: str, cues: list[Cue]) -> list[Value]:
    """Left to right, without overlap."""
    found = []
    for cue in (cue for cue in cues if "weekday" in cue.kinds):
        name = text[cue.start : cue.end]
        found.append(
            Value("weekday", name, f"day {cue_table('weekday').get(name.lower())}", cue.start, cue.end)
        )
    if _DIGIT.search(text) or "://" in text:
        for day in find_dates(text, _SOME_DAY, with_names=any("month" in cue.kinds for cue in cues)):
            found.append(Value("date", text[day.start : day.end], str(day.day)[5:], day.start, day.end))
        found += map(_value, _VALUE.finditer(text))
    values: list[Value] = []
    for value in sorted(found, key=lambda value: (value.start, -value.end)):
        if not values or values[-1].end <= value.start:
            values.append(value)
    return values


def _value(match: re.Match[str]) -> Value:
    if match["number"]:
        kind = f"number {match['sign'] or ''}{(match['unit'] or '').strip().lower()}".rstrip()
        return Value(kind, match[0], f"{float(re.sub('[, ]', '', match['number'])):.15g}", *match.span())
    kind = match.lastgroup or ""
    key = _clock(match[0]) if kind == "time" else match[0].lower().removeprefix("v").rstrip("/")
    return Value(kind, match[0], key, *match.span())


def _clock(text: str) -> str:
    hour, minute, *_ = [*map(int, re.findall(r"\d+", text)), 0]
    if text[-1] in "mM":
        hour = hour % 12 + (12 if text[-2] in "pP" else 0)
    return f"{hour:02}:{minute:02}"
