"""Whether a claim is new, or the memory or the record holds it already."""

from collections.abc import Iterable

from curator.corvin.restating import Held, claims_in, restates
from curator.retrieval.passage import Citation, Passage, quote_of
from curator.retrieval.reader import IndexReader
from curator.retrieval.search import search_terms
from curator.retrieval.speakers import UNHEARD
from curator.text.clauses import Analysis
from curator.text.terms import terms
from curator.workspace.entry import Entry

_MOST_EVIDENCE, _SEARCH_DEPTH = 3, 60


def earlier_records(
    text: str, entries: Iterable[Entry], record: IndexReader | None, weights: IndexReader
) -> list[Citation]:
    """Where the claim was made before, memory first. Empty when any clause of it is new.

    `record` is None to ask only whether the memory holds it.
    """
    held = Held(entries, weights)
    found: dict[Citation, None] = {}
    for claim in claims_in(text):
        in_memory = (Citation(e.file, (e.first, e.last), quote_of(e.body), None) for e in held.saying(claim))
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
        if passage.speaker not in UNHEARD and restates(claim, passage.text, known, record):
            found.append(passage)
    return sorted(found, key=lambda passage: passage.order)
