"""The index as arrays."""

import sqlite3
from collections.abc import Callable, Collection, Iterable

import numpy as np

from curator.evidence.columns import Columns, Integers, Traits
from curator.evidence.passage import VOICES

_SPEAKERS = " ".join(f"WHEN '{voice}' THEN {at}" for at, voice in enumerate(VOICES))
_WRITTEN = (
    f"CASE WHEN p.form = 'code' THEN {VOICES.index('code')}"
    f" WHEN p.day IS NOT NULL AND instr(f.name, '/') THEN {VOICES.index('diary')}"
    f" ELSE {VOICES.index('note')} END"
)
_TRAITS = (
    "SELECT group_concat(p.id), group_concat(coalesce(p.day, f.day)), group_concat(p.size),"
    f" group_concat(CASE p.speaker WHEN '' THEN {_WRITTEN} {_SPEAKERS} END)"
    " FROM passages p CROSS JOIN files f ON f.id = p.file"
)


def load_columns(
    database: sqlite3.Connection,
    matching: Callable[[Iterable[str], str], str | None],
    left_out: Collection[int],
) -> Columns:
    traits = [_integers(joined) for joined in database.execute(_TRAITS).fetchone()]
    order, hidden = np.argsort(traits[0], kind="stable"), np.array(sorted(left_out), np.int64)

    def find(terms: Iterable[str], column: str) -> Integers:
        keys = _integers(matching(terms, column))
        return keys[hidden.take(hidden.searchsorted(keys), mode="clip") != keys] if hidden.size else keys

    return Columns(Traits(*(each[order] for each in traits)), find)


def _integers(joined: str | None) -> Integers:
    """One string crosses from SQLite into Python much faster than a row for each number."""
    return np.fromstring(joined, np.int64, sep=",") if joined else np.zeros(0, np.int64)
