"""A logistic regression that starts from the default order, and moves only as far as the labels push it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from curator.checks.ranker.features import SEVERITY, DefaultRank, FindingFeatures, default_rank
from curator.checks.ranker.labels import OWNERS, Label, batch_weights, last_words

# What one label counts for, and all of a source's together, in the owner's decisions.
_TRUST = {"agent": (0.3, 5.0), "simulated": (0.3, 5.0), "bootstrap": (0.1, 2.0)}
_IMPLICIT = 0.5
_PENALTY = 1.0
_ROUNDS = 12
_LONGEST_STEP = 1.0
# What leaks or gives orders stays on top, however many of its kind were false alarms.
_URGENT = ("secret", "untrusted")

Indicator = tuple[object, ...]


@dataclass(frozen=True, slots=True)
class Ranker:
    weights: Mapping[Indicator, float]

    def rank(self, features: FindingFeatures) -> tuple[bool, bool, float, DefaultRank]:
        """A key to sort by. Findings of low confidence stay last."""
        is_urgent = features.check in _URGENT and not features.in_record
        score = _head_start(features) + sum(self.weights.get(each, 0.0) for each in _one_hot(features))
        return features.confidence == "low", not is_urgent, -round(score, 6), default_rank(features)


def train(labels: list[Label]) -> Ranker:
    """Newton's method on one weight at a time, in a fixed order: the same labels give the same ranker."""
    totals: dict[FindingFeatures, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for label, weight in _weighed(labels):
        totals[label.features._replace(line=0)][label.accepted] += weight
    rows_with: dict[Indicator, list[int]] = defaultdict(list)
    for row, features in enumerate(totals):
        for indicator in _one_hot(features):
            rows_with[indicator].append(row)
    counts, scores = list(totals.values()), [_head_start(features) for features in totals]
    weights = dict.fromkeys(rows_with, 0.0)
    for _ in range(_ROUNDS):
        for indicator, rows in rows_with.items():
            slope, curve = -_PENALTY * weights[indicator], _PENALTY
            for row in rows:
                rejected, accepted = counts[row]
                chance = 0.5 + 0.5 * math.tanh(scores[row] / 2)
                slope += accepted - (rejected + accepted) * chance
                curve += (rejected + accepted) * chance * (1 - chance)
            step = max(-_LONGEST_STEP, min(_LONGEST_STEP, slope / curve))
            weights[indicator] += step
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


def _head_start(features: FindingFeatures) -> float:
    return 1 - SEVERITY[features.check] / len(SEVERITY) - features.in_record


def _one_hot(features: FindingFeatures) -> tuple[Indicator, ...]:
    return (
        ("all",),
        ("check", features.check),
        ("confidence", features.confidence),
        ("fix", features.check, features.action),
        ("file", "" if features.in_record else features.file),
        ("kind", features.kind),
        ("verdict", features.verdict),
        ("stale", features.is_stale),
        ("faded", features.is_faded),
    )
