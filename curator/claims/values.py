"""The values in a text: versions, times, ports, amounts, counts and the like."""

import math
import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from curator.text.cues import Cue, cue_kinds, cue_table, find_cues, may_have_cue
from curator.text.dates import find_dates
from curator.text.terms import UNSPACED, ScriptPattern

_AMOUNT = r"\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,4})?|\d{1,15}(?:\.\d{1,8})?"
_LATIN = rf"[^\W{UNSPACED}]"
_VALUE_SOURCE = (
    r"(?P<url>https?://[^\s)>\]，。；）|]{1,300}(?<![.,;:]))"
    r"|(?<![\d.])(?P<ip>\d{1,3}(?:\.\d{1,3}){3})(?!\.?\d)"
    r"|(?:(?<=\.\d:)|(?<=\.\d\d:)|(?<=\.\d{3}:)|(?<=localhost:))(?P<ip_port>\d{4,5})(?!\d)"
    rf"|(?<!{_LATIN})(?<![./-])(?:"
    r"(?P<name>[A-Za-z][\w.-]{1,60})=(?P<setting>[A-Za-z0-9][A-Za-z0-9_./:-]{0,60}(?<![.:]))"
    rf"|(?P<time>(?:[01]?\d|2[0-3]):[0-5]\d(?::\d\d)?(?: ?[apAP][mM])?|1?\d ?[apAP][mM])(?!{_LATIN})"
    rf"|(?P<version>[vV]\d{{1,4}}(?:\.\d{{1,5}}){{1,3}}|\d{{1,4}}(?:\.\d{{1,5}}){{2,3}})(?!{_LATIN}|\.\d)"
    rf"|(?P<sign>[$€£¥₽])?(?<!\d:)(?P<amount>{_AMOUNT})(?!\d|[.:/–-]\d)"
    rf"(?P<suffix> ?%|[^\W\d_{UNSPACED}]{{1,4}}(?!{_LATIN}))?(?!{_LATIN}|-{_LATIN})"
    r")"
    r"|(?<=:)(?<!\d\d:)(?P<port>\d{4,5})(?!\d)"
)
_VALUE = ScriptPattern(_VALUE_SOURCE)
# Only a setting can begin with any letter. Without one, most places are ruled out at a glance.
_VALUE_BUT_SETTING = ScriptPattern(rf"(?=[\d$€£¥₽hvV])(?:{_VALUE_SOURCE})")
_NEXT_WORD = re.compile(rf" ?([A-Za-zА-Яа-яё]{{1,12}}|[{UNSPACED}]{{1,2}})")
_BYTES = {"kb": 1e3, "kib": 1e3, "mb": 1e6, "mib": 1e6, "gb": 1e9, "gib": 1e9, "tb": 1e12, "tib": 1e12}
_CURRENCIES = {
    "$": "usd",
    "€": "eur",
    "£": "gbp",
    "¥": "cny",
    "₽": "rub",
    "元": "cny",
    "euros": "eur",
    "dollars": "usd",
}
_CURRENCY_CODES = {*_CURRENCIES.values(), "chf", "jpy", "cad", "aud", "sek", "inr"}
_MEASURES = {"kg", "g", "lb", "lbs", "km", "cm", "mm", "x", "px", "kcal", "hz", "ghz", "w"}
_NAMED_KINDS = frozenset(["weekday", "daypart"])
_ROUNDING = 0.005
_MOST_LINKS = 2
_DIGIT = re.compile(r"\d")
# Something that every value of the kind has in it.
_SIGNS = {
    "url": re.compile("://"),
    "ip": re.compile(r"\.\d{1,3}\.\d"),
    "time": re.compile(r"\d(?::\d\d| ?[apAP][mM])"),
}


class Value(NamedTuple):
    kind: str
    """date, url, ip, port, setting, time, version, weekday, daypart, measure, or number."""
    text: str
    key: str
    """Equal for two spellings of one value."""
    unit: str
    """Values can only replace one another when kind and unit agree."""
    start: int
    end: int


def is_same_value(one: Value, other: Value) -> bool:
    """Allows for rounding, for a GB of 1000 or 1024 MB, and for a version or URL that is cut short."""
    shorter, longer = sorted((one.key, other.key), key=len)
    if one.unit != other.unit:
        return False
    if one.kind == other.kind == "measure":
        low, high = sorted((float(shorter), float(longer)))
        is_binary = one.unit == "bytes" and math.isclose(low * 1.024, high)
        return is_binary or math.isclose(low, high, rel_tol=_ROUNDING)
    inner = {"version": ".", "url": "/"}
    return shorter == longer or any(
        longer.startswith(shorter + inner[v.kind]) for v in (one, other) if v.kind in inner
    )


def may_have_value_like(text: str, value: Value) -> bool:
    """Of its kind and unit. Never wrongly False, and much quicker than finding the values."""
    if value.kind in _NAMED_KINDS:
        return may_have_cue(text, frozenset([value.kind]))
    if value.kind == "setting":
        return f"{value.unit}=" in text.lower()
    if value.kind == "measure":
        return bool(_spellings_of(value.unit).search(text.lower()))
    return bool(_SIGNS.get(value.kind, _DIGIT).search(text))


