"""Find credentials in text, and mask them."""

import re
from collections.abc import Collection
from typing import NamedTuple

MASK = "[redacted]"
_LABELLED = re.compile(r"(?i)password[*` ]{0,3}:[*` ]{0,3}([^\s`]{6,})")


class Credential(NamedTuple):
    start: int
    end: int
    kind: str
    certain: bool


def find_credentials(text: str) -> list[Credential]:
    """In order and without overlap."""
    return [Credential(*match.span(1), "password", True) for match in _LABELLED.finditer(text)]


def mask(text: str, known: Collection[str] = ()) -> str:
    """Hide every credential, and every `known` value wherever it stands. Line numbers are kept."""
    for found in reversed(find_credentials(text)):
        text = text[: found.start] + MASK + text[found.end :]
    for value in known:
        text = text.replace(value, MASK)
    return text
