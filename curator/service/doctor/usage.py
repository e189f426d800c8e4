"""How often the agent searches its memory, beside how often the hooks do it for the agent."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import Literal

from curator.retrieval.index import Index
from curator.service.doctor.forecast import days_up_to
from curator.service.doctor.hooks import Call

DAYS = 30
FEWEST_TURNS = 30
_RARE_SHARE = 0.02

Habit = Literal["unknown", "too-few-turns", "never", "rarely", "regularly"]


@dataclass(frozen=True, slots=True)
class Day:
    day: date
    turns: int
    searches: int
    empty: int
    fired: int
    spoke: int
    characters: int


@dataclass(frozen=True, slots=True)
class Silence:
    """From one day with conversation to another, with no search on or between them."""

    first: date
    last: date
    days: int
    turns: int


@dataclass(frozen=True, slots=True)
class Chokepoint:
    fired: int
    spoke: int
    characters: int


@dataclass(frozen=True, slots=True)
class Usage:
    """The counts cover `days`; the silence and the last search, every transcript."""

    transcripts_since: date | None
    habit: Habit
    turns: int
    searches: int
    empty: int
    last_search: date | None
    longest_silence: Silence | None
    chokepoints: dict[str, Chokepoint]
    days: list[Day]


def usage(index: Index, calls: list[Call], today: date) -> Usage:
    turns, searches = index.turns_by_day(), index.search_calls()
    searched = Counter(call.day for call in searches)
    empty = Counter(call.day for call in searches if call.is_empty)
    window = days_up_to(today, DAYS)
    fired = [call for call in calls if call.chokepoint and window[0] <= call.day <= today]
    days = []
    for day in window:
        hooks = _added_up([call for call in fired if call.day == day])
        counts = turns.get(day, 0), searched[day], empty[day]
        days.append(Day(day, *counts, hooks.fired, hooks.spoke, hooks.characters))
    turn_count, search_count = sum(day.turns for day in days), sum(day.searches for day in days)
    names = sorted({call.chokepoint for call in fired})
    return Usage(
        index.first_turn_day(),
        _habit(turn_count, search_count) if turns or searches else "unknown",
        turn_count,
        search_count,
        sum(day.empty for day in days),
        max(searched, default=None),
        _longest_silence(dict(turns), set(searched)),
        {name: _added_up([call for call in fired if call.chokepoint == name]) for name in names},
        days,
    )


def _habit(turns: int, searches: int) -> Habit:
    if turns < FEWEST_TURNS:
        return "too-few-turns"
    return "never" if not searches else "rarely" if searches < _RARE_SHARE * turns else "regularly"


def _added_up(calls: list[Call]) -> Chokepoint:
    return Chokepoint(len(calls), sum(call.spoke for call in calls), sum(call.characters for call in calls))


def _longest_silence(turns: dict[date, int], searched: set[date]) -> Silence | None:
    """The one with most turns, so that a holiday does not count as one."""
    runs: list[list[date]] = [[]]
    for day in sorted({*turns, *searched}):
        if day in searched:
            runs.append([])
        else:
            runs[-1].append(day)
    silences = (
        Silence(run[0], run[-1], (run[-1] - run[0]).days + 1, sum(turns[day] for day in run))
        for run in runs
        if run
    )
    return max(silences, key=lambda silence: (silence.turns, silence.days), default=None)
