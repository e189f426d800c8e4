"""Choose the excerpts of a repository that fit into a packet."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from curator.corvin.judging.orders import addresses_the_judge
from curator.retrieval.code import LINES, LISTING, Code
from curator.retrieval.code_gathering import Lead, Span, gather
from curator.retrieval.passage import Passage
from curator.workspace.entry import Entry

_TAG_CHARS, _LINE_CHARS = 12, 6
_SHORT_EXCERPT, _COST_POWER = 60, 0.7
_TYPICAL_LINE = 45
_FILES_OF_AN_ENTRY = 6
_ROOT_LISTING = 2.0


class CodeChooser:
    def __init__(self, code: Code, entries: list[Entry]) -> None:
        self._code, self._leads = code, gather(code, entries)

    def excerpts(self, entries: list[Entry], needed: list[Passage], room: int) -> list[Passage]:
        """In the order of their files and lines."""
        worth: dict[Lead, float] = defaultdict(float, {self._code.listing(): _ROOT_LISTING})
        for entry in entries:
            for lead, value in self._leads[entry].items():
                worth[lead] += value
        shelf = _Shelf(self._code, room)
        for each in needed:
            shelf.add(Span(each.file, each.first, each.last) if each.form == LINES else each)
        for lead in sorted(worth, key=lambda one: -worth[one] / _likely_size(one) ** _COST_POWER):
            shelf.add(lead)
        return sorted(shelf.excerpts(), key=lambda e: (e.form == LINES, e.form, e.file, e.first, e.text))

    def states(self, entry: Entry) -> dict[str, str]:
        """Of the files and folders that bear most on it. When one changes, the entry is due again."""
        leads = self._leads[entry]
        best = (
            e for e in sorted(leads, key=lambda one: -leads[one]) if isinstance(e, Span) or e.form == LISTING
        )
        paths = list(dict.fromkeys(lead.file for lead in best))[:_FILES_OF_AN_ENTRY]
        return {path: self._code.state(path) for path in paths}


def _likely_size(lead: Lead) -> int:
    """Without reading it: most leads are never taken, and masking their files would be the slowest step."""
    size = (lead.last - lead.first + 1) * _TYPICAL_LINE if isinstance(lead, Span) else len(lead.text)
    return size + _SHORT_EXCERPT


class _Shelf:
    """Spans that overlap are paid for once, and come out as one excerpt."""

    def __init__(self, code: Code, room: int) -> None:
        self._code, self._left = code, room
        self._lines: dict[str, set[int]] = {}
        self._others: set[Passage] = set()

    def add(self, lead: Lead) -> None:
        if self._left < _SHORT_EXCERPT:
            return
        if isinstance(lead, Span):
            self._add_span(lead)
        elif lead not in self._others and self._pays([lead.text], len(lead.file) + _TAG_CHARS):
            self._others.add(lead)

    def excerpts(self) -> Iterator[Passage]:
        yield from self._others
        for file, numbers in self._lines.items():
            lines = self._code.lines(file)
            for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
                if filled := [number for _, number in run if any(map(str.isalnum, lines[number - 1]))]:
                    yield self._code.excerpt(file, filled[0], filled[-1])

    def _add_span(self, span: Span) -> None:
        lines, taken = self._code.lines(span.file), self._lines.get(span.file, set())
        new = [at for at in range(max(1, span.first), min(len(lines), span.last) + 1) if at not in taken]
        is_apart = taken.isdisjoint(range(span.first - 1, span.last + 2))
        frame = _TAG_CHARS * is_apart + (0 if taken else len(span.file) + _LINE_CHARS)
        if new and self._pays([lines[at - 1] for at in new], frame):
            self._lines[span.file] = taken.union(new)

    def _pays(self, lines: list[str], frame: int) -> bool:
        size = frame + sum(len(line) + _LINE_CHARS for line in lines if line)
        if size > self._left or any(addresses_the_judge(line.lstrip("#/*-; ")) for line in lines):
            return False
        self._left -= size
        return True
