"""What a packet showed, found again by its tags in the workspace as it is now."""

import re
from collections.abc import Iterable
from datetime import date
from functools import cached_property

from curator.corvin.judging.due import place_mark
from curator.corvin.judging.opinions import Sources
from curator.corvin.judging.packets import Key
from curator.corvin.judging.selection import Source
from curator.corvin.report import Report
from curator.retrieval.code import is_code
from curator.retrieval.index import Index
from curator.retrieval.passage import Passage
from curator.text.terms import terms
from curator.workspace.claims import Claim


class Shown:
    def __init__(self, report: Report, index: Index, key: Key) -> None:
        self.report, self.key = report, key
        self._sources = Sources(report, index)
        claims = {each.claim.entry.id: each.claim for each in report.entries}
        self.asked = {
            tag: claims[entry]
            for tag, (entry, place, _) in key.entries.items()
            if entry in claims and place_mark(claims[entry]) == place
        }

    def source(self, tag: str, other_than: Claim | None = None) -> Source | None:
        if tag in self.key.sources:
            file, mark = self.key.sources[tag]
            return self._sources.find(file, mark, other_than)
        return self.asked.get(tag)

    def cited(self, tags: str, other_than: Claim | None = None) -> list[Source]:
        named = (self.source(each, other_than) for each in re.findall(r"\w+", tags))
        return [source for source in named if source and source is not other_than]

    def grounds(self, claims: Iterable[Claim], cited: Iterable[Source]) -> tuple[str, list[date]]:
        """The words and days that a new text for these entries may draw on."""
        days = [self.report.as_of, *(day for c in claims for day in (c.written, c.dated) if day)]
        texts = []
        for source in cited:
            if isinstance(source, Claim):
                texts += [*source.entry.context, source.entry.text]
                days.append(source.written)
            else:
                texts += [*source.context, *source.columns, source.text]
                texts += _paths_in(source) if is_code(source) else []
                days.append(source.day)
        return " ".join(texts), days

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        everything = filter(None, map(self.source, [*self.asked, *self.key.sources]))
        return frozenset(terms(self.grounds([], everything)[0]))


def _paths_in(excerpt: Passage) -> list[str]:
    """A fix may name the file that it cites, or one in a listing."""
    return [excerpt.file, *(excerpt.file + name for name in excerpt.text.split() if excerpt.file[-1] == "/")]
