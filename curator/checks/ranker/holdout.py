"""Score the ranker and the default order on labels that the ranker has not seen."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from itertools import groupby
from statistics import fmean, stdev
from typing import Any

from curator.checks.ranker.features import FindingFeatures, default_rank
from curator.checks.ranker.labels import Label, batch_weights, last_words
from curator.checks.ranker.model import train
from curator.corvin.report import Trial

FOLDS = 5
FEWEST_LABELS = 10
"""Of each class; and they must come from at least one separate decision for each fold."""
LEAST_GAIN, STANDARD_ERRORS = 0.02, 2
LATEST = 1000
"""Of each source. Taste changes, and a scan must stay quick."""


def recent(labels: list[Label]) -> list[Label]:
    seen: Counter[str] = Counter()
    kept = []
    for label in reversed(labels):
        seen[label.source] += 1
        if seen[label.source] <= LATEST:
            kept.append(label)
    return kept[::-1]


def judged_by(labels: list[Label], sources: Collection[str]) -> list[Label]:
    return last_words(label for label in labels if label.source in sources)


def hold_out(labels: list[Label], sources: Collection[str]) -> Trial:
    """Cross-validate against the labels of `sources`, training on those of every source."""
    judged = judged_by(labels, sources)
    groups = _groups(judged)
    accepted = sum(label.accepted for label in judged)
    separate = Counter(side for group in groups for side in {label.accepted for label in group})
    trial = Trial(accepted, len(judged) - accepted, separate[True], separate[False])
    if min(trial.accepted, trial.rejected) < FEWEST_LABELS or min(separate[True], separate[False]) < FOLDS:
        return trial
    learned, default = [], []
    # Scores of two rankers cannot be compared, so pairs are formed within a fold.
    for held in folds(judged):
        pairs = _pairs_in_order(held, None)
        learned.append(_pairs_in_order(held, train(unrelated(labels, held)).rank) / pairs)
        default.append(_pairs_in_order(held, default_rank) / pairs)
    gains = [ours - theirs for ours, theirs in zip(learned, default, strict=True)]
    error = stdev(gains) / len(gains) ** 0.5
    margin = max(LEAST_GAIN, STANDARD_ERRORS * error)
    return trial._replace(learned=fmean(learned), default=fmean(default), margin=margin)


def folds(judged: list[Label]) -> list[list[Label]]:
    """Whole groups, dealt out so that every fold gets both classes."""

    def sides(group: list[Label]) -> int:
        return any(each.accepted for each in group) - any(not each.accepted for each in group)

    dealt = sorted(_groups(judged), key=sides)
    return [[label for group in dealt[at::FOLDS] for label in group] for at in range(FOLDS)]


def unrelated(labels: list[Label], held: list[Label]) -> list[Label]:
    """The labels, of whatever source, that share no entry and no command with those held out."""
    ties = {tie for label in held for tie in _ties(label)}
    return [label for label in labels if ties.isdisjoint(_ties(label))]


def _ties(label: Label) -> tuple[str, ...]:
    return label.batch, label.finding, *label.subjects


def _groups(labels: list[Label]) -> list[list[Label]]:
    """Joined by any chain of shared entries and commands, in the order of their first labels."""
    leader = list(range(len(labels)))

    def head(at: int) -> int:
        while leader[at] != at:
            leader[at] = leader[leader[at]]
            at = leader[at]
        return at

    first: dict[str, int] = {}
    for at, label in enumerate(labels):
        for tie in _ties(label):
            leader[head(at)] = head(first.setdefault(tie, at))
    groups = defaultdict(list)
    for at, label in enumerate(labels):
        groups[head(at)].append(label)
    return list(groups.values())


def _pairs_in_order(held: list[Label], rank: Callable[[FindingFeatures], Any] | None) -> float:
    """The weight of the pairs whose accepted finding comes first, ties by half. Without `rank`, of all."""
    keys = [rank(label.features) if rank else not label.accepted for label in held]
    weights, above, pairs = batch_weights(held), 0.0, 0.0
    for _, tied in groupby(sorted(range(len(held)), key=keys.__getitem__), key=keys.__getitem__):
        sides = [0.0, 0.0]
        for at in tied:
            sides[held[at].accepted] += weights[at]
        pairs += sides[False] * (above + sides[True] / 2)
        above += sides[True]
    return pairs
