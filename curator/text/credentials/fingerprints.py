"""Recognise a credential wherever it stands, without keeping it. Standard library only: hooks import this."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, compress, count
from operator import sub
from typing import NamedTuple, Self

_OPENING_BYTES = 8
_LINE = re.compile(r"(?m)^([1-9]\d{0,5}) (\d{1,6}) ([0-9a-f]{16}) ([0-9a-f]{16})$")


class Fingerprint(NamedTuple):
    size: int
    """In bytes."""
    opening: int
    """A weak sum of the first bytes, which says where a digest is worth computing."""
    salt: str
    digest: str

    def __str__(self) -> str:
        return " ".join(map(str, self))


def parse_fingerprints(text: str) -> list[Fingerprint]:
    """One a line. A damaged line costs only itself."""
    return [Fingerprint(int(size), int(opening), *rest) for size, opening, *rest in _LINE.findall(text)]


class Fingerprints:
    def __init__(self, prints: Iterable[Fingerprint] = ()) -> None:
        self.all: set[Fingerprint] = set()
        self._by_opening: dict[int, dict[int, list[Fingerprint]]] = defaultdict(dict)
        self._seen: dict[Fingerprint, str] = {}
        """Once a value has been met, looking for it is far quicker than looking for its print."""
        for each in prints:
            self.add(each)

    def add(self, new: Fingerprint) -> None:
        if new not in self.all:
            self.all.add(new)
            self._by_opening[min(new.size, _OPENING_BYTES)].setdefault(new.opening, []).append(new)

    def learn(self, value: str) -> bool:
        """Says whether it is new."""
        if not value or value in self.found_in(value):
            return False
        data, salt = _encoded(value), os.urandom(8).hex()
        opening = sum(map(_weights().__getitem__, data[:_OPENING_BYTES]))
        self.add(new := Fingerprint(len(data), opening, salt, _digest(salt, data)))
        self._seen[new] = value
        return True

    def found_in(self, text: str) -> set[str]:
        """The values that stand in the text, even inside a word."""
        if len(self._seen) < len(self.all):
            self._meet_values(_encoded(text))
        return {value for value in tuple(self._seen.values()) if value in text}

    def include(self, other: "Fingerprints") -> None:
        for each in other.all - self.all:
            self.add(each)
        self._seen |= other._seen

    def _meet_values(self, data: bytes) -> None:
        sums = list(accumulate(map(_weights().__getitem__, data), initial=0))
        for width, openings in self._by_opening.items():
            for at in compress(count(), map(openings.__contains__, map(sub, sums[width:], sums))):
                for each in openings[sums[at + width] - sums[at]]:
                    if _digest(each.salt, value := data[at : at + each.size]) == each.digest:
                        self._seen[each] = value.decode("utf-8", "surrogatepass")


class Known(frozenset[str]):
    """The credentials that stand in the workspace's files. `mask` also hides those that only have a print."""

    prints: Fingerprints

    def __new__(cls, values: Iterable[str] = (), prints: Fingerprints | None = None) -> Self:
        known = super().__new__(cls, values)
        known.prints = prints or Fingerprints()
        return known


@cache
def _weights() -> list[int]:
    # Stored prints depend on these.
    return [int.from_bytes(hashlib.sha256(bytes([byte])).digest()[:2]) for byte in range(256)]


def _digest(salt: str, data: bytes) -> str:
    return hashlib.sha256(salt.encode() + data).hexdigest()[:16]


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
