"""The quick tests that spare reading a passage never rule out one that reading would have found."""

import random
from pathlib import Path

from curator.claims.values import find_values, may_have_value_like
from curator.text.cues import cue_words, find_cues, may_have_cue

WORDINGS = [
    line
    for path in sorted(Path(__file__).with_name("wordings").glob("*.txt"))
    for line in path.read_text("utf-8").split("\n")
]
AMOUNTS = [
    "3k euros",
    "$4k",
    "2GiB",
    "9 MIN",
    "40 %",
    "5x",
    "30元",
    "7分钟后",
    "2 часа",
    "MODE=slow",
    "4 PM",
    "12 kg",
]


def test_every_cue_of_the_wordings_is_expected():
    cues = [(line, kind) for line in WORDINGS for cue in find_cues(line) for kind in cue.kinds]
    assert len(cues) > 1000
    assert [(line, kind) for line, kind in cues if not may_have_cue(line, frozenset([kind]))] == []


def test_cues_of_each_language_are_expected_among_other_text():
    chance = random.Random(0)
    for kind in ("change", "removed", "revert", "done", "liking"):
        for phrase in (phrase for phrases in cue_words(kind).values() for phrase in phrases):
            before, after = chance.choice(["(", "Kiln — ", "窑", ""]), chance.choice(".,)，")
            text = before + phrase.rstrip("*").upper() + after
            if any(kind in cue.kinds for cue in find_cues(text)):
                assert may_have_cue(text, frozenset([kind])), text


def test_the_words_of_a_phrase_must_stand_together():
    assert not may_have_cue("It got warm, and we were rid of the frost.", frozenset(["removed"]))


def test_every_value_is_expected_and_one_of_another_unit_is_not():
    assert all(find_values(text) for text in AMOUNTS)
    values = [(line, value) for line in WORDINGS + AMOUNTS for value in find_values(line)]
    assert [(line, value) for line, value in values if not may_have_value_like(line, value)] == []
    assert not may_have_value_like("3 shelves of 2 GB", find_values("5 minutes")[0])
