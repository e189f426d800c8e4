"""A judge's reply, read as answers to packets."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from curator.text.credentials import mask
from curator.text.plain import plain, shorten

Item = dict[str, Any]

_OPENING = re.compile(r'\{\s{0,40}"')
_LONGEST_ITEM, _LONGEST_REASON = 40_000, 240
# Fewer than Python's stack can take, however they are nested.
_MOST_OBJECTS = 500
_ENTRY = re.compile(r"""\bentry["']?\s{0,9}:\s{0,9}["']?(m?\d{1,6})""")
_OF_AN_ITEM = frozenset(["entry", "block", "fault", "says", "quote", "fix"])


@dataclass(slots=True)
class Answer:
    packet: str
    check: str
    items: list[Item] = field(default_factory=list)
    """One that is no valid JSON has only its `entry`, if that can be made out."""
    is_finished: bool = False


class RefusedError(Exception):
    """The item changes nothing. The message is one of a few fixed phrases."""


def tag_of(value: object) -> str:
    return "" if value is None else str(value).strip("[]| ").lower()


def reason_of(why: str, known: Collection[str]) -> str:
    return shorten(mask(plain(why.encode("utf-8", "replace").decode()), known), _LONGEST_REASON)


def answers_in(text: str) -> list[Answer]:
    """Whatever fences, words or wrappers surround them. Items before a packet's first line belong to none."""
    answers: list[Answer] = []
    for found in _objects(text):
        _take(found, answers)
    return answers


def _take(found: Item, answers: list[Answer]) -> None:
    """One object can open an answer, hold its items and close it."""
    if "check" in found and "packet" in found:
        words = " ".join(re.findall(r"\b[0-9a-f]{4}\b", str(found["check"]).lower()))
        opened = str(found["packet"]), words
        if not answers or answers[-1].is_finished or (answers[-1].packet, answers[-1].check) != opened:
            answers.append(Answer(*opened))
    if _OF_AN_ITEM.isdisjoint(found):
        for value in found.values():
            for inner in value if isinstance(value, list) else [value]:
                if isinstance(inner, dict):
                    _take(inner, answers)
    elif answers and not answers[-1].is_finished:
        answers[-1].items.append(found)
    if answers and (found.get("done") is True or str(found.get("done")) == answers[-1].packet):
        answers[-1].is_finished = True


def _objects(text: str) -> Iterator[Item]:
    decoder, at = json.JSONDecoder(strict=False), 0
    while opening := _OPENING.search(text, at):
        yield from _unreadable(text[at : opening.start()])
        rest = text[opening.start() : opening.start() + _LONGEST_ITEM]
        try:
            item, length = decoder.raw_decode(rest)
            found = [item] if rest.count("{", 0, length) < _MOST_OBJECTS else [{"entry": ""}]
        except (ValueError, RecursionError):
            # Go on from the next line, so that an object quoted inside the broken one is not taken.
            length = len(rest.partition("\n")[0])
            found = _unreadable(rest[: max(length, 40)]) or [{"entry": ""}]
        yield from found
        at = opening.start() + length


def _unreadable(text: str) -> list[Item]:
    """An entry that is listed in a form that cannot be read must not pass for one that holds."""
    return [{"entry": tag} for tag in _ENTRY.findall(text)]
