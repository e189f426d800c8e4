"""Find credentials in text, and mask them. Standard library only: hooks import this."""

import re
from collections.abc import Collection, Iterable, Iterator

from curator.text.credentials.fingerprints import Fingerprints, Known
from curator.text.credentials.labels import find_labelled
from curator.text.credentials.shapes import find_shapes
from curator.text.credentials.values import MASK, Credential

__all__ = ["MASK", "Credential", "find_credentials", "mask", "mask_printed", "masked_spans", "traced_values"]

# A shorter or plainer value could be an ordinary word elsewhere.
_SHORTEST_TRACED_VALUE = 8

Span = tuple[int, int]


def find_credentials(text: str) -> list[Credential]:
    """In order and without overlap. Only a private key spans lines."""
    found: list[Credential] = []
    # The sort is stable, so a vendor's name for a token wins over its label's.
    for each in sorted([*find_shapes(text), *find_labelled(text)], key=lambda each: each.start):
        if found and each.start < (last := found[-1]).end:
            found[-1] = last._replace(end=max(last.end, each.end), certain=last.certain or each.certain)
        else:
            found.append(each)
    return found


def traced_values(text: str, found: Iterable[Credential]) -> set[str]:
    """Those of a text's credentials that should be masked in other places too."""
    values = {text[each.start : each.end] for each in found if each.certain}
    return {v for v in values if len(v) >= _SHORTEST_TRACED_VALUE and not v.isalpha() and "\n" not in v}


def masked_spans(text: str, known: Collection[str] = ()) -> list[Span]:
    """What `mask` replaces, each span with one MASK: in order, without overlap, and never a line end."""
    spans = [(found.start, found.end) for found in find_credentials(text)]
    for value in known | known.prints.found_in(text) if isinstance(known, Known) else known:
        if value not in MASK:
            spans += _places_of(value, text)
    return [piece for span in _joined(spans) for piece in _by_line(text, *span)]


def mask(text: str, known: Collection[str] = ()) -> str:
    """Hide every credential, and every `known` value wherever it stands. Line numbers are kept."""
    kept, at = [], 0
    for start, end in masked_spans(text, known):
        kept.append(text[at:start])
        at = end
    return MASK.join([*kept, text[at:]])


def mask_printed(text: str, prints: Fingerprints) -> str:
    """For text that was masked when it was stored: a value may have been labelled since."""
    return mask(text, values) if (values := prints.found_in(text)) else text


def _places_of(value: str, text: str) -> Iterator[Span]:
    at = text.find(value)
    while at >= 0:
        yield at, at + len(value)
        at = text.find(value, at + len(value))


def _joined(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _by_line(text: str, start: int, end: int) -> list[Span]:
    """Indentation and quote marks stay, so that the Markdown keeps its structure."""
    value = text[start:end]
    if "\n" not in value and "\r" not in value:
        return [(start, end)]
    return [(start + line.start(), start + line.end()) for line in re.finditer(r"[^\s>][^\r\n]*", value)]
