"""A judge's reply, read as answers to packets."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

Item = dict[str, Any]

_OPENING = re.compile(r'\{\s{0,40}"')
_LONGEST_ITEM = 40_000
_ENTRY = re.compile(r'"entry"\s*:\s*"?(\w{1,8})')


@dataclass(slots=True)
class Answer:
    packet: str
    check: str
    items: list[Item] = field(default_factory=list)
    """One that is no valid JSON has only its `entry`, if that can be made out."""
    is_finished: bool = False


def answers_in(text: str) -> list[Answer]:
    """Whatever fences or words surround them. Items before the first packet's line belong to none."""
    answers: list[Answer] = []
    for item in _objects(text):
        if "done" in item and "entry" not in item:
            if answers and item["done"] == answers[-1].packet:
                answers[-1].is_finished = True
        elif "check" in item and "packet" in item:
            check = item["check"] if isinstance(item["check"], list) else [item["check"]]
            words = re.findall(r"\b[0-9a-f]{4}\b", " ".join(map(str, check)).lower())
            answers.append(Answer(str(item["packet"]), " ".join(words)))
        elif answers and not answers[-1].is_finished:
            answers[-1].items.append(item)
    return answers


def _objects(text: str) -> Iterator[Item]:
    decoder, at = json.JSONDecoder(strict=False), 0
    while opening := _OPENING.search(text, at):
        rest = text[opening.start() : opening.start() + _LONGEST_ITEM]
        try:
            item, length = decoder.raw_decode(rest)
        except (ValueError, RecursionError):
            # Go on from the next line, so that an object quoted inside the broken one is not taken.
            length = len(rest.partition("\n")[0])
            named = _ENTRY.search(rest, 0, max(length, 40))
            item = {"entry": named[1] if named else ""}
        yield item
        at = opening.start() + length
