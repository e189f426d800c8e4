"""Find the passages that name enough of a subject."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from datetime import date
from functools import reduce

from curator.evidence.record import Postings, Record, Watch

Spelling = tuple[str, ...]
"""Terms that together name one word."""

_Tier = tuple[float, frozenset[int]]
_MOST_PASSAGES = 120
_ROUNDING = 1e-9


def passages_naming(
    record: Record, words: Sequence[tuple[float, Spelling]], least: float, cues: frozenset[str], since: date
) -> list[int]:
    """Those whose words weigh `least` or more. `words` come heaviest first.

    Of a much discussed subject: the latest that name it best, and the latest with a term of `cues`.
    """
    weights: dict[str, float] = {}
    for weight, spelling in words:
        for term in spelling[:1]:
            weights[term] = weights.get(term, 0) + weight
    watch = Watch(weights, least)
    tiers = _tiers(record.watching(watch), words, least)
    if sum(len(keys) for _, keys in tiers) <= _MOST_PASSAGES:
        return [key for _, keys in tiers for key in sorted(keys)]
    found, bar = _latest(record, tiers, since, _MOST_PASSAGES // (2 if cues else 1))
    if cues:
        holders = record.holding_any(cues)
        cued, cued_bar = _latest(record, ((w, keys & holders) for w, keys in tiers), since, _MOST_PASSAGES)
        found, bar = list(dict.fromkeys(found + cued)), min(bar, cued_bar)
    watch.least = max(least, bar)
    return found


def _tiers(postings: Postings, words: Sequence[tuple[float, Spelling]], least: float) -> list[_Tier]:
    """The passages by the weight that they hold, best first. Sets are split, so no step is per passage."""
    tiers: dict[float, frozenset[int]] = {}
    seen: frozenset[int] = frozenset()
    unseen = sum(weight for weight, _ in words)
    for weight, spelling in words:
        holders = _holders(postings, spelling)
        parts = [(score + weight, tier & holders) for score, tier in tiers.items()]
        # Once the words left could not reach the share alone, they add no new passage.
        if unseen >= least - _ROUNDING:
            parts.append((weight, holders - seen if seen else holders))
            seen = seen | holders if seen else holders
        unseen -= weight
        parts += [
            (score, tier - taken if taken else tier)
            for (score, tier), (_, taken) in zip(tiers.items(), parts, strict=False)
            if score + unseen >= least - _ROUNDING
        ]
        tiers = {}
        for score, part in parts:
            if part:
                tiers[score] = tiers[score] | part if score in tiers else part
    return [(score, tiers[score]) for score in sorted(tiers, reverse=True) if score >= least - _ROUNDING]


def _holders(postings: Postings, spelling: Spelling) -> frozenset[int]:
    found = [postings(term, "either") for term in spelling]
    return reduce(frozenset.intersection, found) if found else frozenset()


def _latest(record: Record, tiers: Iterable[_Tier], since: date, most: int) -> tuple[list[int], float]:
    """With the weight that a new passage would need to be among them."""
    day_of, first_day = record.day_numbers().__getitem__, since.toordinal()
    found: list[int] = []
    for weight, tier in tiers:
        keys = sorted(sorted(tier), key=day_of)
        found += reversed(keys[bisect_left(keys, first_day, key=day_of) :][len(found) - most :])
        if len(found) == most:
            return found, weight
    return found, 0
