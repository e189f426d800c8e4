"""The ranker and its hold-out, on invented labels."""

import random

import pytest

from curator.checks.ranker.features import FindingFeatures, default_rank
from curator.checks.ranker.holdout import folds, hold_out, unrelated
from curator.checks.ranker.labels import OWNERS, Label
from curator.checks.ranker.model import train

CHECKS = ("outdated", "expired", "dead-ref", "duplicate", "noise", "thin")


def features(check, confidence="high", file="MEMORY.md", line=1):
    return FindingFeatures(check, confidence, file, line, False)


def label(number, accepted, about, source="person", batch=None, entry=None):
    subjects = frozenset({f"entry {number if entry is None else entry}"})
    return Label(f"finding {number}", source, accepted, batch or f"batch {number}", subjects, about)


@pytest.mark.parametrize("seed", range(10))
def test_no_entry_or_command_lies_on_both_sides_of_a_split(seed):
    dice = random.Random(seed)
    labels = [
        label(
            number,
            dice.random() < 0.5,
            features(dice.choice(CHECKS)),
            dice.choice(("person", "simulated", "bootstrap")),
            f"batch {dice.randrange(150)}",
            dice.randrange(150),
        )
        for number in range(120)
    ]
    judged = [each for each in labels if each.source == "person"]
    assert sorted(each.finding for held in folds(judged) for each in held) == sorted(
        e.finding for e in judged
    )
    for held in folds(judged):
        training = unrelated(labels, held)
        assert held and {each for each in judged if each not in held} <= set(training)
        assert not any(a.batch == b.batch or a.subjects & b.subjects for a in held for b in training)


def test_a_feature_that_only_names_the_command_earns_nothing():
    # Each command decides a file of its own, which a split by label would learn by heart.
    labels = [
        label(
            number,
            bool(number // 10 % 2),
            features("noise", file=f"{number // 10}.md"),
            batch=f"b{number // 10}",
        )
        for number in range(200)
    ]
    trial = hold_out(labels, OWNERS)
    assert (trial.learned, trial.state) == (trial.default, "no-better")


def test_a_taste_is_learned_through_noise_and_always_alike():
    dice = random.Random(1)
    checks = [dice.choice(CHECKS) for _ in range(150)]
    labels = [
        label(number, dice.random() < (0.85 if check in ("noise", "expired") else 0.15), features(check))
        for number, check in enumerate(checks)
    ]
    trial = hold_out(labels, OWNERS)
    assert trial.default < 0.6 and trial.learned > 0.75
    assert hold_out(labels, OWNERS) == trial
    assert set(sorted(CHECKS, key=lambda check: train(labels).rank(features(check)))[:2]) == {
        "noise",
        "expired",
    }


def test_luck_seldom_switches_the_ranker_on():
    def tosses(dice):
        return [label(number, dice.random() < 0.5, features(dice.choice(CHECKS))) for number in range(60)]

    states = [hold_out(tosses(random.Random(seed)), OWNERS).state for seed in range(50)]
    assert states.count("no-better") >= 42


@pytest.mark.parametrize("seed", range(20))
def test_every_fold_has_both_classes_once_there_are_enough(seed):
    dice = random.Random(seed)
    sides = [(True, False)] * dice.randrange(6)
    sides += [(side,) for side in (True, False) for _ in range(5 - len(sides) + dice.randrange(3))]
    dice.shuffle(sides)
    labels = [
        label(f"{at} {side}", side, features("noise"), batch=f"b{at}")
        for at, group in enumerate(sides)
        for side in group
    ]
    assert all({each.accepted for each in held} == {True, False} for held in folds(labels))


def test_without_labels_the_order_of_checks_is_the_default():
    queue = [features(check) for check in reversed(CHECKS)]
    assert sorted(queue, key=train([]).rank) == sorted(queue, key=default_rank)


def test_credentials_stay_first_and_low_confidence_last():
    secret, noise, doubtful = features("secret"), features("noise"), features("thin", "low")
    labels = [label(n, each == doubtful, each) for n, each in enumerate([secret, doubtful] * 40)]
    assert sorted([doubtful, noise, secret], key=train(labels).rank) == [secret, noise, doubtful]


def test_no_number_of_other_labels_outvotes_the_owner():
    liked, disliked = features("thin"), features("outdated")
    labels = [label(n, each == liked, each) for n, each in enumerate([liked, disliked] * 10)]
    for start, source in enumerate(("agent", "simulated", "bootstrap"), 1):
        others = enumerate([liked, disliked] * 400, start * 1000)
        labels += [label(n, each == disliked, each, source) for n, each in others]
    assert sorted([disliked, liked], key=train(labels).rank) == [liked, disliked]
