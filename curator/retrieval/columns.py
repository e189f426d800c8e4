"""A body of passages as arrays, so that all of them are scored in a few steps."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Places = NDArray[np.intp]
"""Positions in the columns, ascending."""
Scores = NDArray[np.float32]

_MOST_DERIVED = 24
# It keeps a word from looking common only because the record is short.
_PADDING = 100


class PassageArrays(NamedTuple):
    """One array each, in the order of the passages' ids."""

    keys: Integers
    days: Integers
    sizes: Integers
    """How many different terms each has."""
    voices: Integers
    """Its place in `VOICES`."""
    templates: Integers
    """The same for passages that differ only in their numbers."""
    order: Integers
    """Settles ties: by day and then by file, whichever of them was indexed first."""


class Columns:
    """`find` gives the ids of the passages with any of some terms in their `body`, or in their `context`."""

    def __init__(self, arrays: PassageArrays, find: Callable[[Iterable[str], str], Integers]) -> None:
        self.keys, self.days, self.sizes, self.voices, self.templates, self.order = arrays
        self._find = find
        self._own: dict[str, Places] = {}
        self._around: dict[str, Places] = {}
        self._idfs: dict[str, float] = {}
        self._derived: dict[Hashable, Scores] = {}

    @classmethod
    def of(cls, passages: Iterable[tuple[int, frozenset[str], frozenset[str]]]) -> "Columns":
        """From each passage's day, terms and context's terms. Their ids count from 0."""
        holders: dict[tuple[str, str], list[int]] = {}
        days = []
        for key, (day, own, around) in enumerate(passages):
            days.append(day)
            for column, held in (("body", own), ("context", around)):
                for term in held:
                    holders.setdefault((term, column), []).append(key)

        def find(terms: Iterable[str], column: str) -> Integers:
            return np.array(sorted({k for term in terms for k in holders.get((term, column), ())}), np.int64)

        dates, unknown = np.array(days, np.int64), np.zeros(len(days), np.int64)
        keys = np.arange(len(days))
        return cls(PassageArrays(keys, dates, unknown, unknown, templates=keys, order=dates), find)

    def own(self, term: str) -> Places:
        """The passages whose own text holds the term."""
        if (found := self._own.get(term)) is None:
            found = self._own[term] = self.keys.searchsorted(self._find([term], "body"))
        return found

    def around(self, term: str) -> Places:
        """Those that have it only in their headings, parents or column names."""
        if (found := self._around.get(term)) is None:
            found, own = self.keys.searchsorted(self._find([term], "context")), self.own(term)
            if found.size and own.size:
                found = found[own.take(own.searchsorted(found), mode="clip") != found]
            self._around[term] = found
        return found

    def idf(self, term: str) -> float:
        """From near 0 to 1. A line that a job repeats counts once, so that its subject stays telling."""
        if term not in self._idfs:
            size = self._template_count + _PADDING
            holders = int(np.count_nonzero(self._is_first_of_template[self.own(term)]))
            self._idfs[term] = math.log(size / max(1, holders)) / math.log(size)
        return self._idfs[term]

    @cached_property
    def _is_first_of_template(self) -> NDArray[np.bool_]:
        marks = np.zeros(len(self.keys), np.bool_)
        in_order = np.argsort(self.order, kind="stable")
        marks[in_order[np.unique(self.templates[in_order], return_index=True)[1]]] = True
        return marks

    @cached_property
    def _template_count(self) -> int:
        return int(self._is_first_of_template.sum())

    def scores(self, weights: Mapping[str, float], in_context: float) -> Scores:
        """The weight that each passage holds. A term of its context has the share `in_context`."""
        # In a fixed order, because sums of floats depend on it.
        terms = sorted(weights)
        groups, shares = list(map(self.own, terms)), list(map(weights.__getitem__, terms))
        if in_context:
            groups += map(self.around, terms)
            shares += [share * in_context for share in shares]
        scores = np.zeros(len(self.keys), np.float32)
        if groups:
            each = np.array(shares, np.float32).repeat(list(map(len, groups)))
            np.add.at(scores, np.concatenate(groups), each)
        return scores

    def derived(self, key: Hashable, work: Callable[[], NDArray[np.floating[Any]]]) -> Scores:
        """An array that many searches share. The last few are kept."""
        found = self._derived.pop(key, None)
        self._derived[key] = found = work().astype(np.float32) if found is None else found
        if len(self._derived) > _MOST_DERIVED:
            del self._derived[next(iter(self._derived))]
        return found
