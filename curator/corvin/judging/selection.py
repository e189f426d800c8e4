"""What is worth a judge's reading beside some entries: later notes, and the memory's other entries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from curator.corvin.judging.orders import addresses_the_judge
from curator.retrieval.columns import Columns
from curator.retrieval.gathering import likely_news
from curator.retrieval.index import Index
from curator.retrieval.passage import Passage
from curator.retrieval.query import subject_query
from curator.retrieval.speakers import UNHEARD
from curator.text.terms import terms
from curator.workspace.claims import LASTING_KINDS, Claim

Source = Passage | Claim

_STEEPNESS = 1.5
_OF_A_LASTING_ENTRY = 0.5
_IN_CONTEXT, _TYPICAL_TERMS = 0.5, 24
_NEIGHBOURS, _LEAST_SHARE = 3, 0.25


def may_be_shown(passage: Passage) -> bool:
    texts = (*passage.context[-2:], passage.text)
    return passage.speaker not in UNHEARD and not any(map(addresses_the_judge, texts))


class Gatherer:
    def __init__(self, claims: list[Claim], index: Index) -> None:
        self._claims, self._index = claims, index
        own = [frozenset(terms(claim.entry.body)) for claim in claims]
        around = (frozenset(terms(" ".join(claim.entry.context[1:][-2:]))) for claim in claims)
        self._memory = Columns.of((0, *pair) for pair in zip(own, around, strict=True))
        self._for_length = 1 / np.sqrt(np.maximum(1, np.array(list(map(len, own))) / _TYPICAL_TERMS))

    def worth(self, asked: list[Claim], depth: int) -> dict[Source, float]:
        """A source is worth most to the entry whose best match it is, and more for each entry it serves."""
        found: dict[Source, float] = defaultdict(float)
        present = frozenset(asked)
        others = np.array([claim not in present for claim in self._claims], np.float32)
        for claim in asked:
            weight = _OF_A_LASTING_ENTRY if claim.kind in LASTING_KINDS else 1
            notes = islice(filter(may_be_shown, likely_news(claim, self._index)), depth)
            groups: tuple[Iterable[Source], ...] = notes, self._neighbours(claim, others)
            for group in groups:
                for rank, source in enumerate(group, 1):
                    found[source] += weight / rank**_STEEPNESS
        return found

    def _neighbours(self, claim: Claim, among: np.ndarray) -> Iterator[Claim]:
        query = subject_query(claim, self._index)
        scores = self._memory.scores(query, _IN_CONTEXT) * self._for_length * among
        for at in np.argsort(-scores, kind="stable")[:_NEIGHBOURS]:
            if scores[at] > _LEAST_SHARE * sum(query.values()):
                yield self._claims[at]
