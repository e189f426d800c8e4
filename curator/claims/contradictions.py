"""The latest note that overtakes an entry, unless something after it takes that back."""

from dataclasses import replace

from curator.claims.changes import find_changes, find_drift
from curator.claims.claim import Claim, Contradiction
from curator.claims.clauses import Reading, read, within
from curator.claims.endings import find_done, find_removed
from curator.claims.speakers import trusted
from curator.claims.subjects import is_in, is_telling
from curator.evidence.index import Index
from curator.evidence.passage import Passage

_OVERTAKING = frozenset(["change", "done", "removed"])
_NEXT_LINES, _FEW_WORDS, _NEAR = 3, 2, 12


def find_contradiction(claim: Claim, news: list[Passage], index: Index) -> Contradiction | None:
    mine = read(claim.entry.body)
    is_prohibition = claim.kind == "rule" and "negation" in mine.kinds
    if claim.kind == "event" or claim.entry.form == "code" or is_prohibition:
        return None
    later = sorted((each for each in news if _may_be_later(each, claim)), key=lambda each: each.order)
    for at, passage in reversed(list(enumerate(later))):
        if read(passage.text).kinds.isdisjoint(_OVERTAKING):
            continue
        finders = (find_changes, find_done, find_removed)
        if found := [each for find in finders for each in find(claim, passage, index)]:
            return _in_the_light_of(later[at + 1 :], _joined(found), passage, claim, index)
    drift = find_drift(claim, later, index)
    return drift and replace(drift, confidence=trusted(drift.confidence, drift.citation.speaker, claim))


def _may_be_later(passage: Passage, claim: Claim) -> bool:
    """An undated note may be of any age. An entry whose own date is a guess may be older than any note."""
    return passage.dated and (passage.day >= claim.written or claim.lineage.weak)


def _joined(found: list[Contradiction]) -> Contradiction:
    """Values that one passage changes are corrected together, unless it changes one of them twice."""
    pairs = list(dict.fromkeys(pair for each in found for pair in each.replacements))
    is_clear = len(dict(pairs)) == len(pairs) and all(each.replacements for each in found)
    is_proved = all(each.is_proved for each in found)
    return replace(found[0], replacements=tuple(pairs) if is_clear else (), is_proved=is_proved)


def _in_the_light_of(
    later: list[Passage], found: Contradiction, passage: Passage, claim: Claim, index: Index
) -> Contradiction | None:
    """What follows can take a change back, or move the value on."""
    subject = [w for w in read(claim.entry.body).words if is_in(w, passage.terms) and is_telling(w, index)]
    on_it = [read(p.text) for p in later if all(is_in(w, p.terms | p.context_terms) for w in subject[:2])]
    next_lines = [read(each.text) for each in index.following(passage, _NEXT_LINES)]
    said = read(passage.text)
    first = min(cue.start for cue in said.cues if cue.kinds & _OVERTAKING)
    is_undone = any(cue.start > first and "revert" in cue.kinds for cue in said.cues)
    undoing = {"revert", "open"} if found.how == "closed" else {"revert"}
    if (
        is_undone
        or any("revert" in each.kinds for each in next_lines)
        or any(e.kinds & undoing for e in on_it)
    ):
        return None
    olds, news = ([v for pair in found.replacements for v in read(pair[side]).values] for side in (0, 1))
    since = [v.key for each in on_it for v in each.values if v.kind in {new.kind for new in news}]
    if since and since[-1] in {old.key for old in olds}:
        return None
    # A line with nothing but a change and a value, such as "Then moved it to 7070", goes on about the same.
    goes_on = any(_new_values(each) and len(each.words) <= _FEW_WORDS for each in next_lines)
    if goes_on or {*since, *_new_values(said)} - {new.key for new in news}:
        found = replace(found, replacements=())
    return _by_its_standing(found, passage, claim)


def _new_values(reading: Reading) -> list[str]:
    """The first value after each "to"."""
    targets = (cue.end for cue in reading.cues if "target" in cue.kinds)
    return [value.key for end in targets for value in within(reading.values, end, end + _NEAR)[:1]]


def _by_its_standing(found: Contradiction, passage: Passage, claim: Claim) -> Contradiction:
    confidence = trusted(found.confidence, passage.speaker, claim)
    if passage.day <= claim.written:
        # Then only a note that names the entry's value as the old one shows which came first.
        confidence = "medium" if found.confidence == "high" and confidence != "low" else "low"
    return replace(found, confidence=confidence, is_proved=found.is_proved and confidence == "high")
