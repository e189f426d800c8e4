"""Passages of the raw record, and citations of them."""

from bisect import bisect
from collections.abc import Collection
from datetime import date
from typing import Any, NamedTuple

from curator.text.plain import shorten
from curator.text.terms import WORD, word_terms

LONGEST_QUOTE = 400
# Pasted code, a note that is no diary, a diary, and then the speakers of a conversation.
VOICES = ("code", "note", "diary", "owner", "agent", "other", "tool", "fetched")
_TYPICAL_TERMS = 16
# A passage's id is its file's id and then its place there, so neighbours have neighbouring ids.
# The stride is no power of two, under which all files would collide in a set.
_STRIDE = 12_345_701


def id_range(file_id: int) -> tuple[int, int]:
    return file_id * _STRIDE, (file_id + 1) * _STRIDE - 1


class Citation(NamedTuple):
    file: str
    lines: tuple[int, int]
    quote: str
    date: date | None
    session: str = ""
    """Set for a transcript, where `lines` counts the session's turns."""
    speaker: str = ""

    @property
    def place(self) -> str:
        """Where it stands, for people."""
        if not self.session:
            # A commit has no lines.
            return f"{self.file}:{self.lines[0]}" if self.lines[0] else self.file
        session = "" if self.session in self.file else f", session {self.session}"
        return f"{self.file}{session}, turn {self.lines[0]} ({self.speaker})"


class Passage(NamedTuple):
    """All text is masked."""

    file: str
    first: int
    last: int
    form: str
    text: str
    """Plain words on one line; a table row's cells are joined by ` | `."""
    context: tuple[str, ...]
    """Headings, then parent items."""
    columns: tuple[str, ...]
    day: date
    dated: bool
    """False when `day` is only when the file was committed or saved."""
    terms: frozenset[str]
    context_terms: frozenset[str]
    speaker: str = ""
    """In a transcript: owner, other (someone else in the chat), agent, tool or fetched."""
    session: str = ""
    moment: tuple[int, int] = (0, 0)
    """A turn's time in seconds, then the passage's id."""

    @property
    def order(self) -> tuple[date, str, int]:
        """A day's turns follow its notes, in the order in which they were said."""
        if self.session:
            return self.day, f"\U0010ffff{self.moment[0]:012}", self.moment[1]
        return self.day, self.file, self.first

    @property
    def is_diary(self) -> bool:
        if self.speaker:
            return self.speaker in ("owner", "agent")
        return self.dated and "/" in self.file

    def cite(self, focus: int = 0) -> Citation:
        """`focus` is an offset in the text that the quote must include."""
        quote = quote_of(self.text, focus)
        return Citation(self.file, (self.first, self.last), quote, self.day, self.session, self.speaker)

    def cite_terms(self, wanted: Collection[str]) -> Citation:
        """Of a long passage, quote the part where these terms are densest."""
        if len(self.text) <= LONGEST_QUOTE:
            return self.cite()
        places = [m.start() for m in WORD.finditer(self.text) if any(t in wanted for t in word_terms(m[0]))]
        spans = [(bisect(places, place + LONGEST_QUOTE // 2) - at, -place) for at, place in enumerate(places)]
        return self.cite(-max(spans, default=(0, 0))[1])


def length_factor(size: Any, penalty: float) -> Any:
    """What the score of a passage with `size` terms is divided by. It takes an array of sizes too."""
    return 1 - penalty + penalty * (size / _TYPICAL_TERMS) ** 0.8


def quote_of(text: str, focus: int = 0) -> str:
    if len(text) > LONGEST_QUOTE and focus > LONGEST_QUOTE // 2:
        text = "…" + text[focus - LONGEST_QUOTE // 4 :]
    return shorten(text, LONGEST_QUOTE)
