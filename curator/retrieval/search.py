"""Find the passages that share the most telling terms with a text."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from curator.retrieval.columns import Columns, Places, Scores
from curator.retrieval.passage import Passage, length_factor
from curator.retrieval.reader import IndexReader

_CONTEXT_WEIGHT = 0.4
_LENGTH_PENALTY = 0.12
_FIRST_BATCH = 12
_SHARES_OF_THE_BEST = (0.4, 0.15, 0)


class Hit(NamedTuple):
    passage: Passage
    score: float
    key: int


def search_terms(index: IndexReader, wanted: Iterable[str], limit: int) -> list[Hit]:
    weights = {term: index.idf(term) for term in wanted}
    scores = index.columns.scores(weights, _CONTEXT_WEIGHT) * for_length(index.columns, _LENGTH_PENALTY)
    return list(islice(ranked(index, scores, batch=limit), max(0, limit)))


def for_length(columns: Columns, penalty: float) -> Scores:
    """The factor by which each passage counts for less because it is long."""
    return columns.derived(("length", penalty), lambda: 1 / length_factor(columns.sizes, penalty))


def ranked(
    index: IndexReader, scores: Scores, batch: int = _FIRST_BATCH, *, distinct: bool = False
) -> Iterator[Hit]:
    """Best first, and read only as far as they are taken. Of equals, the earlier comes first.

    `distinct` gives only the best of the passages that differ in nothing but their numbers.
    """
    columns, done = index.columns, 0
    seen = set[int]()
    while len(places := _best(columns, scores, done + batch)[done:]):
        done = batch = done + len(places)
        if distinct:
            firsts: dict[int, int] = {}
            for template, place in zip(columns.templates[places].tolist(), places.tolist(), strict=True):
                firsts.setdefault(template, place)
            places = np.array([place for each, place in firsts.items() if each not in seen], np.intp)
            seen.update(firsts)
        keys = columns.keys[places].tolist()
        yield from map(Hit, index.passages(keys), scores[places].tolist(), keys)


def _best(columns: Columns, scores: Scores, count: int) -> Places:
    """Sorting is the slow step, so it gets only those that come near the best."""
    bar, places = float(scores.max(initial=0)), np.zeros(0, np.intp)
    for share in _SHARES_OF_THE_BEST:
        places = np.flatnonzero(scores > bar * share)
        if len(places) >= count:
            places = places[scores[places] >= np.partition(scores[places], -count)[-count]]
            break
    return places[np.lexsort((columns.order[places], -scores[places]))[:count]]
