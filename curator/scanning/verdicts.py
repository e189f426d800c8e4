"""Corvin checks, repeated only where the entry or the record about it has changed."""

from collections.abc import Iterable
from pathlib import Path

from curator import __version__, claims
from curator.claims.claim import Claim, Verdict
from curator.claims.clauses import read
from curator.claims.corvin import corvin_check
from curator.claims.subjects import is_vague
from curator.evidence.index import Index
from curator.history.store import digest
from curator.text.cues import language_files
from curator.text.terms import terms


class Verdicts:
    def __init__(self, index: Index, left_out: Iterable[str]) -> None:
        self._index, self._memos = index, index.memos()
        rules = (*language_files(), *sorted(Path(claims.__file__).parent.glob("*.py")))
        self._rules = digest(
            __version__,
            [path.stat().st_mtime_ns for path in rules],
            sorted(left_out),
            str(index.first_turn_day()),
        )

    def of(self, claim: Claim) -> Verdict:
        entry = claim.entry
        place = entry.file, entry.body, entry.context, entry.columns, entry.form, entry.end > entry.last
        past = repr((claim.written, claim.lineage.written, claim.lineage.weak, claim.lineage.revisions))
        key = digest(self._rules, place, claim.role, claim.kind, past)
        return self._memos.get(key, lambda: corvin_check(claim, self._index), lambda: _telling_terms(claim))

    def save(self) -> None:
        self._memos.save()


def _telling_terms(claim: Claim) -> set[str]:
    """A passage with none of these cannot be about the claim."""
    body = read(claim.entry.body)
    above = [word for title in claim.entry.context for word in read(title).words if not is_vague(word)]
    values = " ".join(value.text for value in body.values if value.kind != "date")
    words = body.words + body.bridges + above
    return {term for word in words for term in word.terms}.union(terms(values)) or set(terms(body.text))
