"""Find the passages that share the most telling terms with a text."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from curator.evidence.index import Index
from curator.evidence.passage import Passage

_CONTEXT_WEIGHT = 0.4
_FEWEST_CANDIDATES = 150
_MOST_HOLDERS = 1000
_TYPICAL_TERMS = 16
_LENGTH_PENALTY = 0.12


class Hit(NamedTuple):
    passage: Passage
    score: float
    key: int


def search_terms(index: Index, wanted: Iterable[str], limit: int, around: Iterable[str] = ()) -> list[Hit]:
    """Distinctive terms find the candidates, and every term ranks them. Terms in `around` count for less.

    Where distinctive terms find too little, the next rarest join in.
    """
    weights = {term: index.rarity(term) * _CONTEXT_WEIGHT for term in around}
    own = sorted(set(wanted), key=lambda term: (len(index.postings(term)), term))
    weights |= {term: index.rarity(term) for term in own}
    candidates: set[int] = set()
    for term in own:
        if len(candidates) >= _FEWEST_CANDIDATES and not index.is_distinctive(term):
            break
        candidates |= index.postings(term) if index.is_distinctive(term) else _some_holders(index, term, own)
    scores: dict[int, float] = defaultdict(float)
    for term, weight in sorted(weights.items()):
        holders = candidates & index.postings(term)
        for key in holders:
            scores[key] += weight
        for key in (candidates & index.postings(term, "context")) - holders:
            scores[key] += weight * _CONTEXT_WEIGHT
    best = heapq.nlargest(limit * 2, sorted(scores, reverse=True), key=scores.__getitem__)
    hits = [
        Hit(p, scores[key] / _length_factor(p), key)
        for key, p in zip(best, index.passages(best), strict=True)
    ]
    return sorted(hits, key=lambda hit: (-hit.score, hit.passage.order))[:limit]


def _some_holders(index: Index, term: str, others: list[str]) -> frozenset[int]:
    """Of a great many, the last indexed that hold the other terms too: scoring all would be quadratic."""
    holders = index.postings(term)
    for other in others:
        if len(holders) <= _MOST_HOLDERS:
            return holders
        if len(both := holders & index.postings(other)) >= _FEWEST_CANDIDATES:
            holders = both
    return frozenset(sorted(holders)[-_MOST_HOLDERS:])


def _length_factor(passage: Passage) -> float:
    return 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * float((len(passage.terms) / _TYPICAL_TERMS) ** 0.8)
