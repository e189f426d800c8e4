"""Measure how strongly this record answers requests that it has nothing to do with."""

import random
from collections.abc import Iterator
from pathlib import Path

from curator.context.recall.matching import find_matches
from curator.context.recall.query import read_question
from curator.context.recall.threshold import LOWEST_THRESHOLD, Calibration, load_calibration, save_calibration
from curator.retrieval.index import Index
from curator.text.nonsense import nonsense
from curator.text.terms import WORD, is_unspaced, word_terms

_PROBES = 80
_PERCENTILE = 0.95
_MARGIN = 1.25
_STRAY_WORDS = 3
_UNRELATED = (
    "Write a birthday poem that mentions {}.",
    "Is there a mobile app for {} with offline maps?",
    "Design a logo and a colour palette for {}.",
    "Translate the {} welcome page into Portuguese.",
    "Could {} send a fax to my accountant?",
    "Suggest a pricing plan to sell {} to schools.",
    "帮我给 {} 写一段招聘广告。",
    "Придумай слоган для {} к выставке.",
)


def calibrate(index: Index, cache_dir: Path) -> Calibration:
    chance = random.Random(0)
    passages = [words for passage in index.sample(4 * _PROBES) if (words := _words(passage.text))]
    by_chance = _floor([_strength(nonsense(chance), index) for _ in range(_PROBES // 4)])
    strengths = [_strength(probe, index) for probe in _name_probes(passages, index, chance)]
    names, held_out = _floor(strengths[::2]), strengths[1::2]
    threshold = round(max(LOWEST_THRESHOLD, _MARGIN * max(by_chance, names)), 3)
    silent = sum(strength < threshold for strength in held_out)
    calibration = Calibration(index.size, by_chance, names, threshold, len(held_out), silent)
    save_calibration(cache_dir, calibration)
    return calibration


def current_calibration(index: Index, cache_dir: Path) -> Calibration:
    """Calibrates again once the record has grown or shrunk by a quarter."""
    saved = load_calibration(cache_dir)
    return saved if saved and saved.fits(index.size) else calibrate(index, cache_dir)


def _strength(message: str, index: Index) -> float:
    matches = find_matches(read_question(message, index), index)
    return matches[0].strength if matches else 0.0


def _floor(strengths: list[float]) -> float:
    return round(sorted(strengths)[int(_PERCENTILE * (len(strengths) - 1))], 3) if strengths else 0.0


def _words(text: str) -> list[str]:
    return [word[:4] if is_unspaced(word) else word for word in WORD.findall(text) if not word[0].isdigit()]


def _name_probes(passages: list[list[str]], index: Index, chance: random.Random) -> Iterator[str]:
    """A name from the record in a stock request, or among words drawn from all over the record."""
    names = [
        max(words, key=lambda word: (not word[1:].islower(), index.idf(word_terms(word)[0])))
        for words in passages
    ]
    for number in range(2 * _PROBES if names else 0):
        name = chance.choice(names)
        if number % 4 < 2 or len(passages) < _PROBES:
            # In a short record, stray words would come from the name's own neighbours.
            yield chance.choice(_UNRELATED).format(name)
        else:
            strays = (chance.choice(chance.choice(passages)) for _ in range(_STRAY_WORDS))
            yield " ".join([name, *strays, nonsense(chance, 1)])
