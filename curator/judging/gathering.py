"""The passages most likely to overtake an entry. A scan seeks its source; a judge needs what came after."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from curator.claims.claim import Claim
from curator.claims.clauses import read
from curator.claims.evidence import likely_news, repeats
from curator.claims.speakers import OUTSIDERS, is_echo
from curator.claims.weights import NAME, Weights, subject_weights
from curator.evidence.index import Index
from curator.evidence.passage import Passage
from curator.evidence.record import Watch
from curator.evidence.search import for_length, ranked
from curator.judging.orders import addresses_the_judge
from curator.text.terms import terms

MOST_PASSAGES, MOST_ENTRIES = 14, 5
_CANDIDATES = 200
_IN_CONTEXT = 0.6
_EARLIER, _SAME_DAY, _WRITE_UP = 0.6, 0.85, 0.65
_UNNAMED = 0.25
_NOT_LATER, _NEWS, _OTHER_VALUE, _ECHO = 0.8, 1.5, 1.4, 0.8
_SAID_ALREADY = 0.85
_MOST_READ = 600
_NEWS_CUES = frozenset(["change", "done", "finished", "removed", "ceased", "revert", "repaired", "broken"])


def gather(claim: Claim, index: Index) -> list[Passage]:
    """Three searches take turns: a scan's for news, one for the whole entry, and one for its names.

    Alone, the second finds mostly the notes that the entry was made from.
    """
    weights = subject_weights(claim, index)
    own = frozenset(terms(claim.entry.body))
    searches = (
        (passage for passage in likely_news(claim, index) if _may_be_shown(passage, claim, own)),
        _ranked(claim, index, weights, own, for_news=False),
        _ranked(claim, index, _of_names(claim, weights, index), own, for_news=True),
    )
    chosen: list[Passage] = []
    for passage in chain.from_iterable(zip_longest(*searches)):
        if passage and not any(repeats(passage, other) for other in chosen):
            chosen.append(passage)
            if len(chosen) == MOST_PASSAGES:
                break
    return chosen


def _of_names(claim: Claim, weights: Weights, index: Index) -> Weights:
    """News of a thing seldom repeats what was said of it, so only names and the label keep their weight."""
    entry = claim.entry
    body = read(entry.body)
    label = read(entry.cells[0]).words if entry.cells else body.label or body.words[:2]
    names = {word.terms[0] for word in (*label, *(w for w in body.words if w.is_name)) if word.terms}
    rest = {term: weight * _UNNAMED for term, weight in weights.items()}
    return rest | {term: NAME * index.rarity(term) for term in names}


def _ranked(
    claim: Claim, index: Index, weights: Weights, own: frozenset[str], *, for_news: bool
) -> Iterator[Passage]:
    """Each choice makes its terms count for less, so that every clause of the entry gets its turn."""
    weights = dict(weights)
    passages = [p for p in _candidates(weights, index) if _may_be_shown(p, claim, own)]
    factors = {p: _factor(p, claim) * (_news_factor(p, claim, own) if for_news else 1) for p in passages}
    shared = {passage: list(_shared(passage, weights)) for passage in passages}
    while factors:
        best = max(factors, key=lambda p: factors[p] * sum(weights[t] * part for t, part in shared[p]))
        yield best
        for term, _ in shared[best]:
            weights[term] *= _SAID_ALREADY
        del factors[best]


def _candidates(weights: Weights, index: Index) -> list[Passage]:
    wanted, unpenalised = Watch(weights, in_context=_IN_CONTEXT), for_length(index.columns, 0)
    best = islice(ranked(index, wanted, unpenalised, batch=_CANDIDATES), _CANDIDATES)
    # Of equals, and of copies, the latest is taken.
    return sorted((hit.passage for hit in best), key=lambda passage: passage.order, reverse=True)


def _shared(passage: Passage, weights: Weights) -> Iterator[tuple[str, float]]:
    for term in sorted(weights.keys() & (passage.terms | passage.context_terms)):
        yield term, 1 if term in passage.terms else _IN_CONTEXT


def _may_be_shown(passage: Passage, claim: Claim, own: frozenset[str]) -> bool:
    """Output, web pages and strangers settle nothing, and are where orders to a model come from."""
    return not (
        passage.speaker in (*OUTSIDERS, "other")
        or is_echo(passage, claim, own)
        or addresses_the_judge(" ".join((*passage.context[-2:], passage.text)))
    )


def _factor(passage: Passage, claim: Claim) -> float:
    since = min(claim.written, claim.dated or claim.written)
    is_unclear = passage.day == since or claim.lineage.weak
    factor = 1 if passage.day > since else _SAME_DAY if is_unclear else _EARLIER
    return factor * (1 if passage.is_diary else _WRITE_UP) / _length_factor(len(passage.terms))


def _news_factor(passage: Passage, claim: Claim, own: frozenset[str]) -> float:
    """News comes later, tells of a change or gives another value, and is no echo of the entry."""
    mine, theirs = read(claim.entry.body), read(passage.text[:_MOST_READ])
    kinds, keys = {v.kind for v in mine.values} - {"date"}, {v.key for v in mine.values}
    factor = 1 if passage.day > claim.written else _NOT_LATER
    if theirs.kinds & _NEWS_CUES:
        factor *= _NEWS
    if any(value.kind in kinds and value.key not in keys for value in theirs.values):
        factor *= _OTHER_VALUE
    return factor * (1 - _ECHO * len(own & passage.terms) / max(1, len(own)))


class Neighbours:
    """The entries of the static files that speak of the same things as another."""

    def __init__(self, claims: list[Claim], index: Index) -> None:
        self._index, self._count = index, len(claims)
        self._holders: dict[str, dict[Claim, float]] = defaultdict(dict)
        for claim in claims:
            entry = claim.entry
            if not addresses_the_judge(" ".join((*entry.context, entry.body))):
                for text, part in ((" ".join(entry.context[1:][-2:]), _IN_CONTEXT), (entry.body, 1.0)):
                    for term in terms(text):
                        self._holders[term][claim] = part

    def of(self, claim: Claim) -> list[Claim]:
        scores: dict[Claim, float] = defaultdict(float)
        own = set(terms(claim.entry.body))
        for term, weight in subject_weights(claim, self._index).items():
            holders = self._holders.get(term, {})
            rarity = math.log(1 + self._count / max(1, len(holders)))
            for other, part in holders.items():
                # Entries of one section all share its heading.
                if other is not claim and (
                    other.entry.context != claim.entry.context or (part == 1 and term in own)
                ):
                    scores[other] += weight * part * rarity
        best = heapq.nlargest(
            MOST_ENTRIES, scores, key=lambda c: scores[c] / _length_factor(len(c.entry.body) / 8)
        )
        return sorted(best, key=lambda other: (other.entry.file, other.entry.first))


def _length_factor(words: float) -> float:
    return 0.85 + 0.15 * float((words / 16) ** 0.7)
