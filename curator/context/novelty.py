"""Whether a claim is new, or the memory or the record holds it already."""

from collections.abc import Iterable

from curator.corvin.subjects import lacking, share
from curator.retrieval.passage import Citation, Passage, quote_of
from curator.retrieval.reader import IndexReader
from curator.retrieval.search import search_terms
from curator.retrieval.speakers import UNHEARD
from curator.text.clauses import Analysis, analyse
from curator.text.plain import plain
from curator.text.terms import terms
from curator.workspace.entry import Entry

_SAME = 0.75
_MOST_EVIDENCE, _SEARCH_DEPTH = 3, 60
_POLARITIES = (("negation",), ("removed", "revert"), ("open", "plan"))


def earlier_records(
    text: str, entries: Iterable[Entry], record: IndexReader | None, weights: IndexReader
) -> list[Citation]:
    """Where the claim was made before, memory first. Empty when any clause of it is new.

    `record` is None to ask only whether the memory holds it.
    """
    analysis = analyse(plain(text))
    held = [(e, frozenset(terms(" ".join((*e.context[-1:], e.body))))) for e in entries]
    found: dict[Citation, None] = {}
    for clause in (clause for clause in analysis.clauses if clause.words):
        claim = analyse(analysis.text[clause.start : clause.end].strip())
        in_memory = (
            Citation(entry.file, (entry.first, entry.last), quote_of(entry.body), None)
            for entry, known in held
            if share(clause.words, known, weights) >= _SAME
            and _says_the_same(claim, analyse(entry.body), known)
        )
        in_record = _in_record(claim, record) if record else ()
        if not (places := [*in_memory, *(passage.cite() for passage in in_record)]):
            return []
        found |= dict.fromkeys(places)
    return list(found)[:_MOST_EVIDENCE]


def _in_record(claim: Analysis, record: IndexReader) -> list[Passage]:
    """Earliest first."""
    found = []
    for passage, _, _ in search_terms(record, terms(claim.text), _SEARCH_DEPTH):
        known = passage.terms | passage.context_terms
        is_named = passage.speaker not in UNHEARD and share(claim.words, known, record) >= _SAME
        if is_named and _says_the_same(claim, analyse(passage.text), known):
            found.append(passage)
    return sorted(found, key=lambda passage: passage.order)


def _says_the_same(claim: Analysis, other: Analysis, known: frozenset[str]) -> bool:
    """Another value, another name or the opposite outcome is news."""
    if {value.key for value in claim.values if value.kind != "date"} - {value.key for value in other.values}:
        return False
    if any(word.is_name and word.key not in known for word in claim.words):
        return False
    keys = frozenset(word.key for word in claim.words)
    nearest = max(other.clauses, key=lambda clause: len(keys & {word.key for word in clause.words}))
    has_own_outcome = "done" in other.kinds - claim.kinds or len(lacking(nearest.words, keys)) == 1
    if has_own_outcome and not keys <= known:
        # "Rejected" for "approved": the one word that differs is the outcome.
        return False
    is_reported_done = (
        "done" not in claim.kinds or "done" in other.kinds or known.issuperset(terms(claim.text))
    )
    return (
        is_reported_done
        and not nearest.is_question
        and all(claim.kinds.isdisjoint(kinds) == nearest.kinds.isdisjoint(kinds) for kinds in _POLARITIES)
    )
