"""What in a repository bears on each entry, and how much it is worth to one who checks that entry."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, islice
from posixpath import basename, dirname
from typing import NamedTuple

from curator.retrieval.code import Code
from curator.retrieval.code_names import names_in, tasks_in, words_in
from curator.retrieval.code_search import Hit, LineSearch, file_weight, is_searched
from curator.retrieval.passage import Passage
from curator.text.terms import terms
from curator.workspace.entry import Entry

_STATEMENT_END = re.compile(r"(?<=[.;!?]) +(?=[A-Z`*])")
_PREAMBLE = re.compile(
    r"\W*$|(?:import|from|use|package|require|using|#include|#!|\W*frozen_string|\W*copyright|\W*spdx)"
    r"|[\w ]+,$|\"[\w./-]+\"$|\} from ",
    re.IGNORECASE,
)
_OF_A_NAME, _OF_A_HEADING, _OF_PLAIN_PROSE = 1.8, 0.35, 0.5
_HITS, _LEAST_SHARE, _STEEPNESS = 5, 0.2, 1.2
_MOST_NAMESAKES, _MOST_HOLDERS = 2, 3
_HEAD_LINES, _DEFINITION_LINES, _SHORTEST_LIST = 4, 8, 3
_OPENS_A_BLOCK = re.compile(r"[{(\[:]$|^\[|^(?:def|class|module|task) | do$")
_ABSENCE, _DEFINITION, _LISTING, _HEAD, _COMMIT = 3.0, 0.7, 1.5, 0.6, 0.15
_LEAST_SHARE_OF_A_COMMIT = 0.5


class Span(NamedTuple):
    file: str
    first: int
    last: int


Lead = Span | Passage


class _Statement(NamedTuple):
    """A sentence, or a line of a block: each is true or not by itself."""

    text: str
    names: list[str]
    paths: list[str]
    query: dict[str, float]


def gather(code: Code, entries: list[Entry]) -> dict[Entry, dict[Lead, float]]:
    said = {entry: list(_statements(code, entry)) for entry in entries}
    statements = [each for own in said.values() for each in own]
    names = {name for each in statements for name in each.names}
    wanted = frozenset(term for each in statements for term in each.query)
    named = {path for each in statements for path in each.paths}
    search = LineSearch(code, wanted, named)
    unseen = [name for name in names if not search.has(name) and not code.paths(name)]
    # In a large repository they may lie in what was not read.
    holders = (
        sorted(files or (), key=file_weight)[-_MOST_HOLDERS:] for files in code.holders(unseen).values()
    )
    if unread := {f for files in holders for f in files if f in code.files and search.has_left_out(f)}:
        search = LineSearch(code, wanted, named | unread)
    finder = _Finder(code, search, code.absences(name for name in names if name in unseen or "/" in name))
    found: dict[Entry, dict[Lead, float]] = {entry: defaultdict(float) for entry in entries}
    for listed in _lists(said):
        for lead, worth in finder.enumerations(
            [name for entry in listed for name in said[entry][0].names[:1]], listed[0]
        ):
            for entry in listed:
                found[entry][lead] += worth / len(listed)
    for entry, own in said.items():
        for lead, worth in (pair for each in own for pair in finder.leads(each)):
            found[entry][lead] += worth
    return found


def _lists(said: dict[Entry, list[_Statement]]) -> Iterator[list[Entry]]:
    """Neighbours that each name a thing."""
    for _, group in groupby(said, lambda entry: (entry.file, entry.context, entry.form)):
        if (
            len(listed := [entry for entry in group if said[entry] and said[entry][0].names])
            >= _SHORTEST_LIST
        ):
            yield listed


def _statements(code: Code, entry: Entry) -> Iterator[_Statement]:
    if entry.form == "code":
        texts = [line for line in entry.text.split("\n") if not line.lstrip().startswith(("```", "~~~"))]
    else:
        texts = _STATEMENT_END.split(" ".join(entry.text.split()))
    above = " ".join(entry.context[1:][-2:])
    around = frozenset(terms(f"{above} {entry.body} {entry.file}"))

    def closeness(path: str) -> float:
        folders = dirname(path.rstrip("/")).split("/")
        return sum(not around.issuperset(terms(folder)) for folder in folders) - file_weight(path)

    for text in filter(terms, texts):
        names = names_in(text)
        paths = [
            path
            for word in words_in(text)
            if word in names or "/" in word or "." in word or word in code.files
            for path in sorted(code.paths(word), key=closeness)[: 1 if "/" in word else _MOST_NAMESAKES]
        ]
        query = dict.fromkeys(terms(above), _OF_A_HEADING) | dict.fromkeys(terms(text), 1.0)
        query |= {term: _OF_A_NAME for name in names for term in terms(name)[:1]}
        yield _Statement(text, names, paths, query)


class _Finder:
    def __init__(self, code: Code, search: LineSearch, absences: dict[str, Passage]) -> None:
        self._code, self._search, self._absences = code, search, absences
        self._commits = [(commit, frozenset(terms(commit.text))) for commit in code.commits()]

    def leads(self, said: _Statement) -> Iterator[tuple[Lead, float]]:
        for path in said.paths:
            if path.endswith("/"):
                yield self._code.listing(path), _LISTING
                inside = [
                    path + name
                    for name in sorted(self._code.folders[path])
                    if path + name in self._code.files
                ]
                yield from self._within(said, inside)
            elif path in self._code.files and is_searched(path):
                yield self._head(path), _HEAD
                yield from self._within(said, [path])
        for name in said.names:
            if name in self._absences:
                yield self._absences[name], _ABSENCE
                yield from ((self._code.listing(folder), _LISTING) for folder in self._likely_folders(name))
        for name in dict.fromkeys((*said.names, *tasks_in(said.text))):
            hits = sorted(self._search.definitions(name), key=lambda hit: hit.file not in said.paths)
            for rank, hit in enumerate(hits[:_MOST_NAMESAKES], 1):
                worth = _DEFINITION * file_weight(hit.file) * hit.share**0.5 / rank
                yield Span(hit.file, hit.line, hit.line), worth
                if _OPENS_A_BLOCK.search(hit.text):
                    yield Span(hit.file, hit.line - 1, hit.line + _DEFINITION_LINES), worth
        yield from self._matches(said, self._search.best(said.query, said.paths), _HITS)
        yield from self._latest_commit(said)

    def enumerations(self, names: list[str], first: Entry) -> Iterator[tuple[Lead, float]]:
        """A list often copies one in the code. Its title finds that even when its items are wrong."""
        title = dict.fromkeys(terms(" ".join(first.context[1:][-1:])), 1.0)
        items = {term: 1.0 for name in names for term in terms(name)[:1]}
        reach = min(len(names), _DEFINITION_LINES)
        for query in (title, title | items):
            for rank, hit in enumerate(islice(self._search.best(query, ()), _MOST_NAMESAKES), 1):
                if hit.share >= _LEAST_SHARE:
                    yield Span(hit.file, hit.line - reach, hit.line + reach), reach * hit.share / 2 / rank

    def _within(self, said: _Statement, files: list[str]) -> Iterator[tuple[Lead, float]]:
        """What the named files themselves say of it, even if others share more of its words."""
        if files:
            yield from self._matches(said, self._search.best(said.query, files, only_there=True), 2, least=0)

    def _matches(
        self, said: _Statement, hits: Iterator[Hit], most: int, least: float = _LEAST_SHARE
    ) -> Iterator[tuple[Lead, float]]:
        """The line itself is cheap, so that every statement gets some; what surrounds it comes later."""
        weight = 1 if said.names or re.search(r"[\d`]", said.text) else _OF_PLAIN_PROSE
        for rank, (file, line, share, _) in enumerate(islice(hits, most), 1):
            if share >= least:
                worth = weight * min(1, share) ** 0.5 / rank**_STEEPNESS
                yield Span(file, line, line), worth * 0.7
                yield Span(file, line - 1, line + 2), worth * 0.7
                yield Span(file, line - 3, line + _DEFINITION_LINES), worth * 0.4

    def _latest_commit(self, said: _Statement) -> Iterator[tuple[Lead, float]]:
        """One that speaks of a name that is gone, or of most of what the statement says."""
        gone = {term for name in said.names if name in self._absences for term in terms(name)[:1]}
        weights = {term: weight * self._search.rarity(term) for term, weight in said.query.items()}
        least = _LEAST_SHARE_OF_A_COMMIT * sum(weights.values())
        for commit, own in self._commits:
            shared = own.intersection(weights)
            if gone & shared or (len(shared) > 2 and sum(map(weights.__getitem__, shared)) > least):
                yield commit, _DEFINITION if gone & shared else _COMMIT
                return

    def _likely_folders(self, name: str) -> list[str]:
        """Where a missing path was, and where it may have gone."""
        name = name.rstrip("/")
        places = [name, *self._code.paths(basename(name))[:_MOST_NAMESAKES]]
        folders = (f"{dirname(place.rstrip('/'))}/" for place in places)
        return [folder for folder in folders if folder in self._code.folders]

    def _head(self, file: str) -> Span:
        lines = self._code.lines(file)
        first = next((at for at, line in enumerate(lines, 1) if not _PREAMBLE.match(line)), 1)
        return Span(file, first, first + _HEAD_LINES)
