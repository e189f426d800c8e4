"""How big a text is for its host, and which of its lines reach the prompt."""

from collections.abc import Iterable
from typing import NamedTuple

USUAL_CONTEXT_TOKENS = 200_000
# About right for Chinese, and too many tokens for English, so a budget is not passed in either.
BYTES_PER_TOKEN = 3


class Fit(NamedTuple):
    size: int
    """In the host's units."""
    room: int
    """What the file may take, after the files that were loaded before it."""
    cut: range = range(0)
    """The lines, from 1, that do not reach the prompt whole. Empty when all do."""
    reason: str = ""
    """If there is a cut, a clause that says why."""
    certain: bool = True
    """False when the host keeps a digest of the lines that it cuts."""


class Limit:
    """A host's limit for one file. This base counts characters and cuts nothing. Texts have LF line ends."""

    def __init__(self, chars: int, *, lines: int | None = None, total: int | None = None) -> None:
        self.chars = chars
        self.lines = lines
        self.total = total
        """The budget that the file shares with the others that have one."""

    def size(self, text: str) -> int:
        return len(text.strip())

    def line_count(self, text: str) -> int:
        """As `lines` counts them."""
        return len(text.strip().splitlines())

    def fit(self, text: str, spent: int = 0) -> Fit:
        """`spent` is how much of `total` the files before this one took."""
        return Fit(self.size(text), self.chars)


def utf16_units(text: str) -> int:
    """JavaScript's length, which is never below Python's."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def fit_files(files: Iterable[tuple[Limit | None, str]]) -> list[Fit | None]:
    """The fit of each text, given in load order; None where there is no limit."""
    fits: list[Fit | None] = []
    spent = 0
    for limit, text in files:
        fit = limit.fit(text, spent) if limit else None
        if limit and fit and limit.total:
            spent += min(fit.size, fit.room)
        fits.append(fit)
    return fits
