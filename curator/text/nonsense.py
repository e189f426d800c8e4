"""Words that mean nothing, to measure what chance alone finds."""

import random
import string


def nonsense(chance: random.Random, words: int = 6) -> str:
    letters = string.ascii_lowercase
    return " ".join("".join(chance.choices(letters, k=chance.randint(3, 8))) for _ in range(words))
