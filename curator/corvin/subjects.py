"""Whether an entry and a note speak of the same thing."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from curator.retrieval.passage import Citation, Passage
from curator.retrieval.reader import IndexReader
from curator.text.clauses import Analysis, Clause, Word, analyse, title, unquoted, within
from curator.text.cues import Cue
from curator.text.terms import terms
from curator.workspace.claims import Claim

_NAME_WEIGHT, _LEAST_IDF = 2.0, 0.1


class Statement(NamedTuple):
    """A cue in a note, such as "moved" or "fixed", with the clause that it stands in."""

    passage: Passage
    analysis: Analysis
    clause: Clause
    cue: Cue

    @property
    def end(self) -> int:
        """Of the clause, or where the reason for what it reports begins."""
        reasons = within(self.clause.cues_of("because"), self.cue.end, self.clause.end)
        return reasons[0].start if reasons else self.clause.end

    @property
    def span(self) -> tuple[int, int]:
        """The cue's phrase, without the reason."""
        start, end = self.analysis.phrase(self.clause, self.cue.start)
        return start, min(end, self.end)

    @property
    def words(self) -> list[Word]:
        """What it speaks of: the words of its phrase, or if there are none, those before it."""
        start, end = self.span
        return (
            within(self.clause.words, start, end) or within(self.clause.words, 0, start) or self.clause.words
        )

    def cite(self) -> Citation:
        return self.passage.cite(self.clause.start)


def statements(passage: Passage, kind: str) -> Iterator[Statement]:
    """Those that it reports as so, one a phrase. A plan, a question, a quotation or code reports nothing."""
    analysis = analyse(passage.text)
    if kind not in analysis.kinds or passage.form == "code":
        return
    titles = (analyse(title).kinds for title in passage.context[1:] or passage.context)
    if any(kinds & {"plan", "open"} and "done" not in kinds for kinds in titles):
        return
    own = unquoted(analysis.text)
    for clause in analysis.clauses:
        firsts = {analysis.phrase(clause, cue.start): cue for cue in reversed(clause.cues_of(kind))}
        for cue in reversed(firsts.values()):
            statement = Statement(passage, analysis, clause, cue)
            # The next phrase may be "(planned)" or "if Ana agrees".
            _, next_end = analysis.phrase(clause, statement.span[1])
            is_planned = within(clause.cues_of("plan"), 0, min(next_end, statement.end))
            if own[cue.start] != " " and clause.asserts(statement.span[1]) and not is_planned:
                yield statement


def share(words: Iterable[Word], known: frozenset[str], index: IndexReader) -> float:
    """How much of these words the terms hold, rare words and names counting most. Of no words, all."""
    return share_of(words, index)(known)


def share_of(words: Iterable[Word], index: IndexReader) -> Callable[[frozenset[str]], float]:
    unique = {word.key: word for word in words}.values()
    weights = [(w, max(_LEAST_IDF, index.idf(w.key)) * (_NAME_WEIGHT if w.is_name else 1)) for w in unique]
    total = math.fsum(weight for _, weight in weights)
    return lambda known: math.fsum([x for word, x in weights if is_in(word, known)]) / total if total else 1.0


def is_in(word: Word, known: frozenset[str]) -> bool:
    """A path also goes by its last part."""
    return word.key in known or ("/" in word.key and word.key.rpartition("/")[2] in known)


def lacking(words: list[Word], known: frozenset[str]) -> list[Word]:
    """Those that the terms do not hold. A pair of characters that only bridges two held pairs is no word."""
    held = {word.start for word in words if is_in(word, known)}
    return [w for w in words if w.start not in held and not held >= {w.start - 1, w.start + 1}]


def is_telling(word: Word, index: IndexReader) -> bool:
    return word.is_name or index.is_distinctive(word.key)


@lru_cache(maxsize=64)
def known_terms(claim: Claim) -> frozenset[str]:
    """Of the entry, its headings, its parents and its columns."""
    return frozenset(terms(" ".join((claim.entry.body, *claim.entry.context, *claim.entry.columns))))


def is_titled_apart(claim: Claim, others: frozenset[str]) -> bool:
    """Whether its heading names something that these terms lack. "Memory" in MEMORY.md names nothing."""
    known = others.union(terms(claim.entry.file))
    return any(not is_in(word, known) for word in title(claim.entry.context).words)
