"""Staleness: the probability that an entry no longer holds, by logistic regression."""

import json
import math
from functools import cache
from pathlib import Path

from curator.corvin.scoring.features import Features
from curator.corvin.scoring.score import Reason, Score

MODEL = Path(__file__).with_name("staleness.json")
# In log-odds. A judge that is sure takes a finding from about 0.9 to 0.99, and one fault in ten escapes it.
JUDGED_FAULTY, JUDGED_SOUND = math.log(99 / 9), math.log(0.1)
_WORTH_TELLING = 0.005


def staleness_of(features: Features, judged: Reason | None = None) -> Score:
    """`judged` weighs in log-odds. The reasons share out the distance from the model's starting point."""
    weights = _coefficients()
    terms = [Reason(text, weights[name] * value) for name, (value, text) in features.items()]
    terms += [judged] if judged else []
    shift = sum(term.weight for term in terms)
    start, end = _probability(weights["intercept"]), _probability(weights["intercept"] + shift)
    slope = (end - start) / shift if shift else start * (1 - start)
    told = [Reason(text, weight * slope) for text, weight in terms if abs(weight * slope) >= _WORTH_TELLING]
    return Score.of([*told, Reason("any entry can go stale", end - sum(each.weight for each in told))])


def _probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


@cache
def _coefficients() -> dict[str, float]:
    return dict(json.loads(MODEL.read_text("utf-8")))
