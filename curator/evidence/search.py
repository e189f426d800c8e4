"""Find the passages that share the most telling terms with a text."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from curator.evidence.index import Index
from curator.evidence.passage import Passage

_CONTEXT_WEIGHT = 0.4
_FEWEST_CANDIDATES = 150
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
        candidates |= index.postings(term)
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


def _length_factor(passage: Passage) -> float:
    return 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * float((len(passage.terms) / _TYPICAL_TERMS) ** 0.8)
