"""Find a judge's quote in the text that it cites."""

import re
import unicodedata

from curator.text.terms import WORD, is_unspaced

_ELLIPSIS = re.compile(r"…|\.\.\.")


def find_quote(quote: str, text: str) -> str:
    """The text's own words, or nothing. Case, spacing and punctuation may differ; `…` skips words."""
    letters, places = _letters(text)
    start, at = None, 0
    for piece in filter(None, (_letters(part)[0] for part in _ELLIPSIS.split(quote))):
        found = next(
            (each for each in _places_of(piece, letters, at) if _is_whole(each, piece, places, text)), -1
        )
        if found < 0:
            return ""
        start, at = found if start is None else start, found + len(piece)
    return "" if start is None else text[places[start] : places[at - 1] + 1]


def word_count(text: str) -> int:
    return sum(max(1, len(word) // 2) if is_unspaced(word) else 1 for word in WORD.findall(text))


def _letters(text: str) -> tuple[str, list[int]]:
    """With the place in the text of each."""
    folded = [
        (letter, at)
        for at, character in enumerate(text)
        for letter in unicodedata.normalize("NFKC", character).casefold()
        if letter.isalnum()
    ]
    return "".join(letter for letter, _ in folded), [at for _, at in folded]


def _places_of(piece: str, letters: str, start: int) -> list[int]:
    return [start + match.start() for match in re.finditer(f"(?={re.escape(piece)})", letters[start:])]


def _is_whole(at: int, piece: str, places: list[int], text: str) -> bool:
    """ "Port 80" is no quote of "port 8080"."""
    first, last = places[at], places[at + len(piece) - 1]
    cuts_start = piece[0].isdigit() and text[:first][-1:].isdigit()
    return not cuts_start and not (piece[-1].isdigit() and text[last + 1 : last + 2].isdigit())
