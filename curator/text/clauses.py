"""A text as clauses: the words, values and cues of each, and whether it asserts anything."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeVar

from curator.text.cues import Cue, find_cues
from curator.text.terms import WORD, is_unspaced, terms, word_terms
from curator.text.values import Value, find_values

_CLAUSE_END = re.compile(
    r"[.!?;；。！？,，](?:(?<=[.!?])(?= +[^a-zа-я]|$)|(?<=[;；。！？])|(?<=[,，]) ?(?=but |但|不过|но ))"
)
_PAUSE = re.compile(r"[，、|()（）\[\]]|[,:] |：| [—–+/-] |—")
_LABEL_END = re.compile(r":(?: |$)|：| [—–|-] |——")
_QUOTED = re.compile(
    r'`[^`\n]{1,300}`|"[^"\n]{1,400}"|“[^“”]{1,400}”|«[^«»]{1,400}»|「[^「」]{1,400}」|《[^《》]{1,100}》'
    r"|(?<!\w)'[^'\n]{1,200}'(?!\w)|<[^<>\n]{1,80}>|\{[^{}\n]{1,80}\}|\[[^\[\]\n]{4,80}\](?!\()"
)
_LONGEST_LABEL, _LONGEST_TEXT = 70, 2000
_NAME_SHAPE = re.compile(r"[-_./\d]|.[A-Z]")
# Cues of these kinds say how things stand, and name nothing.
_GRAMMAR = frozenset(
    ["stopwords", "negation", "open", "done", "removed", "change", "revert", "source", "target", "day_offset"]
)


class Word(NamedTuple):
    key: str
    terms: tuple[str, ...]
    text: str
    start: int
    end: int
    is_name: bool
    """Shaped like an identifier, or capitalised where no sentence starts."""


_Span = TypeVar("_Span", Word, Value, Cue)


def within(spans: list[_Span], start: int, end: int) -> list[_Span]:
    return [span for span in spans if start <= span.start < end]


def unquoted(text: str) -> str:
    """The writer's own words, with spaces for what is quoted, code or a placeholder."""
    return _QUOTED.sub(lambda match: " " * len(match[0]), text)


@dataclass(slots=True, eq=False)
class Clause:
    start: int
    end: int
    words: list[Word]
    values: list[Value]
    cues: list[Cue]
    is_question: bool

    @property
    def kinds(self) -> frozenset[str]:
        return frozenset().union(*[cue.kinds for cue in self.cues])

    def cues_of(self, *kinds: str) -> list[Cue]:
        return [cue for cue in self.cues if not cue.kinds.isdisjoint(kinds)]

    def has_value(self, kind: str) -> bool:
        return any(value.kind == kind for value in self.values)

    def asserts(self, at: int) -> bool:
        """Whether what stands at this offset is stated as so, rather than asked, planned or denied."""
        return not self.is_question and not any(cue.start < at for cue in self.cues_of("plan", "negation"))


class Analysis:
    """A text's cues, values, words and clauses. Each is worked out when it is first needed."""

    def __init__(self, text: str) -> None:
        self.text, self.cues = text, find_cues(text)
        self.kinds: frozenset[str] = frozenset().union(*[cue.kinds for cue in self.cues])

    @cached_property
    def values(self) -> list[Value]:
        return find_values(self.text, self.cues)

    @cached_property
    def keys(self) -> frozenset[str]:
        """Of its values."""
        return frozenset(value.key for value in self.values)

    @cached_property
    def words(self) -> list[Word]:
        """The words that carry content: no function words, no values."""
        characters = list(self.text)
        spans = [(cue.start, cue.end) for cue in self.cues if not cue.kinds.isdisjoint(_GRAMMAR)]
        for start, end in (*spans, *((value.start, value.end) for value in self.values)):
            characters[start:end] = " " * (end - start)
        words: list[Word] = []
        for match in WORD.finditer("".join(characters)):
            word, found = match[0], word_terms(match[0])
            if not word.isascii() and is_unspaced(word):
                pairs = enumerate(found, match.start())
                words += [Word(pair, (pair,), pair, at, at + len(pair), False) for at, pair in pairs]
            elif found:
                words.append(Word(found[0], found, word, *match.span(), self._is_name(word, match.start())))
        return words

    @cached_property
    def clauses(self) -> list[Clause]:
        ends = dict.fromkeys([*(match.end() for match in _CLAUSE_END.finditer(self.text)), len(self.text)])
        return [
            Clause(
                start,
                end,
                within(self.words, start, end),
                within(self.values, start, end),
                within(self.cues, start, end),
                self.text[end - 1 : end] in ("?", "？"),
            )
            for start, end in pairwise([0, *ends])
        ]

    @cached_property
    def label_end(self) -> int:
        """Where a leading `Label:`, `Label —` or first cell ends; 0 without one."""
        label = _LABEL_END.search(self.text, 0, _LONGEST_LABEL)
        return label.start() if label and not _CLAUSE_END.search(self.text, 0, label.start() + 1) else 0

    @property
    def label(self) -> list[Word]:
        return within(self.words, 0, self.label_end)

    def clause_at(self, at: int) -> Clause:
        return next((clause for clause in self.clauses if at < clause.end), self.clauses[-1])

    def phrase(self, clause: Clause, at: int) -> tuple[int, int]:
        """The stretch around an offset that no comma, bracket or cell border interrupts."""
        after = bisect_right(self._pauses, at)
        start = self._pauses[after - 1] if after else 0
        end = self._pauses[after] if after < len(self._pauses) else len(self.text)
        return max(start, clause.start), min(end, clause.end)

    @cached_property
    def _pauses(self) -> list[int]:
        return [match.start() for match in _PAUSE.finditer(self.text)]

    def _is_name(self, word: str, start: int) -> bool:
        if word.isalpha() and word.islower():
            return False
        before = self.text[max(0, start - 3) : start]
        opens = not before.strip(" -—|:.(\"'✅⚠❌⏳]") or before[-2:] in (". ", ": ", "| ", "— ")
        return bool(_NAME_SHAPE.search(word)) or (word[0].isupper() and not opens)


@lru_cache(maxsize=12_000)
def analyse(text: str) -> Analysis:
    """Callers share the result, and must not change it."""
    return Analysis(text[:_LONGEST_TEXT])


def title(context: tuple[str, ...]) -> Analysis:
    """The heading or the parent item that a text stands directly under."""
    return analyse(context[-1] if context else "")


def value_terms(analysis: Analysis) -> list[str]:
    """Without its dates: a note is dated by its file, and seldom repeats the day in its text."""
    return terms(" ".join(value.text for value in analysis.values if value.kind != "date"))
