"""How often the ranker is used, what it gains, and what it costs, for simulated owners.

Run `python benchmarks/feedback.py`. An owner with a taste accepts each check's findings at a rate of its own,
drawn from 0 to 1. One without tosses a coin, so that any use of the ranker is a false alarm.
"""

import random
import time
from collections.abc import Callable
from statistics import mean
from typing import Any

from curator.checks.ranker.features import FindingFeatures, default_rank
from curator.checks.ranker.holdout import hold_out
from curator.checks.ranker.labels import OWNERS, Label
from curator.checks.ranker.model import train

CHECKS = ("outdated", "conflict", "expired", "dead-ref", "duplicate", "noise", "decayed", "thin")
OWNERS_TRIED, LATER = 100, 200


def decisions(dice: random.Random, taste: dict[str, float], number: int) -> list[Label]:
    labels = []
    for at in range(number):
        check, file = dice.choice(CHECKS), dice.choice(("MEMORY.md", "USER.md", "TOOLS.md"))
        features = FindingFeatures(check, dice.choice(("high", "medium")), file, dice.randrange(200), False)
        features = features._replace(
            kind=dice.choice(("fact", "state", "plan")), is_stale=dice.random() < 0.5
        )
        labels.append(
            Label(f"f{at}", "person", dice.random() < taste[check], f"b{at}", frozenset(), features)
        )
    return labels


def auc(labels: list[Label], rank: Callable[[FindingFeatures], Any]) -> float:
    accepted, rejected = (
        [rank(each.features) for each in labels if each.accepted == side] for side in (1, 0)
    )
    return mean(first < second for first in accepted for second in rejected)


def measure(number: int, has_taste: bool) -> str:
    used, served, default, seconds = [], [], [], []
    for seed in range(OWNERS_TRIED):
        dice = random.Random(seed)
        taste = {check: dice.random() if has_taste else 0.5 for check in CHECKS}
        labels, later = decisions(dice, taste, number), decisions(dice, taste, LATER)
        began = time.process_time()
        used.append(hold_out(labels, OWNERS).state == "learned")
        rank = train(labels).rank if used[-1] else default_rank
        seconds.append(time.process_time() - began)
        served.append(auc(later, rank))
        default.append(auc(later, default_rank))
    figures = f"{mean(used):.0%} | {mean(served):.2f} | {mean(default):.2f} | {mean(seconds) * 1000:.0f} ms"
    return f"| {'A taste' if has_taste else 'A coin'} | {number:,} | {figures} |"


if __name__ == "__main__":
    print("| Owner | Labels | Ranker used | AUC served | AUC default | CPU time |")
    for number, has_taste in ((30, True), (100, True), (1000, True), (100, False)):
        print(measure(number, has_taste))
