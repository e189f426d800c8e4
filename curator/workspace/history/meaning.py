"""Whether an edit changed what an entry says, or only how it says it."""

import re
import unicodedata
from collections.abc import Sequence

from curator.text.cues import cue_kinds, find_cues
from curator.text.terms import WORD, is_unspaced, terms

_STANCES = frozenset({"negation", "open", "done", "removed", "revert"})
_TIMES = frozenset({"day_offset", "week_offset", "month_offset", "weekday"})
_CHECKBOX = re.compile(r"\[[ xX]\]")
_STATUS_MARKS = frozenset("✅✓✔☑☐❌✗✘⛔🚫⏳⌛⏸🔄🚧⚠🟢🟡🟠🔴")
_NUMBER = re.compile(r"\d+(?:[.:]\d+)*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_LABELLED = re.compile(r"([^:：|]{1,60})(?:: |：| \| )")
_IDENTIFIER = re.compile(r"[_./]|.[A-Z]")
_SHORT_VALUE = 3


def label_of(body: str) -> str:
    """The key of `Key: value`, or a row's first cell."""
    return found[1].casefold() if (found := _LABELLED.match(body)) else ""


def is_reformatted(old: str, new: str) -> bool:
    return _bare(old) == _bare(new) and _numbers(old) == _numbers(new)


def changes_meaning(olds: Sequence[str], new: str) -> bool:
    """`olds` are the entries that `new` was made from. Dropping a detail leaves the rest as old as it was."""
    old = " ".join(olds)
    if not _numbers(new) <= _numbers(old) or _stance(new) != _stance(old):
        return True
    if not _times(new) <= _times(old):
        return True
    known = set(terms(old))
    if any(terms(name)[0] not in known for name in _names(new)):
        return True
    return len(olds) == 1 and _swaps_value(old, new)


def is_excerpt(part: str, whole: str) -> bool:
    """Word for word, so that whatever else the whole says does not matter."""
    return f" {_spaced(part)} " in f" {_spaced(whole)} " and _stance(part) <= _stance(whole)


def _spaced(text: str) -> str:
    return " ".join(WORD.findall(text.casefold()))


def _bare(text: str) -> str:
    return "".join(c for c in text.casefold() if c.isalnum() or c in _STATUS_MARKS or c in "<>[")


def _numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(_THOUSANDS.sub("", text)))


def _stance(text: str) -> frozenset[str]:
    boxes = {box.lower() for box in _CHECKBOX.findall(text)}
    return (cue_kinds(text) & _STANCES) | _STATUS_MARKS.intersection(text) | boxes


def _times(text: str) -> set[str]:
    return {text[cue.start : cue.end].casefold() for cue in find_cues(text) if cue.kinds & _TIMES}


def _names(text: str) -> list[str]:
    names = []
    among_unspaced = any(map(is_unspaced, WORD.findall(text)))
    for match in WORD.finditer(text):
        word, before = match[0], text[max(0, match.start() - 2) : match.start()].strip()
        if is_unspaced(word) or word[0].isdigit() or len(word) == 1:
            continue
        # Any word may open a sentence with a capital.
        inside_sentence = bool(before) and unicodedata.category(before[-1])[0] in "LN"
        if among_unspaced or _IDENTIFIER.search(word) or (word[0].isupper() and inside_sentence):
            names.append(word)
    return names


def _swaps_value(old: str, new: str) -> bool:
    """`Editor: vim` became `Editor: helix`."""
    label = label_of(new)
    if not label or label != label_of(old):
        return False
    before, after = (set(terms(text[len(label) :])) for text in (old, new))
    if before.isdisjoint(after):
        return before != after
    return bool(before - after and after - before) and max(len(before), len(after)) <= _SHORT_VALUE
