"""The stretches of the record that bear on a question, and how strongly."""

from collections import defaultdict
from functools import reduce
from itertools import chain
from typing import NamedTuple

from curator.context.recall.query import Asked, Question
from curator.retrieval.passage import Passage
from curator.retrieval.reader import IndexReader
from curator.text.cues import cue_kinds

_REACH = 3
_IN_HEADING, _NEARBY = 0.9, 0.75
_SHORTLIST = 40
_MOST_SEEDS = 1500
_LONGEST_STRETCH = 14
_WRITE_UP, _OUTCOME = 0.85, 1.1
# What a stranger or a web page said must never be handed to the agent as its own history.
_OWN_VOICES = ("", "owner", "agent")
_OUTCOMES = frozenset(["done", "because"])
_SAME_REQUEST, _FEWEST_NEW_TERMS = 0.7, 4
_LONGEST_READ = 300
_TYPICAL_TERMS = 60
_BEYOND_NAME, _NEARLY_ALL = 0.4, 0.8
_DOUBT, _LOOKING_BACK = 0.6, 1.5


class Match(NamedTuple):
    passages: list[Passage]
    """Neighbours in one file, in order."""
    centre: Passage
    matched: list[Asked]
    rank: float
    strength: float
    """Comparable between questions; `calibrate` finds what chance alone reaches."""


def find_matches(question: Question, index: IndexReader) -> list[Match]:
    """Best first, and none overlapping."""
    shortlist = _shortlist(question, index)
    index.passages(key for centre in shortlist for key in _around(centre))
    centres = [key for key in shortlist if _may_be_centre(index.passages([key])[0])]
    ranked = sorted((_match(question, key, index) for key in centres), key=lambda match: -match.rank)
    matches: list[Match] = []
    for match in (match for match in ranked if not _only_repeats(question, match)):
        if not any(passage in other.passages for other in matches for passage in match.passages):
            matches.append(match)
    return matches


def _only_repeats(question: Question, match: Match) -> bool:
    """That the owner asked the same before is no news, unless the answer is about a named thing or a fix."""
    asked_before = [
        passage
        for passage in match.passages
        if passage.speaker == "owner"
        and len(passage.terms & question.terms) >= _SAME_REQUEST * len(passage.terms)
    ]
    if not asked_before:
        return False
    answer = [passage for passage in match.passages if passage.order > asked_before[0].order]
    if len(frozenset().union(*(passage.terms for passage in answer)) - question.terms) < _FEWEST_NEW_TERMS:
        return True
    is_specific = question.looks_back or any(each.is_name for each in match.matched)
    return not (is_specific or any(cue_kinds(each.text[:_LONGEST_READ]) & _OUTCOMES for each in answer))


def _may_be_centre(passage: Passage) -> bool:
    """A heading says nothing itself, and counts for every line under it."""
    return passage.form != "heading" and passage.speaker in _OWN_VOICES


def _holders(asked: Asked, index: IndexReader, column: str) -> frozenset[int]:
    return reduce(frozenset.intersection, (index.postings(term, column) for term in asked.terms))


def _shortlist(question: Question, index: IndexReader) -> list[int]:
    """Neighbouring passages have neighbouring ids, so this needs no passage's text."""
    known = [each for each in question.asked if each.is_known]
    seeds: set[int] = set()
    for each in known:
        if all(map(index.is_distinctive, each.terms)) and len(seeds) < _MOST_SEEDS:
            seeds |= _holders(each, index, "body") | _holders(each, index, "context")
    scores: dict[int, float] = defaultdict(float)
    contexts = index.by_context(seeds)
    for each in known:
        own = _holders(each, index, "body")
        above = {key for around, keys in contexts if around.issuperset(each.terms) for key in keys}
        if len(own) < len(seeds):
            near = seeds.intersection(chain.from_iterable(map(_around, own)))
        else:
            near = {key for key in seeds if not own.isdisjoint(_around(key))}
        for key in near | above:
            scores[key] += each.weight * (1 if key in own else _IN_HEADING if key in above else _NEARBY)
    return sorted(scores, key=lambda key: (-scores[key], -key))[:_SHORTLIST]


def _around(centre: int) -> range:
    return range(max(1, centre - _REACH), centre + _REACH + 1)


def _match(question: Question, key: int, index: IndexReader) -> Match:
    (centre,) = index.passages([key])
    near = [
        passage
        for passage in index.passages(_around(key))
        if passage.file == centre.file
        and (_may_be_centre(passage) or passage.form == "error")
        and passage.session == centre.session
        and (centre.session or passage.context[:2] == centre.context[:2])
        and max(passage.last - centre.first, centre.last - passage.first) * 2 <= _LONGEST_STRETCH
    ] or [centre]
    nearby = frozenset().union(*(passage.terms for passage in near))
    credits = {}
    for each in question.asked:
        for known, credit in ((centre.terms, 1), (centre.context_terms, _IN_HEADING), (nearby, _NEARBY)):
            if known.issuperset(each.terms):
                credits[each] = each.weight * credit
                break
    # A long stretch holds more of any question's words by chance.
    found = sum(credits.values()) / max(1, len(nearby) / _TYPICAL_TERMS) ** 0.25
    rank = found * (1 if centre.is_diary else _WRITE_UP)
    # Whoever asks how it went wants the outcome more than the first report.
    if question.looks_back and "done" in cue_kinds(centre.text[:_LONGEST_READ]):
        rank *= _OUTCOME
    stretch = sorted(near, key=lambda passage: passage.order)
    return Match(stretch, centre, list(credits), rank, found * _bearing(question, credits))


def _bearing(question: Question, credits: dict[Asked, float]) -> float:
    """How far the stretch is about what is asked, and not only about something that the question names."""
    by_group: dict[int, float] = defaultdict(float)
    for each, credit in credits.items():
        by_group[each.group] += credit
    share = sum(credits.values()) / sum(each.weight for each in question.asked)
    asks_for_history = question.looks_back and share >= _NEARLY_ALL
    is_name_alone = sum(credits.values()) - max(by_group.values(), default=0) < _BEYOND_NAME
    if is_name_alone and not asks_for_history:
        return share * _DOUBT * _DOUBT
    # A name that the record has never seen marks a new subject.
    if any(each.is_name and not each.is_known for each in question.asked):
        return share * _DOUBT
    return share * (_LOOKING_BACK if question.looks_back else 1)
