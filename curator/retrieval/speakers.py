"""How much a passage of a conversation counts, by who said it."""

from curator.retrieval.passage import Passage
from curator.text.clauses import analyse
from curator.workspace.claims import Claim

OUTSIDERS = ("tool", "fetched")
UNHEARD = (*OUTSIDERS, "other")
# A diary is nearer to what happened than a write-up or pasted code is.
STANDING = {"diary": 1.0, "note": 0.55, "code": 0.6}
STANDING |= {"owner": 1.25, "agent": 0.9, "other": 0.7, "tool": 0.6, "fetched": 0.5}
_NEWS = frozenset(["change", "done", "removed", "revert"])
_VERBATIM = 0.8


def is_echo(passage: Passage, claim: Claim, own_terms: frozenset[str]) -> bool:
    """Whether the agent may have had this from the entry, rather than the entry from this."""
    if passage.speaker != "agent" or (passage.day < claim.lineage.first_seen and not claim.lineage.weak):
        return False
    news = analyse(passage.text).kinds & _NEWS
    is_verbatim = len(own_terms & passage.terms) >= _VERBATIM * len(own_terms)
    return not news or (is_verbatim and news <= claim.cues and passage.day != claim.written)
