"""Rank the lines of a bounded part of a repository by the rare terms that they share with a text."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from curator.retrieval.code import LONGEST_LINE, Code
from curator.text.terms import terms

_MOST_FILES, _MOST_CHARS, _LARGEST_FILE = 4_000, 12_000_000, 300_000
_NOT_WRITTEN_BY_HAND = re.compile(
    r"(?:^|/)(?:vendor|node_modules|third_party|dist)/|[.-]lock(?:\.\w+)?$|\.min\.\w+$|(?:^|/)LICEN[CS]E"
    r"|\.(?:sum|map|snap|golden|svg|jsonl|ndjson|log|csv|tsv|ipynb|pot?|png|jpe?g|gif|webp|ico|pdf|woff2?|ttf"
    r"|mp[34]|wav|ogg|zip|gz|jar|wasm|bin|db|sqlite3?|lockb|pyc)$"
)
_TEST = re.compile(r"(?:^|[/._-])(?:tests?|specs?|testdata|fixtures?|mocks?|examples?|cassettes?)[/._-]")
_PROSE = re.compile(r"\.(?:mdx?|rst|txt|adoc|html)$")
_OF_A_TEST, _OF_PROSE, _AT_THE_ROOT = 0.55, 0.55, 1.15
_NEAR, _OF_NEARBY, _OF_THE_PATH, _IN_A_NAMED_FILE = 3, 0.45, 0.5, 1.6
_TYPICAL_TERMS, _FOR_LENGTH, _OF_A_COMMENT = 12, 0.3, 0.85
_CANDIDATES, _MOST_OF_A_FILE, _MOST_USES = 60, 2, 5_000
_DEFINES = (
    r"\b(?:def|class|module|fn|func|function|struct|enum|trait|interface|type|const|let|var|val|static|task)"
    r" +(?:\([^)]*\) *|self\.|:)?{0}\b"
    r"|^\s*(?:(?:export|public|private|protected|static|async|readonly) +)*(?:\[[\w.]+\.)?[\"']?{0}[\"']?"
    r"(?:\]| *\??(?::(?!:)|=(?!=))|\(.*[{{(]$)"
)


class Hit(NamedTuple):
    file: str
    line: int
    share: float
    """Of the weight of what was asked for."""
    text: str
    """Not masked."""


def file_weight(name: str) -> float:
    """Documentation goes stale like memory, and tests are full of made-up values."""
    if _PROSE.search(name):
        return _OF_PROSE
    return _OF_A_TEST if _TEST.search(name) else 1 if "/" in name else _AT_THE_ROOT


def is_searched(name: str) -> bool:
    return not _NOT_WRITTEN_BY_HAND.search(name)


class LineSearch:
    """Only `wanted` terms can be asked for. The text is not masked here, so only places may go further."""

    def __init__(self, code: Code, wanted: frozenset[str], first: Collection[str]) -> None:
        self._code, self._wanted = code, wanted
        self._files: dict[str, int] = {}
        self._starts: list[int] = []
        self._texts: list[str] = []
        self._weights: list[float] = []
        self._lines: dict[str, list[int]] = defaultdict(list)
        self._paths: dict[str, list[int]] = defaultdict(list)
        self._spread: dict[str, tuple[np.ndarray, np.ndarray, float]] = {}
        self._left = _MOST_CHARS
        in_path = {name: wanted.intersection(terms(name.replace("/", " "))) for name in code.files}

        def promise(name: str) -> tuple[bool, bool, float, str]:
            return name not in first, "/" in name, -file_weight(name) * (2 + len(in_path[name])), name

        self._unread = set(filter(is_searched, code.files))
        for name in sorted(self._unread, key=promise)[:_MOST_FILES]:
            if self._left > 0:
                self._unread.remove(name)
                self._read(name, in_path[name])
        sizes = np.diff([*self._starts, len(self._texts)])
        self._file_of = np.repeat(np.arange(len(self._starts)), sizes)
        self._weight = np.array(self._weights, np.float32)
        self._names = list(self._files)

    def rarity(self, term: str) -> float:
        return self._places(term)[2]

    def has_left_out(self, file: str) -> bool:
        return file in self._unread

    def has(self, name: str) -> bool:
        return any(name in self._texts[at] for at in self._uses(name))

    def definitions(self, name: str) -> list[Hit]:
        """Likeliest first."""
        defines = re.compile(_DEFINES.format(re.escape(name)))
        found = [at for at in self._uses(name) if name in self._texts[at] and defines.search(self._texts[at])]
        hits = (self._hit(at, 1 / len(found)) for at in found)
        return sorted(hits, key=lambda hit: (-file_weight(hit.file), hit.file.count("/")))

    def best(
        self, query: Mapping[str, float], named: Iterable[str], *, only_there: bool = False
    ) -> Iterator[Hit]:
        """Best first, and not all from one place."""
        scores, by_file = np.zeros(len(self._texts), np.float32), np.zeros(len(self._starts), np.float32)
        total = 0.0
        for term, weight in sorted(query.items()):
            own, near, rarity = self._places(term)
            scores[own] += (1 - _OF_NEARBY) * weight * rarity
            scores[near] += _OF_NEARBY * weight * rarity
            by_file[self._paths.get(term, [])] += _OF_THE_PATH * weight * rarity
            total += weight * rarity
        boost = np.full(len(self._starts), not only_there, np.float32)
        boost[[self._files[name] for name in named if name in self._files]] = _IN_A_NAMED_FILE
        places = np.flatnonzero(scores)
        files = self._file_of[places]
        scores = (scores[places] + by_file[files]) * self._weight[places] * boost[files]
        top = np.flatnonzero((scores > 0) & (scores >= np.sort(scores)[-_CANDIDATES:][:1].sum()))
        taken: dict[str, list[int]] = defaultdict(list)
        seen = set()
        for at in top[np.argsort(-scores[top], kind="stable")][:_CANDIDATES]:
            hit, text = self._hit(int(places[at]), float(scores[at]) / total), self._texts[places[at]].strip()
            others = taken[hit.file]
            is_apart = all(abs(hit.line - line) > _NEAR for line in others)
            if is_apart and len(others) < _MOST_OF_A_FILE and text not in seen:
                others.append(hit.line)
                seen.add(text)
                yield hit

    def _read(self, name: str, in_path: frozenset[str]) -> None:
        text = self._code.tracked.text(name)
        if not text or len(text) > _LARGEST_FILE or "\ufffd" in text[:1000]:
            return
        self._left -= len(text)
        for term in in_path:
            self._paths[term].append(len(self._starts))
        self._files[name] = len(self._starts)
        self._starts.append(len(self._texts))
        weight = file_weight(name)
        for line in text.split("\n"):
            line = line.strip()[:LONGEST_LINE]
            own = terms(line)
            shared = self._wanted.intersection(own)
            for term in shared:
                self._lines[term].append(len(self._texts))
            self._texts.append(line if shared else "")
            factor = _OF_A_COMMENT if line.startswith(("#", "//", "*", "import ", "from ", "use ")) else 1
            self._weights.append(
                bool(shared) * weight * factor / max(1, len(own) / _TYPICAL_TERMS) ** _FOR_LENGTH
            )

    def _uses(self, name: str) -> list[int]:
        return min((self._lines.get(term, []) for term in terms(name)), key=len, default=[])[:_MOST_USES]

    def _places(self, term: str) -> tuple[np.ndarray, np.ndarray, float]:
        """The lines that have it, those near them, and how few files have it."""
        if term not in self._spread:
            own = np.array(self._lines.get(term, []), np.int32)
            near = np.unique((own[:, None] + np.arange(-_NEAR, _NEAR + 1)).clip(0, len(self._texts) - 1))
            files = len(np.unique(self._file_of[own]))
            self._spread[term] = own, near, math.log(1 + len(self._starts) / (1 + files))
        return self._spread[term]

    def _hit(self, at: int, share: float) -> Hit:
        file = int(self._file_of[at])
        return Hit(self._names[file], at - self._starts[file] + 1, share, self._texts[at])