@cache
def _spellings_of(unit: str) -> re.Pattern[str]:
    names = (*_BYTES, *_CURRENCIES, *_CURRENCY_CODES, *_MEASURES, *cue_table("seconds"), "ms", "%")
    own = "|".join(re.escape(name) for name in names if (found := _unit(name)) and found[0] == unit)
    signs = "".join(f"|{re.escape(sign)}" for sign in "$€£¥₽" if _CURRENCIES[sign] == unit)
    return re.compile(rf"\d ?(?:k ?)?(?:{own})(?:(?<![a-z])|(?![a-z])){signs}")


def find_values(text: str, cues: list[Cue] | None = None, near: date = date(2000, 7, 1)) -> list[Value]:
    """Left to right, without overlap. `near` gives dates their year."""
    cues = find_cues(text) if cues is None else cues
    found = list(_named_values(text, cues))
    if _DIGIT.search(text) or "=" in text or "://" in text:
        for day in find_dates(text, near, with_names=any("month" in cue.kinds for cue in cues)):
            found.append(
                Value("date", text[day.start : day.end], day.day.isoformat()[5:], "", day.start, day.end)
            )
        cue_before = {cue.end: cue for cue in cues}
        for match in (_VALUE if "=" in text else _VALUE_BUT_SETTING).finditer(text):
            if value := _value(text, match, cue_before):
                found.append(value)
    values: list[Value] = []
    for value in sorted(found, key=lambda value: (value.start, -value.end)):
        if not values or values[-1].end <= value.start:
            values.append(value)
    return values


def _kinds_before(text: str, at: int, cue_before: dict[int, Cue]) -> frozenset[str]:
    """Of the cue that leads up to a value. "The port is 80" gives a port, as "port 80" does."""

    def ending_at(end: int) -> Cue | None:
        start = max(0, end - 2)
        return cue_before.get(start + len(text[start:end].rstrip(" :：#")))

    nearest = cue = ending_at(at)
    for _ in range(_MOST_LINKS):
        if (
            cue
            and "port" not in cue.kinds
            and cue.kinds & {"link", "target", "glue"}
            and "lasting" not in cue.kinds
        ):
            cue = ending_at(cue.start)
    if cue and "port" in cue.kinds:
        return cue.kinds
    return nearest.kinds if nearest else frozenset()


def _named_values(text: str, cues: list[Cue]) -> Iterator[Value]:
    for cue in [cue for cue in cues if not _NAMED_KINDS.isdisjoint(cue.kinds)]:
        for kind in cue.kinds & _NAMED_KINDS:
            word = text[cue.start : cue.end]
            yield Value(kind, word, str(cue_table(kind).get(word.lower())), "", cue.start, cue.end)


def _value(text: str, match: re.Match[str], cue_before: dict[int, Cue]) -> Value | None:
    if match["setting"]:
        return Value(
            "setting",
            match["setting"],
            match["setting"].lower(),
            match["name"].lower(),
            *match.span("setting"),
        )
    if match["amount"]:
        preceding = _kinds_before(text, match.start(), cue_before)
        # "Phase 3" and "#12" name a thing; they are not values that drift.
        names_a_thing = "numbered" in preceding or text[match.start() - 1 : match.start()] == "#"
        return None if names_a_thing else _amount(text, match, preceding)
    kind = (match.lastgroup or "").removeprefix("ip_")
    key = _minutes(match[0]) if kind == "time" else match[0].lower().removeprefix("v").rstrip("/")
    return Value(kind, match[0], key, "", *match.span())


def _minutes(clock: str) -> str:
    hour, minute, *_ = [*map(int, re.findall(r"\d+", clock)), 0]
    if clock[-1] in "mM":
        hour = hour % 12 + (12 if clock[-2] in "pP" else 0)
    return f"{hour:02}:{minute:02}"


def _amount(text: str, match: re.Match[str], preceding: frozenset[str]) -> Value | None:
    digits = match["amount"].replace(",", "")
    number, (start, end) = float(digits), match.span()
    suffix = (match["suffix"] or "").strip().lower()
    for kind in ("port", "version"):
        if kind in preceding and not suffix:
            return Value(kind, match[0], digits, "", start, end)
    # Chinese puts the word for port after the number.
    if (word := _NEXT_WORD.match(text, end)) and not word[1].isascii() and "port" in cue_kinds(word[1]):
        return Value("port", match[0], digits, "", start, end)
    if suffix == "k":
        number, suffix = number * 1000, ""
    candidates = [(match["sign"] or suffix, end)]
    if not candidates[0][0] and (word := _NEXT_WORD.match(text, end)):
        candidates = [(word[1].lower(), word.end())]
        if not word[1].isascii():
            candidates.append((word[1][0], word.start(1) + 1))
    for name, stop in candidates:
        if unit := _unit(name):
            return Value("measure", text[start:stop], f"{number * unit[1]:.12g}", unit[0], start, stop)
    return None if suffix else Value("number", match[0], f"{number:.15g}", "", start, end)


def _unit(name: str) -> tuple[str, float] | None:
    if name in _BYTES:
        return "bytes", _BYTES[name]
    if seconds := (0.001 if name == "ms" else cue_table("seconds").get(name)):
        return "seconds", seconds
    if name in _CURRENCIES or name in _CURRENCY_CODES or name in _MEASURES or name == "%":
        return _CURRENCIES.get(name, name), 1
    return None
