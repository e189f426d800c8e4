"""Fixes that were accepted, and that change the prompt until the agent has changed the file."""

from collections.abc import Iterable
from typing import NamedTuple

from curator.hosts import GUARDED_FILES
from curator.text.plain import split_lines
from curator.workspace.journal.decisions import Decision, field, standing

# As in `curator.text.credentials`, whose patterns a hook should compile only when it must.
_MASK = "[redacted]"
_SHORTEST_CREDENTIAL = 8


class Overlay(NamedTuple):
    id: str
    file: str
    old: str
    """Masked lines; empty for an addition."""
    new: str
    """Masked lines; empty for a removal."""
    action: str
    section: str
    copies: int
    """How often `old` stood in the file."""
    occurrence: int
    """Which of those is meant, from 0."""
    day: str = ""
    """Since when the new wording holds."""
    moved_into: str = ""
    """The new lines of another part of the same fix, where those have `old` among them."""


class Placed(NamedTuple):
    """An overlay with the lines that it replaces, counted from 0."""

    start: int
    stop: int
    overlay: Overlay


def read_overlays(decisions: list[Decision]) -> list[Overlay]:
    """Oldest first. Some may have been carried out since: `is_waiting` and `overlaid` look at the file."""
    overlays: list[Overlay] = []
    for each in standing(decisions, "overlay"):
        # A journal that came with a clone must not reword the user's own files, which lie outside it.
        if each.file.lower() not in GUARDED_FILES:
            continue
        parts = [part for part in field(each.record, "parts", []) if isinstance(part, dict)]
        overlays.extend(
            Overlay(
                each.id,
                each.file,
                field(place, "text", ""),
                field(place, "new", "") if parts else each.new,
                field(each.record, "action", ""),
                field(place, "section", ""),
                max(1, field(place, "copies", 1)),
                max(0, field(place, "occurrence", 0)),
                _day_of(each),
                field(place, "moved_into", ""),
            )
            for place in parts or [field(each.record, "place", {})]
        )
    return overlays


def _day_of(decision: Decision) -> str:
    """A wording that was taken from the notes is as old as they are, however late it was accepted."""
    found = decision.finding
    is_from_notes = found.get("check") in ("outdated", "missing") and found.get("proposed") == decision.new
    return (field(found, "latest", "") if is_from_notes else "") or field(decision.record, "day", "")


def is_waiting(overlay: Overlay, text: str) -> bool:
    """Whether the file, given unmasked, has yet to agree."""
    if not overlay.old:
        return overlay.new.removeprefix("- ") not in text
    starts = _starts(overlay, text)
    if overlay.action == "redact":
        lines, old = split_lines(text), split_lines(overlay.old)
        return any(lines[start : start + len(old)] != old for start in starts)
    if overlay.old in overlay.new and places_of(overlay.new, text):
        return False
    return len(starts) >= overlay.copies


def _starts(overlay: Overlay, text: str) -> list[int]:
    """Lines that the agent has put in their new place are not the ones to go."""
    size = len(split_lines(overlay.moved_into))
    homes = places_of(overlay.moved_into, text) if overlay.moved_into else []
    return [at for at in places_of(overlay.old, text) if not any(0 <= at - home < size for home in homes)]


def placed(text: str, overlays: Iterable[Overlay]) -> list[Placed]:
    """Those that change how one file's masked text reads, from the top down."""
    lines, places, additions = split_lines(text), [], []
    end = len(lines) - (lines[-1:] == [""])
    for overlay in overlays:
        if overlay.action == "redact" or not is_waiting(overlay, text):
            continue
        if not overlay.old:
            additions.append(Placed(end, end, overlay))
            continue
        start = _starts(overlay, text)[min(overlay.occurrence, overlay.copies - 1)]
        places.append(Placed(start, start + len(split_lines(overlay.old)), overlay))
    apart: list[Placed] = []
    for place in sorted(places, key=lambda place: (place.start, -place.stop)):
        if not apart or place.start >= apart[-1].stop:
            apart.append(place)
    return apart + additions


def overlaid(text: str, overlays: Iterable[Overlay]) -> str:
    """One file's masked text with its waiting overlays applied, and LF line ends."""
    lines = split_lines(text)
    for start, stop, overlay in reversed(placed(text, overlays)):
        lines[start:stop] = split_lines(overlay.new) if overlay.new else []
    return "\n".join(lines)


def places_of(masked: str, text: str) -> list[int]:
    """Where these lines start, counted from 0, in a text that may or may not be masked."""
    if _MASK in masked:
        from curator.text.credentials import mask

        text = mask(text)
    wanted, lines = split_lines(masked), split_lines(text)
    return [
        at
        for at in range(len(lines) - len(wanted) + 1)
        if all(_matches(line, lines[at + offset]) for offset, line in enumerate(wanted))
    ]


def _matches(masked: str, line: str) -> bool:
    """A scan also masks values that only another file labels as credentials."""
    if masked == line or _MASK not in masked:
        return masked == line
    first, *parts = masked.split(_MASK)
    if not line.startswith(first):
        return False
    at = len(first)
    for part in parts:
        end = line.find(part, at + _SHORTEST_CREDENTIAL) if part else len(line)
        value = line[at:end]
        if end - at < _SHORTEST_CREDENTIAL or value.isalpha() or " " in value:
            return False
        at = end + len(part)
    return at == len(line)
