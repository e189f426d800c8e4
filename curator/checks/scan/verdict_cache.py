"""Corvin checks, kept until anything changes in the record, so that a kept one is what a new one would be."""

import json
from dataclasses import fields, replace
from datetime import date
from pathlib import Path
from typing import Any

import curator
from curator.corvin.check import corvin_check
from curator.corvin.verdict import Contradiction, Verdict
from curator.retrieval.index import Index
from curator.retrieval.passage import Citation
from curator.text.cues import language_files
from curator.workspace.claims import Claim
from curator.workspace.history.store import digest

_RULE_PACKAGES = ("corvin", "retrieval", "text")
_FIELDS = {kind: [field.name for field in fields(kind)] for kind in (Verdict, Contradiction)}
_MAKERS: dict[str, Any] = {
    "Verdict": Verdict,
    "Contradiction": Contradiction,
    "Citation": Citation,
    "date": date.fromordinal,
    "tuple": lambda *items: items,
}


class Verdicts:
    """For one scan, once the index has left out what it should."""

    def __init__(self, index: Index) -> None:
        package = Path(curator.__file__).parent
        code = sorted(path for name in _RULE_PACKAGES for path in (package / name).glob("*.py"))
        rules = curator.__version__, [path.stat().st_mtime_ns for path in (*language_files(), *code)]
        self._index, self._state = index, digest(rules, index.state())
        self._kept = index.kept_results(self._state)
        self._new: dict[str, Verdict] = {}

    def of(self, claim: Claim) -> Verdict:
        # An edit above an entry moves it, and does not change it.
        entry = claim.entry
        unplaced = replace(entry, first=0, last=entry.last - entry.first, end=entry.end - entry.first)
        key = digest(repr(replace(claim, entry=unplaced, cues=frozenset())))
        if key in self._kept:
            verdict: Verdict = json.loads(self._kept[key], object_hook=_decoded)
            return verdict
        if key not in self._new:
            self._new[key] = corvin_check(claim, self._index)
        return self._new[key]

    def save(self) -> None:
        results = {key: json.dumps(_encoded(verdict)) for key, verdict in self._new.items()}
        self._index.keep_results(self._state, results)


def _encoded(value: Any) -> Any:
    if isinstance(value, tuple):
        parts = value
    elif isinstance(value, date):
        parts = (value.toordinal(),)
    elif type(value) in _FIELDS:
        parts = tuple(getattr(value, name) for name in _FIELDS[type(value)])
    else:
        return value
    return {type(value).__name__: list(map(_encoded, parts))}


def _decoded(tagged: dict[str, list[Any]]) -> Any:
    ((kind, parts),) = tagged.items()
    return _MAKERS[kind](*parts)
