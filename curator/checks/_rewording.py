"""An entry's new text, in its owner's wording and layout."""

from collections.abc import Iterable

from curator.claims.changes import places_of


def with_replacements(text: str, replacements: Iterable[tuple[str, str]]) -> str | None:
    """None unless each old wording stands exactly once, and whole."""
    spans = []
    for old, new in replacements:
        if len(found := places_of(old, text)) != 1:
            return None
        spans.append((*found[0].span(), new))
    edge = len(text)
    for start, end, new in sorted(spans, reverse=True):
        if end > edge:
            return None
        text, edge = text[:start] + new + text[end:], start
    return text
