"""An entry's source, and what that knows which the entry dropped."""

from collections.abc import Iterable
from typing import NamedTuple

from curator.corvin.subjects import known_terms, share, share_of
from curator.retrieval.passage import Passage
from curator.retrieval.reader import IndexReader
from curator.text.clauses import analyse, within
from curator.text.terms import terms
from curator.workspace.claims import Claim

_BEARS_OUT, _RESTATES = 0.45, 0.75
_MOST_WORDS_IF_THIN, _LONGEST_DETAIL = 12, 160


class Support(NamedTuple):
    source: Passage | None
    restating: list[Passage]
    """Those that say all that the entry says."""


def find_support(claim: Claim, passages: Iterable[Passage], index: IndexReader) -> Support:
    """`passages` come best first."""
    mine = analyse(claim.entry.body)
    if len(mine.words) + len(mine.values) < 2:
        return Support(None, [])
    held = share_of(mine.words, index)
    shares = {p: (held(p.terms) + held(p.terms | p.context_terms)) / 2 for p in passages}
    agreeing = (p for p in shares if shares[p] >= _BEARS_OUT and _agrees(claim, p))
    restating = [p for p in shares if shares[p] >= _RESTATES and restates(claim, p, index)]
    return Support(restating[0] if restating else next(agreeing, None), restating)


def restates(claim: Claim, passage: Passage, index: IndexReader) -> bool:
    mine = analyse(claim.entry.body)
    if share(mine.words, passage.terms, index) < _RESTATES or not _agrees(claim, passage):
        return False
    theirs = analyse(passage.text)
    has_news = (theirs.kinds - mine.kinds) & {"change", "removed", "revert", "done", "negation"}
    missing = {value.key for value in mine.values if value.kind != "date"} - {v.key for v in theirs.values}
    return not missing and not (has_news and passage.day > claim.written)


def _agrees(claim: Claim, passage: Passage) -> bool:
    """Shared words prove nothing when the values differ, or when the note only asks, plans or denies."""
    mine, theirs = analyse(claim.entry.body), analyse(passage.text)
    own, other = ({(v.kind, v.key) for v in each.values if v.kind != "date"} for each in (mine, theirs))
    if own and not own & other and (len(mine.words) <= 2 or {v[0] for v in own} & {v[0] for v in other}):
        return False
    if claim.kind in ("rule", "plan") or mine.kinds & {"negation", "plan", "open"}:
        return True
    if theirs.kinds.isdisjoint({"negation", "plan"}) and "?" not in theirs.text and "？" not in theirs.text:
        return True
    keys = {word.key for word in mine.words}
    clause = max(theirs.clauses, key=lambda each: sum(word.key in keys for word in each.words))
    shared = [word for word in clause.words if word.key in keys]
    return not shared or clause.asserts(shared[len(shared) // 2].start)


def dropped_detail(claim: Claim, source: Passage, index: IndexReader) -> str:
    """A cause or a remedy that names a setting or an identifier which the entry lacks."""
    mine, theirs = analyse(claim.entry.body), analyse(source.text)
    if "because" in mine.kinds or claim.entry.end > claim.entry.last or len(mine.words) > _MOST_WORDS_IF_THIN:
        return ""
    for clause in theirs.clauses if "because" in theirs.kinds else ():
        for cue in clause.cues_of("because"):
            detail = theirs.text[cue.start : clause.end].rstrip(".。;； ")
            names = {
                w.key for w in within(clause.words, cue.end, clause.end) if w.is_name and not w.text.istitle()
            }
            is_about_it = (
                share(mine.words, frozenset(terms(theirs.text[clause.start : cue.start])), index) >= _RESTATES
            )
            if is_about_it and names - known_terms(claim) and len(detail) <= _LONGEST_DETAIL:
                return detail
    return ""
