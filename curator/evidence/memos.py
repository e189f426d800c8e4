"""Results worked out from the index, kept until a passage that bears on them comes or goes."""

import marshal
import math
import pickle
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import TypeVar, cast

from curator.evidence.passage import length_factor
from curator.evidence.reader import IndexReader
from curator.evidence.record import Watch
from curator.evidence.rows import Changes, terms_of

T = TypeVar("T")

# Rarities shift with the size of the record, even where no term of a result was touched.
_MOST_GROWTH = 0.03
_HOLDERS_STEP = 1.05
MOST_CHANGES = 2000
_ROUNDING = 1e-4


def forget_memos(database: sqlite3.Connection, changes: Changes, touched: set[str] | None) -> None:
    """Call it in the transaction that changes the index.

    `touched` are the terms of other changes, whose passages are not known. None forgets all.
    """
    if touched is None or len(changes) > MOST_CHANGES:
        database.execute("DELETE FROM memos")
    else:
        news = _News(IndexReader(database), changes, touched)
        rows = database.execute("SELECT key, grounds FROM memos").fetchall()
        stale = [(key,) for key, grounds in rows if news.bears_on(grounds)]
        database.executemany("DELETE FROM memos WHERE key = ?", stale)
    database.execute(f"PRAGMA user_version = {(_generation(database) + 1) % 2**31}")


class _News:
    """The passages that came or went, as a small index of their own."""

    def __init__(self, index: IndexReader, changes: Changes, touched: set[str]) -> None:
        self._touched = touched
        self._bodies: list[set[str]] = []
        self._holders: dict[str, list[int]] = defaultdict(list)
        growth: Counter[str] = Counter()
        for at, (row, sign) in enumerate(changes):
            own, around = map(set, terms_of(row))
            self._bodies.append(own)
            growth.update(dict.fromkeys(own, sign))
            for term in own | around:
                self._holders[term].append(at)
        self._shifted = {term for term, by in growth.items() if by and _has_shifted(index, term, by)}

    def bears_on(self, grounds: bytes) -> bool:
        with suppress(EOFError, TypeError, ValueError):
            terms, watches = marshal.loads(grounds)
            if self._shifted.isdisjoint(terms) and self._touched.isdisjoint(terms):
                return any(self._is_seen_by(Watch(*watch)) for watch in watches)
        return True

    def _is_seen_by(self, watch: Watch) -> bool:
        if not self._touched.isdisjoint(watch.needs or watch.weights):
            return True
        scores: dict[int, float] = defaultdict(float)
        for term in watch.weights.keys() & self._holders.keys():
            for at in self._holders[term]:
                scores[at] += watch.weights[term] * (1 if term in self._bodies[at] else watch.in_context)
        return any(
            score >= watch.least * length_factor(len(self._bodies[at]), watch.length_penalty) - _ROUNDING
            and not (watch.needs and self._bodies[at].isdisjoint(watch.needs))
            for at, score in scores.items()
        )


def _has_shifted(index: IndexReader, term: str, growth: int) -> bool:
    """Whether the term's rarity has crossed a step. Steps are fixed, so small shifts cannot add up unseen."""
    now = len(index.postings(term))
    steps = {
        (int(math.log(max(0.5, count), _HOLDERS_STEP)), count <= index.distinctive_limit)
        for count in (now, now - growth)
    }
    return len(steps) > 1


class Memos:
    """For one scan. `watches` is where the index notes its look-ups."""

    def __init__(self, database: sqlite3.Connection, size: int, watches: list[Watch]) -> None:
        self._database, self._size, self._watches = database, size, watches
        self._generation = _generation(database)
        sql = "SELECT key, CASE WHEN abs(size - ?1) <= ?1 * ?2 THEN value END FROM memos"
        self._saved: dict[str, bytes | None] = dict(database.execute(sql, (size, _MOST_GROWTH)))
        self._unused = set(self._saved)
        self._new: list[tuple[str, bytes, int, bytes]] = []

    def get(self, key: str, work: Callable[[], T], terms: Callable[[], Collection[str]] = tuple) -> T:
        """`terms` are those on whose rarity the result rests."""
        self._unused.discard(key)
        if saved := self._saved.get(key):
            # A damaged pickle can raise anything.
            with suppress(Exception):
                return cast(T, pickle.loads(saved))
        self._watches.clear()
        value = work()
        watches = [
            (dict(w.weights), w.least, w.in_context, tuple(w.needs), w.length_penalty) for w in self._watches
        ]
        self._saved[key] = saved = pickle.dumps(value)
        self._new.append((key, marshal.dumps((tuple(terms()), watches)), self._size, saved))
        return value

    def keep(self, key: str) -> None:
        self._unused.discard(key)

    def save(self) -> None:
        """Ends the scan's snapshot. Nothing is kept if another process has changed the index, or is at it."""
        database = self._database
        database.commit()
        if not self._new:
            return
        database.execute("PRAGMA busy_timeout = 100")
        with suppress(sqlite3.OperationalError), database:
            database.execute("BEGIN IMMEDIATE")
            if _generation(database) == self._generation:
                database.executemany("DELETE FROM memos WHERE key = ?", [(key,) for key in self._unused])
                database.executemany("REPLACE INTO memos VALUES (?, ?, ?, ?)", self._new)


def _generation(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])
