"""A logistic regression that starts from the default order, and moves only as far as the labels push it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from curator.checks.ranker.features import SEVERITY, DefaultRank, Traits, default_rank
from curator.checks.ranker.labels import OWNERS, Label, batch_weights, last_words

# What one label counts for, and all of a source's together, in the owner's decisions.
_TRUST = {"agent": (0.3, 5.0), "simulated": (0.3, 5.0), "bootstrap": (0.1, 2.0)}
_IMPLICIT = 0.5
_PENALTY = 1.0
_ROUNDS = 12
_LONGEST_STEP = 1.0
# What leaks or gives orders stays on top, however many of its kind were false alarms.
_URGENT = ("secret", "untrusted")

Feature = tuple[object, ...]


@dataclass(frozen=True, slots=True)
class Ranker:
    weights: Mapping[Feature, float]

    def rank(self, traits: Traits) -> tuple[bool, bool, float, DefaultRank]:
        """A key to sort by. Findings of low confidence stay last."""
        is_urgent = traits.check in _URGENT and not traits.in_record
        score = _head_start(traits) + sum(self.weights.get(each, 0.0) for each in _features(traits))
        return traits.confidence == "low", not is_urgent, -round(score, 6), default_rank(traits)


def train(labels: list[Label]) -> Ranker:
    """Newton's method on one weight at a time, in a fixed order: the same labels give the same ranker."""
    totals: dict[Traits, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for label, weight in _weighed(labels):
        totals[label.traits._replace(line=0)][label.accepted] += weight
    rows_with: dict[Feature, list[int]] = defaultdict(list)
    for row, traits in enumerate(totals):
        for feature in _features(traits):
            rows_with[feature].append(row)
    counts, scores = list(totals.values()), [_head_start(traits) for traits in totals]
    weights = dict.fromkeys(rows_with, 0.0)
    for _ in range(_ROUNDS):
        for feature, rows in rows_with.items():
            slope, curve = -_PENALTY * weights[feature], _PENALTY
            for row in rows:
                rejected, accepted = counts[row]
                chance = 0.5 + 0.5 * math.tanh(scores[row] / 2)
                slope += accepted - (rejected + accepted) * chance
                curve += (rejected + accepted) * chance * (1 - chance)
            step = max(-_LONGEST_STEP, min(_LONGEST_STEP, slope / curve))
            weights[feature] += step
            for row in rows:
                scores[row] += step
    return Ranker(weights)


def _weighed(labels: list[Label]) -> Iterator[tuple[Label, float]]:
    """Where the owner has spoken, nobody else is heard."""
    owners = last_words(label for label in labels if label.source in OWNERS)
    for label, weight in zip(owners, batch_weights(owners), strict=True):
        yield label, weight * (_IMPLICIT if label.source == "implicit" else 1)
    settled = {label.finding for label in owners}
    for source, (each, together) in _TRUST.items():
        heard = [label for label in labels if label.source == source and label.finding not in settled]
        yield from ((label, min(each, together / len(heard))) for label in heard)


def _head_start(traits: Traits) -> float:
    return 1 - SEVERITY[traits.check] / len(SEVERITY) - traits.in_record


def _features(traits: Traits) -> tuple[Feature, ...]:
    return (
        ("all",),
        ("check", traits.check),
        ("confidence", traits.confidence),
        ("fix", traits.check, traits.action),
        ("file", "" if traits.in_record else traits.file),
        ("kind", traits.kind),
        ("verdict", traits.verdict),
        ("stale", traits.is_stale),
        ("faded", traits.is_faded),
    )
