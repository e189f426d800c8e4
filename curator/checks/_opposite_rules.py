"""Pairs of rules of which one demands the very action that the other forbids."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from curator.text.clauses import analyse
from curator.text.terms import WORD, is_unspaced, terms
from curator.workspace.claims import Claim

_SENTENCE_END = re.compile(r"[.!;](?:\s|$)|[。！；]")
_LABEL = re.compile(r"^[^:：—–]{1,40}(?:: |：| [—–] )")
_ARTICLES = ("a", "an", "the", "you")
_FEWEST_WORDS, _MOST_OF_A_KIND = 2, 8


def opposite_rules(claims: Iterable[Claim]) -> Iterator[tuple[Claim, Claim]]:
    """The rest must agree word for word, since a condition or another object makes it an exception."""
    sides: dict[tuple[str, ...], tuple[list[Claim], list[Claim]]] = defaultdict(lambda: ([], []))
    for claim in claims:
        if claim.entry.form in ("code", "row") or claim.kind == "event" or _is_turned_by_its_title(claim):
            continue
        for sentence in _SENTENCE_END.split(_LABEL.sub("", claim.entry.body)):
            action, forbids, is_order = _read(sentence.strip())
            if action and (is_order or claim.kind == "rule"):
                sides[action][forbids].append(claim)
    for demanding, forbidding in sides.values():
        pairs = product(demanding[:_MOST_OF_A_KIND], forbidding[:_MOST_OF_A_KIND])
        yield from ((one, other) for one, other in pairs if one is not other)


def label_of(claim: Claim) -> str:
    found = _LABEL.match(claim.entry.body)
    return found[0] if found else ""


def _read(sentence: str) -> tuple[tuple[str, ...], bool, bool]:
    """The action, whether it is forbidden, and whether a word such as "always" opens the sentence."""
    said, start, kinds = analyse(sentence), 0, set[str]()
    for cue in said.cues:
        if sentence[start : cue.start].strip().lower() not in ("", "you"):
            break
        if cue.kinds & {"rule", "negation"}:
            start, kinds = cue.end, kinds | cue.kinds
    # "Avoid" and "unless" are words of rules too, and neither demands anything.
    is_unclear = sentence[:start].lower().endswith(("avoid", "unless", "whenever", "only if", "forbidden"))
    if is_unclear or sentence.endswith(("?", ":")) or len(said.words) < _FEWEST_WORDS:
        return (), False, False
    words = (word for word in WORD.findall(sentence[start:].lower()) if word not in _ARTICLES)
    action = tuple(word if is_unspaced(word) else next(iter(terms(word)), word) for word in words)
    return action, "negation" in kinds, "rule" in kinds


def _is_turned_by_its_title(claim: Claim) -> bool:
    """Under "Never:" or "Anti-patterns", a plain line says what not to do."""
    titles = (*claim.entry.context[-1:], label_of(claim))
    is_plain = not analyse(claim.entry.body).kinds & {"rule", "negation"}
    return any("negation" in analyse(title).kinds for title in titles) or (is_plain and bool(label_of(claim)))
