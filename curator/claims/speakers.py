"""How much a passage of a conversation counts, by who said it."""

from curator.claims.claim import Claim, Confidence
from curator.claims.clauses import Clause, read
from curator.evidence.passage import Passage

OUTSIDERS = ("tool", "fetched")
UNHEARD = (*OUTSIDERS, "other")
# A diary is nearer to what happened than a write-up or pasted code is.
STANDING = {"diary": 1.0, "note": 0.55, "code": 0.6}
STANDING |= {"owner": 1.25, "agent": 0.9, "other": 0.7, "tool": 0.6, "fetched": 0.5}
_NEWS = frozenset(["change", "done", "removed", "revert", "repaired"])
_VERBATIM = 0.8


def may_overtake(passage: Passage, clause: Clause) -> bool:
    """An agent that only states something may be reading it from its memory, so it must report a deed."""
    return passage.speaker != "agent" or not clause.kinds.isdisjoint(_NEWS)


def with_a_say(passages: list[Passage]) -> list[Passage]:
    """Output and web pages settle nothing, and nor does someone else where the owner has spoken."""
    silenced = UNHEARD if any(each.speaker == "owner" for each in passages) else OUTSIDERS
    return [passage for passage in passages if passage.speaker not in silenced]


def trusted(confidence: Confidence, speaker: str, claim: Claim) -> Confidence:
    """Only the owner can change their own mind."""
    if speaker == "other" or (speaker == "agent" and claim.kind in ("preference", "rule")):
        return "low"
    return "medium" if speaker == "agent" and confidence == "high" else confidence


def is_echo(passage: Passage, claim: Claim, own_terms: frozenset[str]) -> bool:
    """Whether the agent may have had this from the entry, rather than the entry from this."""
    if passage.speaker != "agent" or (passage.day < claim.lineage.first_seen and not claim.lineage.weak):
        return False
    news = read(passage.text).kinds & _NEWS
    is_verbatim = len(own_terms & passage.terms) >= _VERBATIM * len(own_terms)
    return not news or (is_verbatim and news <= claim.cues and passage.day != claim.written)
