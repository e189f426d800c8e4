"""Questions for the drill, whose answers are known without searching.

An entry's origin narrows the record to a few places. Some of its words are then held out as the query, and
only the others pick the source among those places. So a source is never chosen for matching the query.
"""

import posixpath
import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from random import Random
from typing import NamedTuple

from curator.retrieval.index import Index
from curator.retrieval.passage import Passage
from curator.text.cues import cue_kinds
from curator.text.dates import find_dates
from curator.text.terms import WORD, is_unspaced, terms, word_terms
from curator.workspace.claims import Claim

QUERY_WORDS = 4
_FEWEST_WORDS = 5
_FEWEST_SHARED, _LEAST_SHARE = 3, 0.5
_PIECE = 3
# `notes/a.md`, with the lines of a promotion marker (`:3:7`), a tag (`:3-7`) or a link (`#L3-L7`).
_POINTER = re.compile(r"(?<![\w./-])([\w./-]{1,200}\.md)\b(?:(?::|#L)(\d{1,7})(?:(?::|-L?)(\d{1,7}))?)?")
_IDENTIFIER = re.compile(r"[a-z][A-Z]|[A-Za-z][_./][A-Za-z]{2}|[A-Za-z]-?\d")


class Question(NamedTuple):
    query: str
    sources: list[Passage]
    """Any of them is a right answer."""


class Questions:
    def __init__(self, index: Index) -> None:
        self._in_file, self._on_day = cache(index.in_file), cache(index.on_day)

    def in_words(self, claim: Claim, random: Random) -> Question | None:
        words = _words(claim.entry.body)
        if len(words) < _FEWEST_WORDS:
            return None
        return self._ask(claim, words, random.sample(words, min(QUERY_WORDS, len(words) // 2)))

    def by_identifier(self, claim: Claim, random: Random) -> Question | None:
        """An identifier that the source spells the same way, and one more word."""
        words = _words(claim.entry.body)
        identifiers = [word for word in words if _IDENTIFIER.search(word)]
        if len(words) < _FEWEST_WORDS or not identifiers:
            return None
        name = random.choice(identifiers)
        asked = self._ask(claim, words, [name, random.choice([word for word in words if word != name])])
        return asked if asked and any(name in source.text for source in asked.sources) else None

    def _ask(self, claim: Claim, words: list[str], held_out: list[str]) -> Question | None:
        query = " ".join(held_out)
        # One term to a word, or an identifier's parts would vouch for a source by themselves.
        witnesses = {word_terms(word)[0] for word in words} - set(terms(query))
        needed = max(_FEWEST_SHARED, _LEAST_SHARE * len(witnesses))
        for places in self._origins(claim):
            shared = [len(witnesses & passage.terms) for passage in places]
            if (most := max(shared, default=0)) >= needed:
                return Question(query, [p for p, count in zip(places, shared, strict=True) if count == most])
        return None

    def _origins(self, claim: Claim) -> Iterator[list[Passage]]:
        """Surest first: the lines that it names, the files that it names, the days when it was written."""
        entry = claim.entry
        for name, first, last in _POINTER.findall(f"{entry.marker} {entry.text}"):
            beside = posixpath.join(posixpath.dirname(entry.file), name)
            passages = self._in_file(posixpath.normpath(beside)) or self._in_file(name)
            if first:
                yield [p for p in passages if p.first <= int(last or first) and p.last >= int(first)]
            yield passages
        days = {claim.written, claim.lineage.first_seen}
        # Memory is often written up the morning after.
        days |= {day - timedelta(1) for day in days if day > date.min} | {claim.dated or claim.written}
        yield [passage for day in sorted(days) for passage in self._on_day(day)]


def _words(text: str) -> list[str]:
    """Those that one might search for, each once. Unspaced text is cut into short pieces."""
    found: dict[tuple[str, ...], str] = {}
    for word in WORD.findall(text):
        if is_unspaced(word):
            pieces = [word[at : at + _PIECE] for at in range(0, len(word) - 1, _PIECE)]
        else:
            is_telling = len(word) > 2 and "stopwords" not in cue_kinds(word) and not find_dates(word)
            pieces = [word] if is_telling else []
        found |= {word_terms(piece): piece for piece in pieces}
    return list(found.values())
