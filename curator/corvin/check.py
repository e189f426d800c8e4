"""The Corvin check: look a claim up in the record, whether or not anyone doubted it."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import islice

from curator.corvin.changes import find_garbled
from curator.corvin.contradictions import find_contradiction
from curator.corvin.subjects import is_in, share
from curator.corvin.support import Support, dropped_detail, find_support, restates
from curator.corvin.verdict import Contradiction, Verdict
from curator.retrieval.gathering import add_unlike, likely_news, likely_sources
from curator.retrieval.index import Index
from curator.retrieval.passage import Passage
from curator.retrieval.query import match_of, subject_query
from curator.retrieval.speakers import OUTSIDERS
from curator.text.clauses import analyse
from curator.text.terms import terms
from curator.workspace.claims import LASTING_KINDS, Claim

MOST_EVIDENCE = 8
_SOURCES_FIRST, _SOURCES_WEIGHED, _NEWS_WEIGHED = 3, 6, 12
_MENTIONS = 0.5
# What seldom goes stale needs a closer match before a note counts as news of it.
_OF_THE_SUBJECT, _OF_A_LASTING_ONE = 0.4, 0.8
_COPIED_WITHIN = timedelta(days=2)


def corvin_check(claim: Claim, index: Index) -> Verdict:
    wanted = set(terms(claim.entry.body))
    if not index.size or not wanted or claim.entry.form == "heading":
        return Verdict("unchecked")
    sources = list(islice(likely_sources(claim, index), _SOURCES_WEIGHED))
    # A diary is a record, and is not corrected.
    news = [] if claim.role in ("diary", "note") else list(islice(likely_news(claim, index), _NEWS_WEIGHED))
    support = find_support(claim, (each for each in sources if _may_support(each, claim)), index)
    chosen = [support.source] if support.source else []
    add_unlike(chosen, sources, _SOURCES_FIRST)
    add_unlike(chosen, news, MOST_EVIDENCE, apart=True)
    add_unlike(chosen, sources, MOST_EVIDENCE)
    evidence = [passage.cite_terms(wanted) for passage in chosen]
    contradiction = find_contradiction(claim, news, index) or _garbled(claim, support, sources, index)
    if contradiction:
        cited, at = contradiction.citation, _SOURCES_FIRST * (contradiction.confidence == "low")
        evidence = [each for each in evidence if (each.file, each.lines) != (cited.file, cited.lines)]
        evidence.insert(at, cited)
    restating = [*support.restating, *(each for each in news if restates(claim, each, index))]
    closest, match = _closest_news(claim, support.source, [p for p in news if p not in restating], index)
    is_news = match >= (_OF_A_LASTING_ONE if claim.kind in LASTING_KINDS else _OF_THE_SUBJECT)
    verdict = Verdict(
        "unchecked",
        tuple(evidence[:MOST_EVIDENCE]),
        source=support.source.cite_terms(wanted) if support.source else None,
        news=closest.cite_terms(wanted) if closest and is_news else None,
        news_match=match,
        confirmed=max((each.day for each in restating if each.dated), default=None),
        mentioned=_last_mention(claim, sources + news, index),
        contradiction=contradiction,
        detail=dropped_detail(claim, support.source, index) if support.source and support.restating else "",
        first_said=min((p.day for p in support.restating if p.session and p.is_diary), default=None),
        may_predate_record=_may_predate_record(claim, index),
    )
    return replace(verdict, name=verdict.name_when(is_read=False))


def _closest_news(
    claim: Claim, source: Passage | None, news: list[Passage], index: Index
) -> tuple[Passage | None, float]:
    """A later note on the subject may or may not overtake the entry. That takes a judge to tell."""
    since = min(claim.written, source.day) if source else claim.written
    later = [p for p in news if p != source and (p.day > since or (claim.lineage.weak and not source))]
    query = subject_query(claim, index) if later else {}
    matches = {passage: match_of(passage, query) for passage in later}
    best = max(matches, key=matches.__getitem__, default=None)
    return best, matches[best] if best else 0.0


def _last_mention(claim: Claim, found: list[Passage], index: Index) -> date | None:
    """However often a subject comes up, and however little of the entry's wording comes with it."""
    words = analyse(claim.entry.body).words
    days = [
        p.day for p in found if p.dated and sum(is_in(w, p.terms) for w in words) >= _MENTIONS * len(words)
    ]
    names = [word.key for word in words if word.is_name or word.text[0].isupper()]
    held = [name for name in names if index.columns.own(name).size]
    if held and (day := index.last_day_of(max(held, key=index.idf))):
        days.append(day)
    return max(days, default=None)


def _garbled(claim: Claim, support: Support, sources: list[Passage], index: Index) -> Contradiction | None:
    if support.restating or not sources or claim.lineage.weak or len(claim.lineage.revisions) > 1:
        return None
    source = sources[0]
    is_copied = source.dated and claim.written - _COPIED_WITHIN <= source.day <= claim.written
    is_its_source = is_copied and share(analyse(claim.entry.body).words, source.terms, index) >= _MENTIONS
    return find_garbled(claim, source) if is_its_source and claim.role != "diary" else None


def _may_predate_record(claim: Claim, index: Index) -> bool:
    """Hosts delete old conversations, and the entry's source may have been among them."""
    first_turn = index.first_turn_day()
    return first_turn is not None and (claim.written < first_turn or claim.lineage.weak)


def _may_support(passage: Passage, claim: Claim) -> bool:
    """Output can bear a fact out, but never an order or a liking."""
    return passage.speaker not in OUTSIDERS or claim.kind not in ("rule", "preference")
