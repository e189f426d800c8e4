"""The passages that bear on a claim: those that it may come from, and news of what it is about."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice, takewhile

import numpy as np

from curator.retrieval.columns import Columns, Scores
from curator.retrieval.index import Index
from curator.retrieval.passage import VOICES, Passage
from curator.retrieval.query import source_query, subject_query, telling_weight
from curator.retrieval.search import Hit, for_length, ranked
from curator.retrieval.speakers import STANDING, UNHEARD, is_echo
from curator.text.clauses import analyse
from curator.text.dates import find_dates
from curator.text.terms import terms
from curator.workspace.claims import Claim

_IN_CONTEXT = 0.6
_SOURCE_LENGTH_PENALTY, _NEWS_LENGTH_PENALTY = 0.2, 0.3
_JUST_BEFORE, _OF_ITS_DAY = 1.2, 1.3
_FRESH_DAYS = 2
_EARLIER, _SAME_DAY = 0.3, 0.85
_LATER, _YEAR = 0.1, 365
_ALIKE = 0.65
_NEAR_LINES = 3
_FIRST_SOURCES, _MOST_READ = 6, 48
# One shared word among many is chance, unless a later note has it and it is among the most telling.
_LEAST_OF_SOURCE, _LEAST_OF_NEWS, _OF_THE_HEAVIEST = 0.12, 0.08, 0.5


def likely_sources(claim: Claim, index: Index) -> Iterator[Passage]:
    """Best first. Most entries come from a diary of the days before, or of the day that they name."""
    columns, days = index.columns, named_days(claim)
    written = None if claim.lineage.weak else claim.written

    def factors() -> Scores:
        found = _by_voice(columns, _SOURCE_LENGTH_PENALTY).copy()
        if written:
            age = written.toordinal() - columns.days
            found[(age >= 0) & (age <= _FRESH_DAYS) & (columns.voices == VOICES.index("diary"))] *= (
                _JUST_BEFORE
            )
        for day in days:
            found[columns.days == day.toordinal()] *= _OF_ITS_DAY
        # A diary's line is no evidence for itself, nor for its neighbours.
        found[index.places_of(claim.entry.file)] = 0
        return found

    query = source_query(claim, index)
    shared = columns.derived(("sources", written, days, claim.entry.file), factors)
    hits = ranked(index, columns.scores(query, _IN_CONTEXT) * shared, _FIRST_SOURCES)
    return _down_to(_LEAST_OF_SOURCE * sum(query.values()), hits, claim)


def likely_news(
    claim: Claim, index: Index, among: Scores | None = None, match: float = 0
) -> Iterator[Passage]:
    """Best first. News of a thing names it, comes later, and seldom repeats what was said of it.

    `among` is 1 for the passages to look at, and 0 for the rest. They must then
    have the share `match` of the weight of the entry's most telling terms.
    """
    columns, is_weak = index.columns, claim.lineage.weak
    since = min(claim.written, max(named_days(claim), default=claim.written)).toordinal()

    def factors() -> Scores:
        after = (columns.days - since).clip(0, _YEAR)
        before = _SAME_DAY if is_weak else np.where(columns.days == since, _SAME_DAY, _EARLIER)
        return _heard(columns) * np.where(after > 0, 1 + _LATER * np.log1p(after), before)

    query = subject_query(claim, index)
    heaviest = max((weight for term, weight in query.items() if columns.own(term).size), default=0)
    if among is None:
        shared = columns.derived(("news", since, is_weak), factors)
        least = min(_LEAST_OF_NEWS * sum(query.values()), _OF_THE_HEAVIEST * heaviest)
    else:
        shared = _heard(columns) * among
        least = match * telling_weight(query)
    hits = ranked(index, columns.scores(query, _IN_CONTEXT) * shared, distinct=True)
    return _down_to(least, hits, claim)


def _heard(columns: Columns) -> Scores:
    """Output, web pages and strangers settle nothing, and are where orders to a model come from."""
    unheard = [VOICES.index(voice) for voice in UNHEARD]
    return columns.derived(
        "heard", lambda: _by_voice(columns, _NEWS_LENGTH_PENALTY) * ~np.isin(columns.voices, unheard)
    )


def add_unlike(
    chosen: list[Passage], passages: Iterable[Passage], total: int, *, apart: bool = False
) -> None:
    """Fill up to `total` with those that repeat none before them; if `apart`, that adjoin none either."""
    if len(chosen) < total:
        for passage in passages:
            if not any(repeats(passage, other) or (apart and _adjoins(passage, other)) for other in chosen):
                chosen.append(passage)
                if len(chosen) == total:
                    return


def repeats(passage: Passage, other: Passage) -> bool:
    shared = len(passage.terms & other.terms)
    return shared >= _ALIKE * (len(passage.terms) + len(other.terms) - shared)


def _adjoins(passage: Passage, other: Passage) -> bool:
    return (
        not passage.session and passage.file == other.file and abs(passage.first - other.first) <= _NEAR_LINES
    )


def _down_to(least: float, hits: Iterator[Hit], claim: Claim) -> Iterator[Passage]:
    own = frozenset(terms(claim.entry.body))
    hits = takewhile(lambda hit: hit.score >= least, islice(hits, _MOST_READ))
    return (hit.passage for hit in hits if not is_echo(hit.passage, claim, own))


def _by_voice(columns: Columns, length_penalty: float) -> Scores:
    def work() -> Scores:
        standing = np.array([STANDING[voice] for voice in VOICES], np.float32)
        return for_length(columns, length_penalty) * standing.take(columns.voices)

    return columns.derived(("voices", length_penalty), work)


def named_days(claim: Claim) -> frozenset[date]:
    body = claim.entry.body
    has_date = any(value.kind == "date" for value in analyse(body).values)
    days = {found.day for found in find_dates(body, claim.written)} if has_date else set()
    return frozenset(days | {claim.dated} if claim.dated else days)
