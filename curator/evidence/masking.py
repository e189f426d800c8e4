"""Mask a conversation, in which a credential is labelled in one turn and stands bare in another."""

import re
import sqlite3
import zlib
from collections.abc import Collection, Iterable

from curator.text.credentials import MASK, find_credentials, mask, masked_spans, traced_values

# A credential that begins in the kept text is recognised by what follows, too.
_MARGIN = 1000
_WORD = re.compile(r"\S{8,}")
_PART = re.compile(r"""[^\s"'`=:,;@()<>\[\]{}，。：、]{8,}""")
_EDGES = "\"'`.,;:!?()<>[]{}*"


class Masker:
    """Earlier turns are not read again, so the index keeps 32 bits of a checksum of each value."""

    def __init__(self, database: sqlite3.Connection, known: Collection[str]) -> None:
        self._database, self._known = database, known
        self._sums = {each for (each,) in database.execute("SELECT sum FROM traced")}
        self.has_learned = False
        """Passages from before may then hold a value that `hide_traced` hides."""
        self._learn(known)

    def head(self, text: str, length: int) -> str:
        """The masked start of the text."""
        window = text[: length + _MARGIN].encode("utf-8", "replace").decode().replace("\0", " ")
        if found := find_credentials(window):
            self._learn(traced_values(window, found))
        traced = self._traced_in(window)
        if not found and not traced:
            return window[:length]
        kept, at = [], 0
        for start, end in masked_spans(window, traced):
            if start < length:
                kept.append(window[at:start])
                at = end
        return MASK.join([*kept, window[at:length]])

    def hide_traced(self, text: str) -> str:
        return mask(text, traced) if (traced := self._traced_in(text)) else text

    def _traced_in(self, text: str) -> set[str]:
        if not self._sums:
            return set()
        words = _WORD.findall(text)
        parts = {*words, *_PART.findall(" ".join(words))}
        parts |= {part.strip(_EDGES) for part in parts} | {part.rstrip(".,") for part in parts}
        return {part for part in parts if _sum(part) in self._sums} | {v for v in self._known if v in text}

    def _learn(self, values: Iterable[str]) -> None:
        if new := set(map(_sum, values)) - self._sums:
            self._sums |= new
            self._database.executemany("INSERT INTO traced VALUES (?)", [(each,) for each in new])
            self.has_learned = True


def _sum(value: str) -> int:
    return zlib.crc32(value.encode("utf-8", "replace"))
