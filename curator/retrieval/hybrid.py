"""Rank passages by their words and their meaning together. Needs the extra `semantic`."""

import math
import random
from pathlib import Path

import numpy as np

from curator.retrieval.embedding import Model, Vectors, unit
from curator.retrieval.index import Index
from curator.retrieval.indexing import Progress
from curator.retrieval.search import Hit, search_terms
from curator.retrieval.vectors import vectors_of
from curator.text.cues import find_cues
from curator.text.nonsense import nonsense
from curator.text.terms import terms

_DEPTH = 100
# A line often answers or continues the one before it.
_PREVIOUS_WEIGHT = 0.4
_PROBES = 120
_LONGEST_PROBE = 6
# Not the highest: random letters now and then spell a word.
_PERCENTILE = 97
_FILLER = frozenset(["stopwords", "chat"])


class Hybrid:
    """For one snapshot of the index. Making it embeds whatever is new in the record."""

    def __init__(self, index: Index, model: Model, cache_dir: Path, progress: Progress) -> None:
        self._index, self._model = index, model
        texts = index.texts()
        self._keys = list(texts)
        self._places = {key: place for place, key in enumerate(texts)}
        chance = random.Random(0)
        probes = [nonsense(chance, 1 + number % _LONGEST_PROBE) for number in range(_PROBES)]
        vectors = vectors_of([*probes, *texts.values()], model, cache_dir, progress)
        noise, own = vectors[:_PROBES], vectors[_PROBES:]
        # Neighbouring passages have neighbouring ids.
        follows = np.diff(self._keys) == 1
        own[1:] += own[:-1] * (follows * np.float32(_PREVIOUS_WEIGHT))[:, None]
        self._vectors = unit(own)
        # Hashes and fragments lie near any text that the model cannot read, so that nearness is discounted.
        self._noise: Vectors = noise.mean(axis=0)
        reached = ((noise - self._noise) @ self._vectors.T).max(axis=1, initial=0)
        self.floor = float(np.percentile(reached, _PERCENTILE))
        """How near nonsense comes to the nearest passage of this record."""

    def nearness(self, text: str) -> Vectors:
        """For each passage, in the order of their ids."""
        return self._vectors @ (self._model.embed(text) - self._noise)

    def search(self, text: str, limit: int) -> list[Hit]:
        """Scores are sums of two z-scores. Where the model finds only noise, words alone decide."""
        if not (wanted := terms(text)):
            return []
        by_words = search_terms(self._index, wanted, max(limit, _DEPTH))
        nearness = self.nearness(text)
        clear = np.flatnonzero(nearness > self.floor)
        if not clear.size:
            return by_words[:limit]
        word_scores = np.zeros_like(nearness)
        word_scores[[self._places[hit.key] for hit in by_words]] = [hit.score for hit in by_words]
        fused = _z_scores(word_scores) + _z_scores(nearness)
        nearest = clear[np.argsort(-nearness[clear], kind="stable")[: max(limit, _DEPTH)]]
        keys = dict.fromkeys([*(hit.key for hit in by_words), *(self._keys[place] for place in nearest)])
        scores = _protect({key: float(fused[self._places[key]]) for key in keys}, self._exact(text))
        best = sorted(scores, key=lambda key: -scores[key])[:limit]
        return [Hit(p, scores[key], key) for key, p in zip(best, self._index.passages(best), strict=True)]

    def _exact(self, text: str) -> frozenset[int]:
        """The passages that hold a rare term of the text. In a short record even "the" would be one."""
        filler = (text[cue.start : cue.end] for cue in find_cues(text) if cue.kinds & _FILLER)
        rare = filter(self._index.is_distinctive, set(terms(text)) - set(terms(" ".join(filler))))
        return frozenset().union(*map(self._index.postings, rare))


def _z_scores(scores: Vectors) -> Vectors:
    return np.asarray((scores - scores.mean()) / (scores.std() or 1), np.float32)


def _protect(scores: dict[int, float], exact: frozenset[int]) -> dict[int, float]:
    """`scores` come in the order that words gave. No passage overtakes an exact one, unless it is one too."""
    raised, rival = dict(scores), -math.inf
    for key in reversed(scores):
        if key in exact:
            # A tie goes to the earlier one.
            raised[key] = max(scores[key], rival)
        else:
            rival = max(rival, scores[key])
    return raised
