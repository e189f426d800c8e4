"""An invented workspace of any size, the same for the same size."""

import random
import subprocess
from datetime import UTC, date, datetime, timedelta
from itertools import accumulate, product
from pathlib import Path
from typing import NamedTuple

LAST_DAY = date(2026, 3, 20)
LINES_A_DIARY = 40
SYLLABLES = [consonant + vowel for consonant in "bdfklmnprstv" for vowel in "aeiou"]
FACTS = (
    "The {name} listens on port {number}.",
    "{name} keeps the {words} in `data/{word}.json`.",
    "Always check the {words} before the {name} starts.",
    "Prefers {word} for the {words}.",
    "The {name} has {number} workers for {words}.",
)
NEWS = (
    "Moved the {name} to port {number}.",
    "Fixed the {words} in the {name}, because the {word} was full.",
    "Talked about {words} and {word}.",
    "Will look at the {words} tomorrow.",
    "Reviewed the {words}; the {name} took {number} ms.",
)


class Size(NamedTuple):
    entries: int
    diaries: int
    commits: int


USUAL_SIZE = Size(entries=400, diaries=365, commits=365)


class Writer:
    """Words are as unevenly used as in real text."""

    def __init__(self) -> None:
        self.chance = random.Random(0)
        self._words = self.chance.sample(["".join(parts) for parts in product(SYLLABLES, repeat=3)], 20_000)
        self._weights = list(accumulate(1 / rank for rank in range(10, len(self._words) + 10)))

    def line(self, templates: tuple[str, ...]) -> str:
        word, first, second, *words = self.chance.choices(self._words, cum_weights=self._weights, k=7)
        parts = {"word": word, "name": f"{first}-{second}", "words": " ".join(words)}
        return f"- {self.chance.choice(templates).format(number=self.chance.randint(1024, 9999), **parts)}\n"


def in_sections(lines: list[str]) -> str:
    return "".join(f"## Part {at // 10}\n{''.join(lines[at : at + 10])}\n" for at in range(0, len(lines), 10))


def build(root: Path, size: Size, facts: tuple[str, ...] = FACTS) -> Path:
    """Each commit rewrites one entry, and brings its share of the diaries."""
    writer, stream = Writer(), []
    memory = [writer.line(facts) for _ in range(size.entries)]
    days = [LAST_DAY - timedelta(back) for back in reversed(range(size.diaries))]
    for commit in range(size.commits):
        low, high = (at * size.diaries // size.commits for at in (commit, commit + 1))
        memory[writer.chance.randrange(size.entries)] = writer.line(facts)
        files = {"MEMORY.md": in_sections(memory)}
        for day in days[low:high]:
            files[f"memory/{day}.md"] = in_sections([writer.line(NEWS) for _ in range(LINES_A_DIARY)])
        noon = int(datetime(*days[max(low, high - 1)].timetuple()[:3], 12, tzinfo=UTC).timestamp())
        stream.append(f"commit refs/heads/main\ncommitter Agent <agent@example.com> {noon} +0000\ndata 0\n")
        stream += [f"M 644 inline {name}\ndata {len(text)}\n{text}\n" for name, text in files.items()]
    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    subprocess.run(["git", "-C", root, "fast-import", "--quiet"], input="".join(stream).encode(), check=True)
    subprocess.run(["git", "-C", root, "checkout", "-q", "main"], check=True)
    return root
