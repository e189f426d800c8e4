"""A text as clauses: the words, values and cues of each, and whether it asserts anything."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import NamedTuple, TypeVar

from curator.claims.values import Value, find_values
from curator.text.cues import Cue, find_cues
from curator.text.terms import WORD, is_unspaced, word_terms

_CLAUSE_END = re.compile(
    r"[.!?;；。！？,，](?:(?<=[.!?])(?= +[^a-zа-я]|$)|(?<=[;；。！？])|(?<=[,，]) ?(?=but |但|不过|но ))"
)
_PAUSE = re.compile(r"[,，、|()（）\[\]]|: |：| [—–+/-] |—")
_LABEL_END = re.compile(r":(?: |$)|：| [—–|-] |——")
_LONGEST_LABEL = 70
_LONGEST_TEXT = 2000
_NUMBER_AFTER = re.compile(r" ?#?(\d{1,5}[A-Za-z]?)(?![\w.])")
_NAME_SHAPE = re.compile(r"[-_./\d]|.[A-Z]")
GRAMMAR = frozenset(
    [
        "glue",
        "link",
        "negation",
        "open",
        "done",
        "removed",
        "ceased",
        "change",
        "source",
        "target",
        "now",
        "approximate",
        "revert",
        "healthy",
        "broken",
        "day_offset",
        "soon",
        "displacing",
        "port",
        "version",
        "because",
        "preference",
    ]
)


class Word(NamedTuple):
    key: str
    terms: tuple[str, ...]
    text: str
    start: int
    end: int
    is_name: bool
    """Shaped like an identifier, or capitalised where no sentence starts."""
    kinds: frozenset[str]
    """Of the cue that it is, such as `attribute` or `variant`."""


_Span = TypeVar("_Span", Word, Value, Cue)
_START = attrgetter("start")


@dataclass(slots=True, eq=False)
class Clause:
    start: int
    end: int
    words: list[Word] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    kinds: frozenset[str] = frozenset()
    is_question: bool = False

    def cues_of(self, kind: str) -> list[Cue]:
        return [cue for cue in self.cues if kind in cue.kinds] if kind in self.kinds else []

    def has_cue(self, kind: str, start: int, end: int) -> bool:
        return kind in self.kinds and any(start <= c.start and c.end <= end for c in self.cues_of(kind))

    def words_in(self, start: int, end: int) -> list[Word]:
        return [word for word in self.words if start <= word.start and word.end <= end]

    def asserts(self, at: int) -> bool:
        """Whether what stands at this offset is stated as so, rather than asked, planned or denied."""
        doubts = ("plan", "negation", "partial")
        if self.is_question or "one_off" in self.kinds:
            return False
        return not any(cue.start < at and not cue.kinds.isdisjoint(doubts) for cue in self.cues)


@dataclass(eq=False)
class Reading:
    text: str
    clauses: list[Clause]
    words: list[Word]
    """The words that carry content: no function words, no values."""
    values: list[Value]
    kinds: frozenset[str]
    label_end: int
    """Where a leading `Label:`, `Label —` or first cell ends; 0 without one."""
    bridges: list[Word]
    """Pairs of characters that straddle the edge of a cue. They name nothing, but are part of the wording."""

    @cached_property
    def pauses(self) -> list[int]:
        inside = {at for value in self.values for at in range(value.start + 1, value.end)}
        return [at for at in map(re.Match.start, _PAUSE.finditer(self.text)) if at not in inside]

    @cached_property
    def label(self) -> list[Word]:
        return [word for word in self.words if word.end <= self.label_end]

    def phrase(self, clause: Clause, at: int) -> tuple[int, int]:
        """The stretch around an offset that no comma, bracket or cell border interrupts."""
        after = bisect_right(self.pauses, at)
        start = self.pauses[after - 1] if after else 0
        end = self.pauses[after] if after < len(self.pauses) else len(self.text)
        return max(start, clause.start), min(end, clause.end)


@lru_cache(maxsize=12_000)
def read(text: str) -> Reading:
    """Callers share the result, and must not change it."""
    text = text[:_LONGEST_TEXT]
    cues = find_cues(text)
    values = find_values(text, cues)
    words, bridges = _content_words(text, cues, values)
    clauses: list[Clause] = []
    start = 0
    for end in [*(match.end() for match in _CLAUSE_END.finditer(text)), len(text)]:
        if end > start or not clauses:
            clauses.append(Clause(start, end, is_question=text[end - 1 : end] in ("?", "？")))
            start = end
    if len(clauses) == 1:
        clauses[0].words, clauses[0].values, clauses[0].cues = words, values, cues
    else:
        for clause in clauses:
            clause.words, clause.values, clause.cues = (
                _in(clause, words),
                _in(clause, values),
                _in(clause, cues),
            )
    for clause in clauses:
        clause.kinds = clause.kinds.union(*[cue.kinds for cue in clause.cues])
    label = _LABEL_END.search(text, 0, min(_LONGEST_LABEL, clauses[0].end))
    kinds = (
        clauses[0].kinds.union(*[clause.kinds for clause in clauses[1:]]) if clauses[1:] else clauses[0].kinds
    )
    return Reading(text, clauses, words, values, kinds, label.start() if label else 0, bridges)


def _in(clause: Clause, spans: list[_Span]) -> list[_Span]:
    return spans[bisect_left(spans, clause.start, key=_START) : bisect_left(spans, clause.end, key=_START)]


def _content_words(text: str, cues: list[Cue], values: list[Value]) -> tuple[list[Word], list[Word]]:
    characters = list(text)
    spans = [(value.start, value.end) for value in values]
    spans += [(cue.start, cue.end) for cue in cues if not cue.kinds.isdisjoint(GRAMMAR)]
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    kinds_at = {cue.start: cue.kinds for cue in cues}
    bridges: list[Word] = []
    edges = () if text.isascii() else {at for cue in cues if cue.end - cue.start == 2 for at in cue[1:]}
    nothing: frozenset[str] = frozenset()
    words: list[Word] = []
    content, resume, has_handles = "".join(characters), 0, "/" in text or "@" in text
    for match in WORD.finditer(content):
        word, (start, end) = match[0], match.span()
        if start < resume:
            continue
        found, kinds = word_terms(word), kinds_at.get(start, nothing)
        if not (kinds or has_handles) and word.isascii() and word.isalpha() and word.islower():
            # Most words are of this sort, and need none of the tests below.
            words.append(Word(found[0], found, word, start, end, False, nothing))
        elif not word.isascii() and is_unspaced(word):
            for at, pair in enumerate(found, start):
                group = bridges if at + 1 in edges and len(found) > 1 else words
                group.append(Word(pair, (pair,), pair, at, at + len(pair), False, kinds_at.get(at, nothing)))
        elif "numbered" in kinds and (number := _NUMBER_AFTER.match(content, end)):
            resume, parts = number.end(), (found[0], *word_terms(number[1]))
            words.append(
                Word(
                    " ".join(parts),
                    (" ".join(parts), *parts),
                    text[start:resume],
                    start,
                    resume,
                    True,
                    nothing,
                )
            )
        elif found:
            is_name = _has_name_shape(word) or (word[0].isupper() and not _opens_sentence(text, start))
            if has_handles and text[max(0, start - 2) : start].lstrip() in ("/", "@"):
                # A command or a handle is a name, whatever word it spells.
                is_name, kinds = True, nothing
            words.append(Word(found[0], found, word, start, end, is_name and "attribute" not in kinds, kinds))
    return words, bridges


def _has_name_shape(word: str) -> bool:
    return not (word.isalpha() and word.islower()) and bool(_NAME_SHAPE.search(word))


def _opens_sentence(text: str, start: int) -> bool:
    is_first = not text[max(0, start - 3) : start].strip(" -—|:.(\"'✅⚠❌⏳]")
    return is_first or text[start - 2 : start] in (". ", ": ", "| ", "— ")
