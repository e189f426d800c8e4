"""A markdown-it-py rule for the commonest blocks of a note, on which the general rules spend most time.

It takes only what cannot be read in two ways, and leaves the rest to them.
"""

import re
from typing import Any, NamedTuple

from markdown_it.rules_block import StateBlock

LINE_ITEMS = "line_items"
"""The type of a token for list items of one line each, with nothing nested under them."""

_MARKER = r"(?:[-+*]|[0-9]{1,9}[.)])"
# A rule, the underline of a title or of a table's head, or a blank line.
_RULED = r"[-*_=|: \t]*+(?:\n|\Z)"
_TEXT = rf"(?![ \t>#]|{_MARKER}(?![^ \t\n])|```|~~~|{_RULED})[^\n]++\n"
_UNRULED = r"(?![ \t]*+[-=|:][-=|: \t]*+(?:\n|\Z))"
_TITLE = rf"(#{{1,6}}) ([^\n]*+)(?<![# \t])\n{_UNRULED}"
_ITEM = rf"{_MARKER} {_TEXT}"
_BLOCK = re.compile(
    rf"{_TITLE}"
    rf"|(?P<items>(?:{_ITEM}(?=(?:{_ITEM}|(?:\n++(?![ \t])|#{{1,6}} )[^\n]*+\n?){_UNRULED}|\Z))++)"
    rf"|(?P<paragraph>(?:{_TEXT})++)(?=\n|(?:[-+*] {_TEXT}|#{{1,6}} [^\n]*+\n){_UNRULED}|\Z)"
)


class _Token(NamedTuple):
    """What we read of markdown-it-py's tokens, at a fraction of their cost."""

    type: str
    map: tuple[int, int] | None = None
    content: str = ""
    markup: str = ""
    tag: str = ""
    level: int = 0


_INLINE, _PARAGRAPH_CLOSE, _HEADING_CLOSE = map(_Token, ("inline", "paragraph_close", "heading_close"))


def plain_blocks(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    if state.level or silent:
        return False
    tokens: list[Any] = state.tokens
    line = first
    while line < end and (block := _BLOCK.match(state.src, state.bMarks[line])):
        stop = line + block[0].count("\n")
        if block["items"]:
            tokens.append(_Token(LINE_ITEMS, (line, stop)))
        elif block["paragraph"]:
            tokens += _Token("paragraph_open", (line, stop)), _INLINE, _PARAGRAPH_CLOSE
        else:
            opening = _Token("heading_open", (line, stop), "", block[1], f"h{len(block[1])}")
            tokens += opening, _Token("inline", None, block[2].strip()), _HEADING_CLOSE
        state.line = stop
        line = state.skipEmptyLines(stop)
    return state.line > first
