"""The index as arrays."""

import sqlite3
from collections.abc import Callable, Collection, Iterable

import numpy as np

from curator.retrieval.columns import Columns, Integers, PassageArrays
from curator.retrieval.passage import VOICES, id_range

_SPEAKERS = " ".join(f"WHEN '{voice}' THEN {at}" for at, voice in enumerate(VOICES))
_WRITTEN = (
    f"CASE WHEN p.form = 'code' THEN {VOICES.index('code')}"
    f" WHEN p.day IS NOT NULL AND instr(f.name, '/') THEN {VOICES.index('diary')}"
    f" ELSE {VOICES.index('note')} END"
)
_ARRAYS = (
    "SELECT group_concat(p.id), group_concat(coalesce(p.day, f.day)), group_concat(p.size),"
    f" group_concat(CASE p.speaker WHEN '' THEN {_WRITTEN} {_SPEAKERS} END), group_concat(p.template)"
    " FROM passages p CROSS JOIN files f ON f.id = p.file"
)
# Notes by name, and then conversations as they began.
_FILES = (
    "SELECT id FROM files f ORDER BY session != '',"
    " (SELECT moment FROM passages WHERE file = f.id AND session != '' ORDER BY id LIMIT 1), name, session"
)


def load_columns(
    database: sqlite3.Connection,
    matching: Callable[[Iterable[str], str], str | None],
    left_out: Collection[int],
) -> Columns:
    arrays = [_integers(joined) for joined in database.execute(_ARRAYS).fetchone()]
    by_key, hidden = np.argsort(arrays[0], kind="stable"), np.array(sorted(left_out), np.int64)
    keys, days, sizes, voices, templates = (each[by_key] for each in arrays)
    starts = np.array([id_range(file)[0] for (file,) in database.execute(_FILES)], np.int64)
    ranks = np.argsort(starts)
    order = days * len(ranks) + ranks[starts[ranks].searchsorted(keys, "right") - 1]

    def find(terms: Iterable[str], column: str) -> Integers:
        found = _integers(matching(terms, column))
        return found[hidden.take(hidden.searchsorted(found), mode="clip") != found] if hidden.size else found

    return Columns(PassageArrays(keys, days, sizes, voices, templates, order), find)


def _integers(joined: str | None) -> Integers:
    """One string crosses from SQLite into Python much faster than a row for each number."""
    return np.fromstring(joined, np.int64, sep=",") if joined else np.zeros(0, np.int64)
