"""A claim as a query: its terms, and how much each counts in a search."""

from collections.abc import Callable, Iterable, Mapping

from curator.retrieval.passage import Passage
from curator.retrieval.reader import IndexReader
from curator.text.clauses import analyse, value_terms
from curator.text.terms import terms
from curator.workspace.claims import Claim

Query = dict[str, float]
"""Each term, with its weight."""

NAME = 1.5
_IDF_POWER = 1.5
_PART, _SLIGHT = 0.6, 0.3
_LABEL, _HEADING, _EACH_HEADING_UP = 1.2, 0.45, 0.7
_TELLING_TERMS = 3
_NEGLIGIBLE = 0.08
_FEW_WORDS, _LONGEST_TITLE = 5, 90


def source_query(claim: Claim, index: IndexReader) -> Query:
    """All that the entry says. Its function words, dates and headings count for little."""
    entry, body = claim.entry, analyse(claim.entry.body)
    factors = dict.fromkeys(terms(" ".join((*entry.context[-2:], entry.body))), _SLIGHT)
    factors |= {term: _PART for word in body.words for term in word.terms[1:]}
    factors |= {word.key: 1 for word in body.words}
    factors |= dict.fromkeys(value_terms(body), 1)
    return _by_idf(factors, index.idf)


def subject_query(claim: Claim, index: IndexReader) -> Query:
    """What the entry is about counts for more than what it says of it, which is what may have changed."""
    entry, body, factors = claim.entry, analyse(claim.entry.body), Query()

    def add(found: Iterable[str], factor: float) -> None:
        for term in found:
            factors[term] = max(factors.get(term, 0), factor)

    add(value_terms(body), 1)
    for word in body.words:
        add(word.terms[1:], _PART)
        add(word.terms[:1], NAME if word.is_name else 1)
    for word in analyse(entry.cells[0]).words if entry.cells else body.label or body.words[:2]:
        add(word.terms, _LABEL)
    # The outermost of several headings is the file's title. A short entry leans on the others.
    lean = _HEADING * (1.5 if len(body.words) < _FEW_WORDS else 1)
    for depth, title in enumerate(reversed((entry.context[1:] or entry.context)[-3:])):
        for word in analyse(title[:_LONGEST_TITLE]).words:
            add(word.terms, lean * _EACH_HEADING_UP**depth)
    return _by_idf(factors, index.columns.idf)


def telling_weight(query: Mapping[str, float]) -> float:
    return sum(sorted(query.values())[-_TELLING_TERMS:])


def match_of(passage: Passage, query: Query) -> float:
    """1 where it has as much of the subject as the most telling terms make up."""
    held = sum(weight for term, weight in query.items() if term in passage.terms)
    return held / telling_weight(query) if held else 0.0


def _by_idf(factors: Query, idf: Callable[[str], float]) -> Query:
    """Without the slightest, which are in the most passages and so the slowest to score."""
    query = {term: factor * idf(term) ** _IDF_POWER for term, factor in factors.items()}
    least = _NEGLIGIBLE * max(query.values(), default=0)
    return {term: weight for term, weight in query.items() if weight >= least}
