"""Pair each entry that adds nothing with the entry that stays."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from curator.text.clauses import Analysis, analyse, within
from curator.text.terms import WORD, is_unspaced, terms
from curator.workspace.claims import Claim

_COVERED, _COVERED_IF_LONG, _LONG = 0.8, 0.6, 12
_IN_ORDER, _PARAGRAPH = 0.7, 24
_FEWEST_WORDS, _MOST_CANDIDATES = 3, 24
_LINK_TARGET = re.compile(r"\]\(([^()\s]{1,300}\.md)\)")
_POLARITIES = frozenset(["negation", "removed", "revert"])


class Copy(NamedTuple):
    claim: Claim
    kept: Claim
    coverage: float
    is_repeat: bool
    """The same line twice in the same place."""


def find_copies(claims: Sequence[Claim]) -> Iterator[Copy]:
    """Within one file. An entry that is kept for another is never reported, so one copy always stays."""
    file = _File(claims)
    copies = [
        copy for claim in file.terms for other in file.like(claim) if (copy := file.compare(claim, other))
    ]
    reported, kept = set[Claim](), set[Claim]()
    for copy in sorted(
        copies, key=lambda c: (-round(c.coverage, 2), -c.claim.entry.first, c.kept.entry.first)
    ):
        if not (copy.claim in reported or copy.claim in kept or copy.kept in reported):
            reported.add(copy.claim)
            kept.add(copy.kept)
            yield copy


class _File:
    def __init__(self, claims: Sequence[Claim]) -> None:
        self.terms: dict[Claim, frozenset[str]] = {}
        self._places: dict[Claim, tuple[str, ...]] = {}
        self._holders: dict[str, list[Claim]] = defaultdict(list)
        lead: tuple[str, ...] = ()
        for before, claim in zip([None, *claims], claims, strict=False):
            entry = claim.entry
            lead = lead if before and before.entry.headings == entry.headings else ()
            if entry.form not in ("item", "row") and before and before.entry.form in ("item", "row"):
                lead = ()
            # A plain line above a list, such as "Attic server:", says what the list is about.
            self._places[claim] = (*entry.headings, *lead * (entry.form in ("item", "row")), *entry.parents)
            lead = lead if entry.form in ("item", "row") else (entry.body,)
            if entry.form != "code" and not entry.body.endswith((":", "：")) and analyse(entry.body).words:
                self.terms[claim] = frozenset(terms(entry.body))
                for term in self.terms[claim]:
                    self._holders[term].append(claim)

    def like(self, claim: Claim) -> list[Claim]:
        """The entries that could hold all of it: those with its rarest name or value, or else word."""
        needed = _needed(claim)
        rarest = sorted(needed or self.terms[claim], key=lambda term: (len(self._holders[term]), term))
        shared = rarest[:1] if needed else [term for term in rarest if len(self._holders[term]) > 1][:3]
        found = Counter(other for term in shared for other in self._holders[term][:_MOST_CANDIDATES])
        return [other for other in found if other is not claim and needed <= self.terms[other]]

    def compare(self, claim: Claim, other: Claim) -> Copy | None:
        entry, mine, theirs = claim.entry, analyse(claim.entry.body), analyse(other.entry.body)
        is_same_place = self._places[claim] == self._places[other]
        are_steps = is_same_place and entry.text.lstrip()[0].isdigit() and entry.form == "item"
        if entry.end > entry.last or other.entry.first < entry.first <= other.entry.end or are_steps:
            return None
        if is_same_place and entry.body == other.entry.body and entry.columns == other.entry.columns:
            return Copy(claim, other, 1.0, is_repeat=True)
        # An index's pointer is the only way to its topic, whichever line says more.
        if any(target not in other.entry.text for target in _LINK_TARGET.findall(entry.text)):
            return None
        # Instructions repeat a line in each procedure on purpose.
        if claim.role not in ("memory", "user", "topic") or (mine.kinds ^ theirs.kinds) & _POLARITIES:
            return None
        # A table is where a reader looks a value up, even if a story elsewhere mentions it.
        is_read_whole = mine.text == entry.body
        if not is_read_whole or (entry.form == "row" and other.entry.form != "row"):
            return None
        keys = [word.key for word in mine.words]
        weights = {key: math.log(1 + len(self.terms) / max(1, len(self._holders[key]))) for key in keys}
        held = sum(weight for key, weight in weights.items() if key in self.terms[other])
        coverage = held / sum(weights.values())
        is_covered = coverage >= (_COVERED_IF_LONG if len(keys) >= _LONG else _COVERED)
        if len(keys) + len(mine.values) < _FEWEST_WORDS or not is_covered or _is_lookalike(claim, other):
            return None
        is_copy = is_same_place or self._is_about_the_same(claim, other)
        return Copy(claim, other, coverage, is_repeat=False) if is_copy else None

    def _is_about_the_same(self, claim: Claim, other: Claim) -> bool:
        """A line with no subject, such as "Runs Debian" or "Status: live", is about its heading."""
        mine, place = analyse(claim.entry.body), self._places[claim]
        is_field = len(mine.label) == 1 and not mine.label[0].is_name and len(mine.words) < _LONG
        leans = is_field or any(
            cue.start == 0 and cue.kinds & {"stopwords", "done"} and cue.end > 3 for cue in mine.cues
        )
        if not place or (claim.dated and other.dated) or not (leans or len(mine.words) <= _FEWEST_WORDS):
            return True
        theirs = self.terms[other].union(terms(" ".join(self._places[other])))
        return theirs.issuperset(word.key for word in analyse(place[-1]).words)


def _needed(claim: Claim) -> frozenset[str]:
    """The names and values, none of which a merge may lose."""
    mine = analyse(claim.entry.body)
    names = (word.key for word in mine.words if word.is_name)
    return frozenset((*names, *terms(" ".join(value.text for value in mine.values))))


def _is_lookalike(claim: Claim, other: Claim) -> bool:
    """It has the other's words, and says something else."""
    mine, theirs = analyse(claim.entry.body), analyse(other.entry.body)
    keys, their_keys = ([word.key for word in each.words] for each in (mine, theirs))
    shared = [key for key in dict.fromkeys(keys) if key in their_keys]
    in_order = 1 if set(keys) == set(their_keys) else _IN_ORDER
    is_reordered = LCSseq.similarity(shared, their_keys) < in_order * len(shared)
    # "Staging database" is not "database".
    is_narrower = their_keys[1:2] == keys[:1] and theirs.words[1].start - theirs.words[0].end == 1
    is_narrower = is_narrower and not within(theirs.cues, 0, theirs.words[0].end)
    is_done_again = claim.dated != other.dated and any("done" in cue.kinds for cue in within(mine.cues, 0, 1))
    is_ticked = mine.text.startswith("[ ]") != theirs.text.startswith("[ ]")
    # A day-by-day log repeats whole paragraphs, with another word here and there.
    is_retold = claim.dated != other.dated and len(keys) >= _PARAGRAPH
    is_swapped = not is_retold and _swaps_a_word(mine, theirs)
    return is_reordered or is_narrower or is_done_again or is_ticked or is_swapped


def _swaps_a_word(mine: Analysis, theirs: Analysis) -> bool:
    """The same sentence with one word for another. Where no spaces part words, characters stand in."""
    before, after = _tokens(mine.text), _tokens(theirs.text)
    changes = {tag for tag, *_ in SequenceMatcher(None, before, after).get_opcodes()} - {"equal"}
    # Two such words that differ only in their last character mostly mean the same.
    if is_unspaced(before[-1]) and before[:-1] == after[:-1]:
        return False
    return len(before) > 2 and changes == {"replace"}


def _tokens(text: str) -> list[str]:
    return [each for word in WORD.findall(text) for each in (word if is_unspaced(word) else terms(word)[:1])]
