"""Find the passages that share the most telling terms with a text."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from curator.evidence.index import Index
from curator.evidence.passage import Passage
from curator.evidence.record import Watch

_CONTEXT_WEIGHT = 0.4
_FEWEST_CANDIDATES = 150
_MOST_HOLDERS = 1000
_SHORTLIST, _VOTES_A_PLACE = 240, 12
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
    wanted = set(wanted)
    weights |= {term: index.rarity(term) for term in wanted}
    watch = Watch(weights, in_context=_CONTEXT_WEIGHT)
    postings = index.watching(watch)
    own = sorted(wanted, key=lambda term: (len(postings(term, "body")), term))
    holders_of = {term: postings(term, "body") for term in own}
    candidates: set[int] = set()
    watch.needs = finders = list[str]()
    for term in own:
        if len(candidates) >= _FEWEST_CANDIDATES and not index.is_distinctive(term):
            break
        holders = holders_of[term]
        candidates |= holders if index.is_distinctive(term) else _some_of(holders, holders_of.values())
        finders.append(term)
    if len(candidates) > (most := max(_SHORTLIST, limit * 4)):
        candidates = _shortlist(candidates, holders_of.values(), most)
    scores: dict[int, float] = defaultdict(float)
    for term, weight in sorted(weights.items()):
        in_body = candidates & postings(term, "body")
        for key in in_body:
            scores[key] += weight
        weight *= _CONTEXT_WEIGHT
        for key in (candidates & postings(term, "context")) - in_body:
            scores[key] += weight
    best = sorted(sorted(scores, reverse=True), key=scores.__getitem__, reverse=True)[: limit * 2]
    if best and len(best) == limit * 2:
        watch.least = scores[best[-1]]
    hits = [
        Hit(p, scores[key] / _length_factor(p), key)
        for key, p in zip(best, index.passages(best), strict=True)
    ]
    return sorted(hits, key=lambda hit: (-hit.score, hit.passage.order))[:limit]


def _some_of(holders: frozenset[int], others: Iterable[frozenset[int]]) -> frozenset[int]:
    """Of a great many, the last indexed that hold the other terms too: scoring all would be quadratic."""
    for other in others:
        if len(holders) <= _MOST_HOLDERS:
            return holders
        if len(both := holders & other) >= _FEWEST_CANDIDATES:
            holders = both
    return frozenset(sorted(holders)[-_MOST_HOLDERS:])


def _shortlist(candidates: set[int], postings: Iterable[frozenset[int]], size: int) -> set[int]:
    """Those with the rarest terms, and those with the most terms. `postings` come shortest first."""
    votes: Counter[int] = Counter()
    cast = 0
    for holders in postings:
        votes.update(found := holders & candidates)
        cast += len(found)
        if cast > size * _VOTES_A_PLACE:
            break
    by_votes = sorted(votes, key=votes.__getitem__, reverse=True)
    return {*islice(votes, size // 4), *by_votes[:size]}


def _length_factor(passage: Passage) -> float:
    return 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * float((len(passage.terms) / _TYPICAL_TERMS) ** 0.8)
