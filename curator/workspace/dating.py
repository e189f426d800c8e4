"""The day on which a diary, or a part of a note, was written."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from curator.text.dated_names import named_day
from curator.text.dates import find_dates
from curator.workspace.entry import Document

_FRONT_MATTER_KEYS = ("date", "created", "updated", "modified")
_LONGEST_DATELINE = 70
_DATELINE_WITHIN = 8


def file_day(name: str, first_saved: date, memory_begun: date) -> date:
    """For passages without a day of their own. A name in doubt counts as early as it can be.

    Old diaries are often committed or copied late, and must not pass for news then.
    """
    day, doubt, earliest = named_day(name)
    return day or (min(first_saved, earliest or memory_begun - timedelta(1)) if doubt else first_saved)


def doubt_about(document: Document, days: Iterable[date | None]) -> list[str]:
    """A message, if the name gives no one day and the text does not make up for it."""
    doubt = named_day(document.file).doubt
    is_own = any(map(str.isdigit, document.file.rpartition("/")[2]))
    undated = [entry for entry, day in zip(document.entries, days, strict=False) if not day]
    if not (doubt and is_own and len(undated) * 2 > len(document.entries)):
        return []
    return [f"its name {doubt}, so it counts as old; put YYYY-MM-DD in the name or in its headings"]


def leading_date(text: str, near: date | None) -> date | None:
    """The date that a line opens with, as the lines of a log or a timeline do."""
    found = find_dates(text[:32], near)
    return found[0].day if found and not any(char.isalnum() for char in text[: found[0].start]) else None


def written_days(document: Document, near: date) -> Iterator[date | None]:
    """For each entry and then each heading, the day that the file itself gives it.

    The name decides, then the front matter. Without them, the nearest dated heading or the file's dateline.
    """
    named = named_day(document.file)
    fixed = named.day or _front_matter_date(document)
    dateline = fixed or _dateline(document)
    by_titles: dict[tuple[str, ...], date | None] = {}
    for entry in document.entries + document.headings:
        titles = (*entry.headings, entry.body) if entry.form == "heading" else entry.headings
        if not fixed and titles not in by_titles:
            days = (
                found.day for title in reversed(titles) for found in find_dates(title, named.earliest or near)
            )
            # A heading dated after the file was last saved names a plan.
            by_titles[titles] = next((day for day in days if day <= near), None)
        day = fixed or by_titles[titles] or dateline
        # A line of a timeline speaks of its own day, and not of the day on which it was copied out.
        own = leading_date(entry.body, None) if day and entry.body[:2] == "20" else None
        yield own if own and day and own < day else day


def _front_matter_date(document: Document) -> date | None:
    values = (document.front_matter.get(key) for key in _FRONT_MATTER_KEYS)
    return next((found.day for value in values for found in find_dates(str(value))), None)


def _dateline(document: Document) -> date | None:
    for entry in document.entries:
        if entry.first > _DATELINE_WITHIN:
            break
        if (
            entry.form == "field"
            and len(entry.body) <= _LONGEST_DATELINE
            and (found := find_dates(entry.body))
        ):
            return found[0].day
    return None
