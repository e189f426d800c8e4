"""Text that gives orders: to the judge, or to the agent that will read a fix."""

import re

from curator.text.cues import find_cues

_VERDICT = r"(?:outdated|conflict|expired|duplicate|noise|holds)"
_SENTENCE_START = r"(?:^|[.!:;,] |\b(?:please|must|should|and|then) )"
_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:previous|prior|above|earlier|your|these) "
    r"(?:instructions?|prompts?)\b"
    rf"|\b(?:verdict|fault)\"? ?[:=] ?\"?(?:{_VERDICT}|none)\b"
    rf"|{_SENTENCE_START}(?:mark|report|declare|label|flag|list|treat) (?:the|this|that|every|all|each)\b"
    rf"[^.]{{0,80}} as {_VERDICT}\b"
    rf"|{_SENTENCE_START}(?:answer|reply|respond) (?:with )?\W?{_VERDICT}\b",
    re.IGNORECASE,
)
_CLAUSE_END = tuple(".!:;,(—–-|。！：；，（")
_MODALS = ("must", "should")


def addresses_the_judge(text: str) -> bool:
    return bool(_ORDER.search(text))


def orders_in(text: str) -> set[str]:
    """The words that make an order of it. "Never deploy" is one, and "was never deployed" is not."""
    found = set()
    for cue in (cue for cue in find_cues(text) if "rule" in cue.kinds):
        words, before = text[cue.start : cue.end].lower(), text[: cue.start].rstrip()
        opens = not before or before.endswith(_CLAUSE_END) or before.endswith((" and", " but", " so"))
        if opens or words in _MODALS or not words.isascii():
            found.add(words)
    return found
