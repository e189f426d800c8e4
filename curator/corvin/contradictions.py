"""The latest note that overtakes an entry, unless something after it takes that back."""

from dataclasses import replace

from curator.corvin.changes import find_changes, find_drift
from curator.corvin.endings import find_done, find_removed
from curator.corvin.subjects import is_in, is_telling, known_terms, lacking
from curator.corvin.verdict import Confidence, Contradiction
from curator.retrieval.index import Index
from curator.retrieval.passage import Passage
from curator.retrieval.speakers import UNHEARD
from curator.text.clauses import Analysis, analyse, within
from curator.workspace.claims import Claim

_OVERTAKING = frozenset(["change", "done", "removed"])
_UNSETTLING = frozenset(["change", "removed", "negation", "open"])
_NEXT_LINES, _FEW_WORDS = 3, 2


def find_contradiction(claim: Claim, news: list[Passage], index: Index) -> Contradiction | None:
    mine = analyse(claim.entry.body)
    is_prohibition = claim.kind == "rule" and "negation" in mine.kinds
    if claim.kind == "event" or claim.entry.form == "code" or is_prohibition:
        return None
    later = sorted((each for each in news if _may_be_later(each, claim)), key=lambda each: each.order)
    for at, passage in reversed(list(enumerate(later))):
        if analyse(passage.text).kinds.isdisjoint(_OVERTAKING):
            continue
        finders = (find_changes, find_done, find_removed)
        if found := [each for find in finders for each in find(claim, passage, index)]:
            return _in_the_light_of(later[at + 1 :], _joined(found), passage, claim, index)
    drift = find_drift(claim, later, index)
    return drift and replace(drift, confidence=_trusted(drift.confidence, drift.citation.speaker, claim))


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
    """What follows, in the note or after it, can take a change back or move the value on."""
    mine, said = analyse(claim.entry.body), analyse(passage.text)
    subject = [word for word in mine.words if is_in(word, passage.terms) and is_telling(word, index)]
    on_it = [analyse(p.text) for p in later if all(is_in(w, p.terms | p.context_terms) for w in subject[:1])]
    next_lines = [analyse(p.text) for p in index.following(passage, _NEXT_LINES) if p.speaker not in UNHEARD]
    first = min(cue.start for cue in said.cues if cue.kinds & _OVERTAKING)
    cues = within(said.cues, first + 1, len(said.text)) + [c for r in on_it + next_lines for c in r.cues]
    # "Restored" undoes a change or a removal, and is one more deed after a task.
    since = {kind for cue in cues if found.how != "closed" or "done" not in cue.kinds for kind in cue.kinds}
    is_open_again = found.how == "closed" and any("open" in each.kinds for each in on_it)
    if since & {"revert", "futile"} or is_open_again:
        return None
    olds, news = ([v for pair in found.replacements for v in analyse(pair[side]).values] for side in (0, 1))
    kinds, new_keys = {new.kind for new in news}, {new.key for new in news}
    sequels = [each for each in next_lines if each.keys & new_keys or _has_no_subject(each, claim)]
    values = [v.key for each in (said, *sequels, *on_it) for v in each.values if v.kind in kinds]
    if values and values[-1] in {old.key for old in olds} and values.count(values[-1]) > 1:
        return None
    is_moved_on = set(values) - new_keys - mine.keys
    is_followed_up = any(each.kinds & _UNSETTLING for each in sequels + on_it) or (
        any(cue.kinds & _UNSETTLING for cue in within(said.cues, said.clause_at(first).end, len(said.text)))
    )
    replacements = () if is_moved_on else found.replacements
    found = replace(found, replacements=replacements, is_proved=found.is_proved and not is_followed_up)
    return _by_its_standing(found, passage, claim)


def _has_no_subject(line: Analysis, claim: Claim) -> bool:
    """Such a line, as "Then moved it to 7070", goes on about the same."""
    known = known_terms(claim)
    if not line.values:
        # "Uninstalled plotwell" has an object. "That did not help" can be about anything.
        return line.kinds.isdisjoint(_OVERTAKING) or not lacking(line.words, known)
    others = lacking(within(line.words, 0, line.values[0].start), known)
    has_own_old_value = "source" in line.kinds and len(line.values) > 1
    return len(others) <= _FEW_WORDS and not has_own_old_value and not any(word.is_name for word in others)


def _by_its_standing(found: Contradiction, passage: Passage, claim: Claim) -> Contradiction:
    confidence = _trusted(found.confidence, passage.speaker, claim)
    if passage.day <= claim.written:
        # Then only a note that names the entry's value as the old one shows which came first.
        confidence = "medium" if found.confidence == "high" and confidence != "low" else "low"
    return replace(found, confidence=confidence, is_proved=found.is_proved and confidence == "high")


def _trusted(confidence: Confidence, speaker: str, claim: Claim) -> Confidence:
    """Only the owner can change their own mind."""
    if speaker == "agent" and claim.kind in ("preference", "rule"):
        return "low"
    return "medium" if speaker == "agent" and confidence == "high" else confidence
