"""Pair each entry that adds nothing with the entry that stays."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from curator.checks._likeness import Library, Wording, word_claim
from curator.checks._logs import find_noise
from curator.checks._lookalikes import differs, missing
from curator.claims.claim import Claim, Confidence
from curator.claims.clauses import read

_IDENTICAL = 0.95
_CLOSE = 0.85
_RESTATED = 0.7
_RESTATED_AT_LENGTH = 0.62
_DOUBTFUL = 0.6
_SHARE_IN_BODY = 0.5
_LONG = 11
_SHORTEST_PART = 4
_SHORTEST_STATEMENT = 3
_SHORTEST_COPY = 2
_MOST_NEW_WORDS = 5


class Copy(NamedTuple):
    claim: Claim
    kept: Claim
    confidence: Confidence
    is_identical: bool
    is_lossless: bool
    """The kept entry has every name and number, and nothing is nested under the copy."""


class _Match(NamedTuple):
    copy: Wording
    other: Wording
    coverage: float
    is_identical: bool
    confidence: Confidence


def find_copies(claims: Sequence[Claim], loaded: Collection[str]) -> Iterator[Copy]:
    """An entry that is kept for another is never reported itself, so one copy always stays."""
    wordings = [word_claim(claim) for claim in claims if claim.entry.form != "code"]
    wordings = [each for each in wordings if each.size >= _SHORTEST_COPY and not _introduces(each.claim)]
    library, noise = Library(wordings), find_noise(claims)
    position = {wording: at for at, wording in enumerate(wordings)}
    matches = [
        match
        for wording in wordings
        for other in library.candidates(wording)
        if other.claim not in noise and _may_replace(other.claim, wording.claim, loaded)
        if (match := _compare(wording, other, library))
    ]

    def rank(match: _Match) -> tuple[bool, bool, float, int, int, int]:
        newest = -match.copy.claim.lineage.first_seen.toordinal()
        order = (-position[match.copy], position[match.other])
        return (
            match.confidence == "low",
            match.copy.claim not in noise,
            -round(match.coverage, 2),
            newest,
            *order,
        )

    reported: set[Wording] = set()
    kept: set[Wording] = set()
    for match in sorted(matches, key=rank):
        copy, other = match.copy, match.other
        if copy in reported or copy in kept or other in reported:
            continue
        reported.add(copy)
        kept.add(other)
        yield Copy(copy.claim, other.claim, match.confidence, match.is_identical, _is_lossless(match))


def _introduces(claim: Claim) -> bool:
    return claim.entry.body.endswith((":", "："))


def _may_replace(kept: Claim, copy: Claim, loaded: Collection[str]) -> bool:
    if kept.entry.file != copy.entry.file:
        return (
            copy.role == "memory"
            and kept.role != "memory"
            and {kept.entry.file, copy.entry.file} <= set(loaded)
        )
    return not (
        copy.entry.first < kept.entry.first <= copy.entry.end
        or kept.entry.first < copy.entry.first <= kept.entry.end
    )


def _compare(copy: Wording, other: Wording, library: Library) -> _Match | None:
    coverage = library.coverage(copy, other.terms | other.context)
    if _is_shortened(copy, other):
        coverage = max(coverage, _CLOSE)
    if coverage < _DOUBTFUL or library.coverage(copy, other.terms) < _SHARE_IN_BODY or differs(copy, other):
        return None
    is_identical = min(coverage, library.coverage(other, copy.terms)) >= _IDENTICAL
    same_place = copy.claim.entry.context == other.claim.entry.context
    if (copy.size < _SHORTEST_PART and not is_identical) or (
        copy.size < _SHORTEST_STATEMENT and not same_place
    ):
        return None
    if copy.claim.role != "memory" and not (is_identical and copy.size >= _SHORTEST_PART):
        return None
    return _Match(copy, other, coverage, is_identical, _confidence(copy, other, coverage, is_identical))


def _is_shortened(copy: Wording, other: Wording) -> bool:
    """The same with a character or two left out, which breaks more pairs than it changes words."""
    mine, theirs = copy.claim.entry.body, other.claim.entry.body
    return 0 < len(theirs) - len(mine) <= 2 and LCSseq.similarity(mine, theirs) == len(mine)


def _confidence(copy: Wording, other: Wording, coverage: float, is_identical: bool) -> Confidence:
    mine, theirs = copy.claim.entry, other.claim.entry
    if mine.end > mine.last:
        return "low"
    if mine.file != theirs.file:
        # Each file has its own purpose, and a persona's words are often echoed on purpose.
        is_echo = copy.terms == other.terms and copy.size >= _SHORTEST_PART and other.claim.role != "identity"
        return "medium" if is_echo else "low"
    if copy.claim.role not in ("memory", "user"):
        # Instructions repeat a step in each procedure, and a line in each example, on purpose.
        return "medium" if mine.context == theirs.context and not mine.text.lstrip()[0].isdigit() else "low"
    if is_identical:
        return "high"
    return (
        "medium" if coverage >= _coverage_needed(copy, other) and not _adds(copy, other, coverage) else "low"
    )


def _coverage_needed(copy: Wording, other: Wording) -> float:
    if copy.size >= _LONG:
        return _RESTATED_AT_LENGTH
    mine, theirs = copy.claim.entry.context, other.claim.entry.context
    # Neighbours share a topic, and so share words; a lesson shares words with the story behind it.
    are_neighbours = mine[: len(theirs)] == theirs[: len(mine)]
    is_moral = copy.claim.kind == "rule" and other.claim.kind not in ("rule", "preference")
    return _CLOSE if are_neighbours or is_moral else _RESTATED


def _adds(copy: Wording, other: Wording, coverage: float) -> bool:
    new = missing(copy, other)
    names = sum(piece.is_name and not piece.key[0].isdigit() for piece in new)
    if sum(piece.size for piece in new) > _MOST_NEW_WORDS or (names > 1 and coverage < _RESTATED):
        return True
    fields = [each.claim.entry for each in (copy, other) if each.claim.entry.form == "field"]
    of_one_record = len(fields) == 2 and fields[0].context == fields[1].context
    return of_one_record or _is_setting(copy.claim, other)


def _is_setting(claim: Claim, other: Wording) -> bool:
    """`URL: …` is where a reader looks the value up, even if a story elsewhere happens to mention it."""
    reading = read(claim.entry.body)
    holds_place = "/" in claim.entry.body or "\\" in claim.entry.body
    return (
        holds_place
        and 0 < len(reading.label) <= 2
        and len(claim.entry.body.split()) <= 5
        and other.size > len(reading.words) + 1
    )


def _is_lossless(match: _Match) -> bool:
    copy, other = match.copy, match.other
    entry = copy.claim.entry
    values = {value.key for value in copy.reading.values} - {value.key for value in other.reading.values}
    # A capital at the start of a line may or may not mark a name; losing the word is not worth the risk.
    names = [p for p in missing(copy, other) if p.is_name or entry.body[p.start].isupper()]
    return match.coverage >= _CLOSE and entry.end <= entry.last and not values and not names
