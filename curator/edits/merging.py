"""Carry a change over to a file that someone else has changed too."""

import re
from typing import NamedTuple

from rapidfuzz.distance import Indel

from curator.hosts.common.layout import RECORD_SEPARATOR
from curator.text.decoding import decode

_HEAD = re.compile(r"#{1,6} |\| ?:?-{2}")


class _Hunk(NamedTuple):
    start: int
    stop: int
    units: list[str]


def merge(base: bytes, ours: bytes, theirs: bytes, *, records: bool = False) -> bytes | None:
    """`theirs` with the change from `base` to `ours`; None if both rewrote one line, or one Hermes record."""
    if theirs == base:
        return ours
    try:
        encoding, separator, (old, mine, other) = _split([base, ours, theirs], records)
    except UnicodeError:
        return None
    my_hunks = _hunks(old, mine)
    their_hunks = [hunk for hunk in _hunks(old, other) if hunk not in my_hunks]
    if any(_is_orphaned(added, removed, old) for added in my_hunks for removed in their_hunks):
        return None
    hunks = my_hunks + their_hunks
    merged, at = [], 0
    # The sort is stable, so restored lines come before what was appended at the same place.
    for start, stop, units in sorted(hunks, key=lambda hunk: (hunk.start, hunk.stop)):
        if start < at and start < stop:
            return None
        merged += old[at:start] + units
        at = max(at, stop)
    return separator.join(merged + old[at:]).encode(encoding, "surrogateescape")


def is_nearer(current: bytes, one: bytes, other: bytes) -> bool:
    """Whether `current` differs from `one` in fewer lines than from `other`."""
    now, first, second = (version.splitlines() for version in (current, one, other))
    return Indel.distance(now, first) < Indel.distance(now, second)


def _is_orphaned(added: _Hunk, removed: _Hunk, old: list[str]) -> bool:
    """Lines whose heading or table head has gone would read as part of whatever stands above."""
    if removed.units or added.start < added.stop or not removed.start < added.start <= removed.stop:
        return False
    opening = next((unit for unit in added.units if unit.strip()), "#")
    return not opening.startswith("#") and any(map(_HEAD.match, old[removed.start : added.start]))


def _split(versions: list[bytes], records: bool) -> tuple[str, str, list[list[str]]]:
    encoding = decode(versions[0]).encoding
    texts = [version.decode(encoding, "surrogateescape") for version in versions]
    whole = "".join(texts)
    separator = "\n" if whole.count("\n") > whole.count("\r\n") else "\r\n" if "\n" in whole else "\r"
    if records:
        separator = RECORD_SEPARATOR.replace("\n", separator if "\r" in whole else "\n")
    return encoding, separator, [text.split(separator) if text or not records else [] for text in texts]


def _hunks(old: list[str], new: list[str]) -> list[_Hunk]:
    numbers: dict[str, int] = {}
    first, second = ([numbers.setdefault(unit, len(numbers)) for unit in units] for units in (old, new))
    hunks, at, new_at = [], 0, 0
    for start, new_start, size in Indel.opcodes(first, second).as_matching_blocks():
        units = new[new_at:new_start]
        if len(units) == start - at:
            # Line for line, so that a change to its neighbour does not stand in the way of one of them.
            hunks += [_Hunk(at + step, at + step + 1, [unit]) for step, unit in enumerate(units)]
        else:
            hunks.append(_Hunk(at, start, units))
        at, new_at = start + size, new_start + size
    return hunks
