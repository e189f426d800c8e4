"""Readings and Corvin checks, repeated only where the entry or the record about it has changed."""

from collections.abc import Iterable
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import Any

import curator
from curator.claims.claim import Claim, Verdict
from curator.claims.corvin import corvin_check
from curator.claims.reading import read_claim
from curator.claims.subjects import known_terms
from curator.evidence.index import Index
from curator.history.lineage import Lineage
from curator.history.store import digest
from curator.text.cues import language_files
from curator.workspace.entry import Entry

_RULE_PACKAGES = ("claims", "checks", "evidence", "text")
_READ_FIELDS = [field.name for field in fields(Claim) if field.name not in ("entry", "lineage")]


class Verdicts:
    def __init__(self, index: Index, left_out: Iterable[str]) -> None:
        self._index, self._memos = index, index.memos
        package = Path(curator.__file__).parent
        code = sorted(path for name in _RULE_PACKAGES for path in (package / name).glob("*.py"))
        self._rules = digest(
            curator.__version__,
            [path.stat().st_mtime_ns for path in (*language_files(), *code)],
            sorted(left_out),
            str(index.first_turn_day()),
        )
        self._marks: dict[Claim, str] = {}

    def read(self, entry: Entry, role: str, lineage: Lineage, diary_day: date | None) -> Claim:
        def work() -> dict[str, Any]:
            claim = read_claim(entry, role, lineage, diary_day)
            return {name: getattr(claim, name) for name in _READ_FIELDS}

        place = entry.file, entry.headings, entry.parents, entry.columns, entry.form, entry.end > entry.last
        past = [(each.day.toordinal(), each.text, each.change) for each in lineage.revisions]
        days = str(lineage.written), lineage.weak, str(diary_day)
        mark = digest(self._rules, entry.text, entry.body, place, role, past, days)
        claim = Claim(entry=entry, lineage=lineage, **self._memos.get(mark, work))
        self._marks[claim] = mark
        return claim

    def of(self, claim: Claim) -> Verdict:
        """For a claim from `read`."""
        key = self._key(claim)
        return self._memos.get(key, lambda: corvin_check(claim, self._index), lambda: known_terms(claim))

    def spare(self, claim: Claim) -> Verdict:
        """Leave it unchecked, and keep any earlier result for a scan that needs it."""
        self._memos.keep(self._key(claim))
        return Verdict("unchecked")

    def _key(self, claim: Claim) -> str:
        return f"{self._marks[claim]} {claim.written}"

    def mark_of(self, claims: Iterable[Claim]) -> str:
        """Changes with any of these claims, or with the lines that they stand on."""
        return digest([(self._marks[c], c.entry.first, c.entry.end, c.written.toordinal()) for c in claims])
