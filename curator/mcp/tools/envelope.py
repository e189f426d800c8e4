"""The one form of every reply: masked, marked as data, and short enough for any prompt."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from curator.service.hooks.framing import AS_DATA, inert, utf16_units
from curator.text.credentials import mask
from curator.text.plain import shorten

MOST_CHARACTERS = 2_500
# Even if JSON doubles every character, a piece fits a page.
_PIECE = 600
_LONGEST_SUMMARY = 400

Item = Mapping[str, object]


class Reply(NamedTuple):
    summary: str
    items: Sequence[Item] = ()
    """All of them; the envelope takes a page."""
    ok: bool = True


class Envelope(NamedTuple):
    text: str
    ok: bool


def wrap(reply: Reply, offset: int = 0, limit: int = 0) -> Envelope:
    """As many items from `offset` as fit. One that cannot fit even alone is shortened."""
    summary = shorten(_safe_text(reply.summary), _LONGEST_SUMMARY)

    def page(items: list[object]) -> str:
        end, total = offset + len(items), len(reply.items)
        data = {"ok": reply.ok, "summary": summary, "items": items, "total": total}
        rest = {"next": end if end < total else None, "notice": AS_DATA}
        return json.dumps(data | rest, ensure_ascii=False, separators=(",", ":"))

    taken: list[object] = []
    for item in reply.items[offset : offset + limit]:
        longest = MOST_CHARACTERS
        while utf16_units(page([*taken, _safe(item, longest)])) > MOST_CHARACTERS:
            if taken or longest == 1:
                return Envelope(page(taken), reply.ok)
            longest = longest * 3 // 4
        taken.append(_safe(item, longest))
    return Envelope(page(taken), reply.ok)


def pieces(key: str, text: str, **fields: object) -> list[Item]:
    """A masked text as items that each fit a page, so that all of it can be read."""
    return [{**fields, key: text[at : at + _PIECE]} for at in range(0, len(text), _PIECE)]


def _safe(value: object, longest: int) -> object:
    if isinstance(value, str):
        return shorten(_safe_text(value), longest)
    if isinstance(value, Mapping):
        return {key: _safe(each, longest) for key, each in value.items()}
    return [_safe(each, longest) for each in value] if isinstance(value, list) else value


def _safe_text(text: str) -> str:
    return mask(inert(mask(text)))
