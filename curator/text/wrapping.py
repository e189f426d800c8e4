"""Whether a line goes on with the one above it. The parser and the hooks share this."""

import re

_LEAD = re.compile(r"[\s>]*+")
_ITEM = re.compile(r"[\s>]*+(?:[-*+•]|\d{1,9}[.)])\s")
_STAMPED = re.compile(r"[\[(*]{0,3}(?:\d{4}-\d\d-\d\d|\d\d?:\d\d)")
_FINISHED = re.compile(r"[.!?…。！？][\"'”’)）\]*_`]{0,4}$")
_UNFINISHED = re.compile(
    r"(?:[,;，、；(（&+=→—–]|[:：][*_]{0,2}"
    r"|\s(?:an?|the|and|or|but|of|to|for|from|with|by|at|as|into|via|than|is|are|was|were|its|their))$"
)
_DANGLING = re.compile(r"\s(?:on|in|over|under|after|before|about|that|which|when|if|not|be|has|have)$")
_GOING_ON = re.compile(r"[—–]|(?:and|or|but|which|because|so that|than|of|with|unless|until)\s")
_TITLE = re.compile(_ITEM.pattern + r"\s*\*\*[^*]+(?<![.!。！])\*\*$")
_NARROWEST_WRAP, _USUAL_WRAP = 40, 70
_LONGEST_SENTENCE_LINES = 8


def stands_apart(lines: list[str], first: int, at: int) -> bool:
    """Whether line `at` was typed under the item, quote or lone sentence at `first`, and is no part of it.

    Markdown would join them, and then what is done to one is done to both. So in doubt they are apart.
    """
    opening, line = lines[first], lines[at]
    if _ITEM.match(opening) or _STAMPED.match(opening):
        is_outside = _margin(line) <= _margin(opening)
    else:
        is_whole = at == first + 1 and len(opening) < _USUAL_WRAP and bool(_FINISHED.search(opening))
        is_outside = (is_whole or opening.startswith(">")) and not _margin(line)
    return is_outside and not _is_wrapped(lines, at)


def _margin(line: str) -> int:
    return len(lead[0].expandtabs(4)) if (lead := _LEAD.match(line)) else 0


def _is_wrapped(lines: list[str], at: int) -> bool:
    above, line = lines[at - 1].rstrip(), lines[at].lstrip("> \t")
    ending = above[-16:]
    if _UNFINISHED.search(ending) or _TITLE.match(above) or line.startswith(("→", "⇒")):
        return True
    if _FINISHED.search(ending) or _STAMPED.match(line):
        return False
    if _GOING_ON.match(line) or (above.count("(") > above.count(")") and line.count(")") > line.count("(")):
        return True
    start = line.lstrip("*_`\"'([")[:1]
    if not (start.islower() or start.isdigit()):
        return False
    return bool(_DANGLING.search(ending)) or (len(above) >= _NARROWEST_WRAP and _comes_to_a_stop(lines, at))


def _comes_to_a_stop(lines: list[str], at: int) -> bool:
    for line in lines[at : at + _LONGEST_SENTENCE_LINES]:
        if not line.strip() or _ITEM.match(line):
            break
        if _FINISHED.search(line.rstrip()[-8:]):
            return True
    return False
