"""An entry's new text, in its owner's wording and layout."""

import re
from collections.abc import Iterable

from curator.checks.finding import ARCHIVE, Fix
from curator.claims.claim import Claim, Contradiction
from curator.claims.clauses import read

_OPEN_BOX = re.compile(r"^(\s*(?:[-*+]|\d+[.)])\s+)\[ \]")
_MOST_ARCHIVED_CLAUSES = 3


def fix_for(claim: Claim, contradiction: Contradiction) -> Fix | None:
    """None where an edit would be a guess, or archiving would take sound facts along."""
    text = claim.entry.text
    if contradiction.replacements:
        changed = with_replacements(text, contradiction.replacements)
        return Fix("update", changed) if changed else None
    if contradiction.how == "closed" and _OPEN_BOX.match(text):
        return Fix("close", _OPEN_BOX.sub(r"\1[x]", text, count=1))
    most = 1 if contradiction.how == "reversed" else _MOST_ARCHIVED_CLAUSES
    return None if contradiction.is_partial or len(read(claim.entry.body).clauses) > most else ARCHIVE


def with_replacements(text: str, replacements: Iterable[tuple[str, str]]) -> str | None:
    """None unless each old wording stands exactly once, and whole."""
    spans = []
    for old, new in replacements:
        pattern = rf"(?<![0-9A-Za-z])(?<!\d[.,:]){re.escape(old)}(?![0-9A-Za-z]|[.,:]\d)"
        if len(found := list(re.finditer(pattern, text))) != 1:
            return None
        spans.append((*found[0].span(), new))
    edge = len(text)
    for start, end, new in sorted(spans, reverse=True):
        if end <= edge:
            text, edge = text[:start] + new + text[end:], start
    return text
