"""Find the passages that name enough of a subject."""

from collections.abc import Mapping
from datetime import date

import numpy as np

from curator.evidence.columns import Columns, Places, Scores
from curator.evidence.record import Record, Watch

_MOST_PASSAGES = 120
_ROUNDING = 1e-5


def passages_naming(record: Record, wanted: Watch, cues: frozenset[str], since: date) -> list[int]:
    """Those from `since` on that `wanted` describes.

    Of a much discussed subject: the latest that name it best, and the latest with a term of `cues`.
    `wanted.least` then rises to the weakest of those.
    """
    record.watch(wanted)
    columns = record.columns
    places, scores = _reaching(columns, wanted.weights, wanted.in_context, wanted.least - _ROUNDING)
    kept = columns.days[places] >= since.toordinal()
    if wanted.needs:
        kept &= columns.are_among(places, [columns.own(term) for term in wanted.needs])
    places, scores = places[kept], scores[kept]
    if len(places) > _MOST_PASSAGES:
        order = np.lexsort((places, columns.order[places], scores))[::-1]
        groups = [(order, _MOST_PASSAGES // (2 if cues else 1))]
        if cues:
            groups.append((order[columns.holding_any(cues)[places[order]]], _MOST_PASSAGES))
        if all(len(group) >= most for group, most in groups):
            wanted.least = float(min(scores[group[most - 1]] for group, most in groups))
        places = places[np.unique(np.concatenate([group[:most] for group, most in groups]))]
    return list(columns.keys[places].tolist())


def _reaching(
    columns: Columns, weights: Mapping[str, float], in_context: float, least: float
) -> tuple[Places, Scores]:
    if len(weights) == 1:
        # Most subjects are one word, and its holders need no score for every other passage.
        ((term, weight),) = weights.items()
        if weight * in_context < least <= weight:
            return columns.own(term), np.full(len(columns.own(term)), weight, np.float32)
    scores = columns.scores(weights, in_context)
    places = np.flatnonzero(scores >= max(least, _ROUNDING))
    return places, scores[places]
