"""Passages of the raw record, and citations of them."""

from dataclasses import dataclass
from datetime import date

from curator.text.plain import shorten

LONGEST_QUOTE = 400


@dataclass(frozen=True, slots=True)
class Citation:
    file: str
    lines: tuple[int, int]
    quote: str
    date: date | None


@dataclass(slots=True, eq=False)
class Passage:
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

    def cite(self, focus: int = 0) -> Citation:
        """`focus` is an offset in the text that the quote must include."""
        return Citation(self.file, (self.first, self.last), quote_of(self.text, focus), self.day)


def quote_of(text: str, focus: int = 0) -> str:
    if len(text) > LONGEST_QUOTE and focus > LONGEST_QUOTE // 2:
        text = "…" + text[focus - LONGEST_QUOTE // 4 :]
    return shorten(text, LONGEST_QUOTE)
