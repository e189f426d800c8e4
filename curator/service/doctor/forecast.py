"""How fast the files grow, and when they will pass their limits."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate, combinations, pairwise
from math import floor
from statistics import median
from typing import Literal

from curator.hosts.common.limits import BYTES_PER_TOKEN, USUAL_CONTEXT_TOKENS
from curator.text.dated_names import date_in_name
from curator.text.decoding import decode
from curator.text.plain import split_lines
from curator.workspace import Workspace, WorkspaceFile
from curator.workspace.history import History
from curator.workspace.history.snapshots import Snapshots
from curator.workspace.journal import Journal
from curator.workspace.loading import read_file

DAYS = 60
FEWEST_DAYS = 7
_HORIZON_DAYS = 730
_CLEAN_UP = 0.8

Outlook = Literal["over", "growing", "distant", "steady", "unknown"]


@dataclass(frozen=True, slots=True)
class Growth:
    name: str
    unit: str
    size: int
    limit: int
    outlook: Outlook
    per_day: float | None
    passes: date | None
    """The day on which it will pass the limit, or did. None if that is not in sight."""
    sizes: list[int]
    """At the end of each day, up to today."""


@dataclass(frozen=True, slots=True)
class Forecast:
    files: list[Growth]
    together: Growth | None
    """The files that share a budget, where the host has one."""
    workspace: Growth


def forecast(workspace: Workspace, today: date) -> Forecast:
    days = days_up_to(today, DAYS)
    files, shared, total = [], [], 0
    with History.load(workspace.root, workspace.cache_dir, today) as history:
        journal = Journal(workspace)
        static_bytes = []
        for file in workspace.static:
            texts = _texts(file, history, journal, days)
            static_bytes.append(_daily({day: len(text.encode()) for day, text in texts.items()}, days))
            if not (file.loaded and (limit := file.limit)):
                continue
            sizes = _daily({day: limit.size(text) for day, text in texts.items()}, days)
            files.append(growth(file.name, "characters", sizes, limit.chars, today))
            if limit.lines:
                lines = _daily({day: limit.line_count(text) for day, text in texts.items()}, days)
                files.append(growth(file.name, "lines", lines, limit.lines, today))
            if limit.total:
                total = limit.total
                shared.append([min(size, limit.chars) for size in sizes])
        everything = _summed([*static_bytes, _source_bytes(workspace, history, days)])
    tokens = [size // BYTES_PER_TOKEN for size in everything]
    window = workspace.settings.context_tokens or USUAL_CONTEXT_TOKENS
    together = growth("Loaded files", "characters", _summed(shared), total, today) if shared else None
    return Forecast(files, together, growth("Workspace", "tokens", tokens, window, today))


def growth(name: str, unit: str, sizes: list[int], limit: int, today: date) -> Growth:
    size, pace = sizes[-1], _pace(sizes) if len(sizes) >= FEWEST_DAYS else None
    outlook: Outlook
    passes = None
    if size > limit:
        outlook = "over"
        within = (ago for ago, earlier in enumerate(reversed(sizes)) if earlier <= limit)
        passes = next((today - timedelta(ago - 1) for ago in within), None)
    elif pace is None:
        outlook = "unknown"
    elif pace <= 0:
        outlook = "steady"
    elif (left := floor((limit - size) / pace) + 1) > min(_HORIZON_DAYS, (date.max - today).days):
        outlook = "distant"
    else:
        outlook, passes = "growing", today + timedelta(left)
    return Growth(name, unit, size, limit, outlook, None if pace is None else round(pace, 1), passes, sizes)


def days_up_to(today: date, count: int) -> list[date]:
    last = today.toordinal()
    return [date.fromordinal(day) for day in range(max(1, last - count + 1), last + 1)]


def _pace(sizes: list[int]) -> float:
    """Theil and Sen's slope, which one import hardly moves. Clean-ups are left out: they hide regrowth."""
    steps = [after - before if after >= _CLEAN_UP * before else 0 for before, after in pairwise(sizes)]
    if sum(step > 0 for step in steps) < 2:
        return 0.0
    grown = accumulate(steps, initial=0)
    return median((b - a) / (j - i) for (i, a), (j, b) in combinations(enumerate(grown), 2))


def _texts(file: WorkspaceFile, history: History, journal: Journal, days: list[date]) -> dict[date, str]:
    """What the file held at the end of each day on which it changed, from the last change before `days`."""
    contents: dict[date, bytes] = {}
    for day, data in history.committed_contents(file.path):
        if data is not None:
            contents.setdefault(day, data)
            if day <= days[0]:
                break
    if snapshots := Snapshots.of(journal, file.name):
        taken = snapshots.after(max(contents, default=date.min)).taken
        start = max(0, bisect_right([each.day for each in taken], days[0]) - 1)
        contents |= {each.day: data for each in taken[start:] if (data := journal.get(each.blob)) is not None}
    texts = {day: "\n".join(split_lines(decode(data).text)) for day, data in contents.items()}
    return texts | {days[-1]: read_file(file).text}


def _daily(changes: Mapping[date, int], days: list[date]) -> list[int]:
    """From the first of `days` on which the size is known."""
    known = sorted(changes)
    return [changes[known[at - 1]] for day in days if (at := bisect_right(known, day))]


def _summed(series: list[list[int]]) -> list[int]:
    """Before its history starts, a file counts at its first known size, so it does not pass for growth."""
    length = max(map(len, series))
    padded = ([sizes[0]] * (length - len(sizes)) + sizes for sizes in series)
    return [sum(sizes) for sizes in zip(*padded, strict=True)]


def _source_bytes(workspace: Workspace, history: History, days: list[date]) -> list[int]:
    """Each diary and note counts in full from the day in its name, or else the day it was first written."""
    added: Counter[date] = Counter({days[-1]: 0})
    for file in workspace.sources:
        with suppress(OSError):
            day = date_in_name(file.name) or history.file_days(file.path)[0]
            added[min(day, days[-1])] += file.path.stat().st_size
    order = sorted(added)
    return _daily(dict(zip(order, accumulate(added[day] for day in order), strict=True)), days)
