"""Whether a claim only says again what another text says. In doubt it does not, or a memory would be lost."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from curator.corvin.subjects import lacking, share
from curator.retrieval.reader import IndexReader
from curator.text.clauses import Analysis, Clause, Word, analyse, within
from curator.text.plain import plain
from curator.text.terms import WORD, is_unspaced, terms
from curator.workspace.entry import Entry

_SAME, _A_PAIR = 0.75, 2
_POLARITIES = (("negation",), ("removed", "revert"), ("open", "plan"))
_NUMBER, _YEAR = re.compile(r"\d+"), re.compile(r"\d{4}")


class Held:
    """Entries, to be asked what they say already."""

    def __init__(self, entries: Iterable[Entry], weights: IndexReader) -> None:
        self._known = {each: frozenset(terms(" ".join((*each.context[-1:], each.body)))) for each in entries}
        self._weights = weights

    def saying(self, claim: Analysis) -> Iterator[Entry]:
        for entry, known in self._known.items():
            if restates(claim, entry.body, known, self._weights):
                yield entry

    def says_all_of(self, text: str) -> bool:
        claims = claims_in(text)
        return bool(claims) and all(any(self.saying(claim)) for claim in claims)


def claims_in(text: str) -> list[Analysis]:
    whole = analyse(plain(text))
    return [analyse(whole.text[each.start : each.end].strip()) for each in whole.clauses if each.words]


def restates(claim: Analysis, text: str, known: frozenset[str], weights: IndexReader) -> bool:
    """`claim` is one clause. `known` has the terms of the text and of its heading."""
    if not any(word.key in known for word in claim.words):
        return False
    words = _without(claim, "link", "remedy")
    if share(words, known, weights) < _SAME:
        return False
    other = analyse(text)
    if "remedy" not in other.kinds:
        words = _without(claim, "link")
    keys = frozenset(word.key for word in claim.words)
    nearest = max(other.clauses, key=lambda each: _likeness(each, claim, keys))
    new = lacking(words, known)
    return (
        share(words, known, weights) >= _SAME
        and not _has_new_value(claim, other, known)
        and not _trades_places(claim.text, other.text[nearest.start : nearest.end])
        and not (new and _is_news(new, claim, nearest, other))
        and _has_same_outcome(claim, nearest, other, known)
    )


def _without(claim: Analysis, *kinds: str) -> list[Word]:
    """A claim that has only such words keeps them."""
    cues = (cue for cue in claim.cues if not cue.kinds.isdisjoint(kinds))
    light = {word for cue in cues for word in within(claim.words, cue.start, cue.end) if not word.is_name}
    return [word for word in claim.words if word not in light] or claim.words


def _likeness(clause: Clause, claim: Analysis, keys: frozenset[str]) -> tuple[int, int]:
    own = {word.key for word in clause.words}
    return len(keys & own) + len(claim.keys & {value.key for value in clause.values}), -len(own)


def _has_new_value(claim: Analysis, other: Analysis, known: frozenset[str]) -> bool:
    """A text without a date may be dated by its file or its heading."""
    is_dated = any(value.kind == "date" for value in other.values)
    if {value.key for value in claim.values if is_dated or value.kind != "date"} - other.keys:
        return True
    if (years := _years(other)) and _years(claim) - years:
        return True
    numbers = known.union(_NUMBER.findall(other.text))
    return any(
        number[0] not in numbers and not any(v.start <= number.start() < v.end for v in claim.values)
        for number in _NUMBER.finditer(claim.text)
    )


def _years(analysis: Analysis) -> set[str]:
    return {year for value in analysis.values if value.kind == "date" for year in _YEAR.findall(value.text)}


def _trades_places(claim: str, other: str) -> bool:
    """ "From 15 to 14" has all the words of "from 14 to 15"."""
    ours, theirs = WORD.findall(claim.lower()), WORD.findall(other.lower())
    return (
        sorted(ours) == sorted(theirs) and sum(a != b for a, b in zip(ours, theirs, strict=True)) == _A_PAIR
    )


def _is_news(new: list[Word], claim: Analysis, nearest: Clause, other: Analysis) -> bool:
    """Whether these words, which the other text lacks, are more than another way to put it."""
    if any(word.is_name for word in new):
        return True
    gone = lacking(nearest.words, frozenset(word.key for word in claim.words))
    # "Rejected" for "approved", or "staging" for "production".
    if "done" in other.kinds - claim.kinds or len(gone) == 1:
        return True
    if is_unspaced(claim.text):
        return False
    # Whoever rewords a sentence rearranges it. A word put into the old sentence adds to it.
    return not _is_rearranged(claim.words, other.words) or bool(
        _places(new, claim.words) & _places(gone, nearest.words)
    )


def _is_rearranged(words: list[Word], others: list[Word]) -> bool:
    rest, shared = (word.key for word in others), {word.key for word in others}
    return not all(word.key in rest for word in words if word.key in shared)


def _places(some: list[Word], words: list[Word]) -> set[tuple[str, str]]:
    """Each as the word that it stands before or after."""
    pairs = list(pairwise(words))
    before = {("before", right.key) for left, right in pairs if left in some}
    return before | {("after", left.key) for left, right in pairs if right in some}


def _has_same_outcome(claim: Analysis, nearest: Clause, other: Analysis, known: frozenset[str]) -> bool:
    is_reported_done = (
        "done" not in claim.kinds
        or "done" in other.kinds
        or "remedy" in claim.kinds & other.kinds
        or known.issuperset(terms(claim.text))
    )
    denials = sum("negation" in cue.kinds for cue in claim.cues)
    return (
        is_reported_done
        and not nearest.is_question
        and denials <= len(nearest.cues_of("negation"))
        and all(claim.kinds.isdisjoint(kinds) == nearest.kinds.isdisjoint(kinds) for kinds in _POLARITIES)
    )
