"""How much of what one entry says is also said by another."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from curator.claims.claim import Claim
from curator.claims.clauses import Reading, read
from curator.text.cues import cue_kinds, cue_table
from curator.text.terms import WORD, is_unspaced, word_terms

_FILLER = frozenset(["glue", "link", "negation", "approximate", "filler"])
_NAME_SHAPE = re.compile(r"[_./\d]|.[A-Z]")
# The stemmer leaves "PDFs" alone, as it has no vowel.
_PLURAL_ACRONYM = re.compile(r"^([A-Z]{2,})s$")
_SAME_SPELLING = 86
_SHORTEST_INFLECTED = 5
_CHARACTER_SIZE = 0.5
_RAREST_TERMS = 24
_MOST_HOLDERS = 40
_CANDIDATES = 6


class Piece(NamedTuple):
    """A word, or one character of an unspaced script."""

    key: str
    parts: tuple[str, ...]
    """An identifier's parts, or the pairs that a character is in."""
    start: int
    is_name: bool = False
    is_character: bool = False

    @property
    def size(self) -> float:
        return _CHARACTER_SIZE if self.is_character else 1


@dataclass(slots=True, eq=False)
class Wording:
    claim: Claim
    reading: Reading
    pieces: list[Piece]
    terms: frozenset[str]
    context: frozenset[str]
    """The terms of its headings, parents and column names."""

    @property
    def size(self) -> float:
        return sum(piece.size for piece in self.pieces)


def word_claim(claim: Claim) -> Wording:
    reading = read(claim.entry.body)
    pieces = pieces_of(claim.entry.body)
    return Wording(
        claim, reading, pieces, terms_of(pieces), _terms_above(claim.entry.context + claim.entry.columns)
    )


@lru_cache(maxsize=256)
def _terms_above(titles: tuple[str, ...]) -> frozenset[str]:
    return terms_of(piece for title in titles for piece in pieces_of(title))


def terms_of(pieces: Iterable[Piece]) -> frozenset[str]:
    return frozenset(term for piece in pieces for term in (piece.key, *piece.parts))


def pieces_of(text: str) -> list[Piece]:
    reading = read(text)
    names = {word.start for word in reading.words if word.is_name and word.text[0].isupper()}
    characters, pieces = list(text), []
    for cue in (cue for clause in reading.clauses for cue in clause.cues):
        group = cue_table("synonym").get(text[cue.start : cue.end].lower())
        if group:
            pieces.append(Piece(f"={group}", (), cue.start))
        if group or cue.kinds & _FILLER:
            characters[cue.start : cue.end] = " " * (cue.end - cue.start)
    for match in WORD.finditer("".join(characters)):
        word, start = _PLURAL_ACRONYM.sub(r"\1", match[0]), match.start()
        if is_unspaced(word):
            for at, character in enumerate(word):
                pairs = (word[max(0, at - 1) : at + 1], word[at : at + 2])
                pieces.append(
                    Piece(character, tuple(p for p in pairs if len(p) == 2), start + at, False, True)
                )
        elif (found := word_terms(word)) and not _is_filler(word):
            pieces.append(Piece(found[0], found[1:], start, start in names or bool(_NAME_SHAPE.search(word))))
    return sorted(pieces, key=lambda piece: piece.start)


@lru_cache(maxsize=1 << 14)
def _is_filler(word: str) -> bool:
    return not cue_kinds(word).isdisjoint(_FILLER)


def presence(piece: Piece, terms: frozenset[str]) -> float:
    """How surely the terms hold this piece, 0 to 1."""
    if piece.is_character:
        in_pair = any(pair in terms for pair in piece.parts)
        return 1 if in_pair else 0.6 if piece.key in terms else 0
    if piece.key in terms:
        return 1
    if piece.parts:
        share = sum(part in terms for part in piece.parts) / len(piece.parts)
        return 0 if any(char.isdigit() for char in piece.key) else share * share
    if piece.is_name or len(piece.key) < _SHORTEST_INFLECTED:
        return 0
    # A different start makes a different word: import and export, secure and insecure.
    if not (alike := _by_start(terms).get(piece.key[:3])):
        return 0
    return 0.9 if process.extractOne(piece.key, alike, scorer=fuzz.ratio, score_cutoff=_SAME_SPELLING) else 0


@lru_cache(maxsize=1 << 11)
def _by_start(terms: frozenset[str]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for term in terms:
        grouped[term[:3]].append(term)
    return grouped


class Library:
    """Entries by their terms, so that each is compared with a few others only."""

    def __init__(self, wordings: Sequence[Wording]) -> None:
        self._count = len(wordings)
        self._weights: dict[Wording, list[tuple[Piece, float]]] = {}
        self._holders: dict[str, list[Wording]] = defaultdict(list)
        for wording in wordings:
            for term in wording.terms:
                self._holders[term].append(wording)

    def candidates(self, wording: Wording) -> Iterator[Wording]:
        shared = (term for term in wording.terms if len(self._holders[term]) > 1)
        votes: Counter[Wording] = Counter()
        # Ties are broken by name, so that a scan does not depend on the order of a set.
        for term in sorted(shared, key=lambda term: (len(self._holders[term]), term))[:_RAREST_TERMS]:
            votes.update(self._holders[term][:_MOST_HOLDERS])
        del votes[wording]
        return (other for other, _ in votes.most_common(_CANDIDATES))

    def coverage(self, wording: Wording, terms: frozenset[str]) -> float:
        """The share of the entry that the terms hold, rare words counting most."""
        if not (weights := self._weights.get(wording)):
            weights = self._weights[wording] = [(p, p.size * self._rarity(p.key)) for p in wording.pieces]
        return sum(weight * presence(piece, terms) for piece, weight in weights) / sum(w for _, w in weights)

    def _rarity(self, term: str) -> float:
        # The constant keeps a file of five lines from making every shared word look common.
        return math.log((self._count + 50) / len(self._holders[term]))
