"""What a fix changes in an entry, word by word."""

import re
from typing import NamedTuple

from rapidfuzz.distance import Indel
from rich.text import Text

from curator.text.terminal import printable

LONGEST = 300
MOST_LINES = 4
LEAD_IN = 80

# A checkbox, a word or value such as `07:15` or `tools/a.py`, or any other single character.
WORD = re.compile(r"\[[ xX]\]|[0-9A-Za-zÀ-ӿ_]++(?:[-.,:/][0-9A-Za-zÀ-ӿ_]++)*+|.", re.DOTALL)
_SHORT_CHANGE = 60
_MOST_NAMED = 3


class Change(NamedTuple):
    before: Text
    after: Text
    summary: str
    """Such as `5432 → 6543`, which shows without colour too; empty when too much changed."""


def compare(old: str, new: str) -> Change:
    old_words, new_words = WORD.findall(printable(old)), WORD.findall(printable(new))
    before, after, edits = Text(), Text(), []
    for same, removed, added in differing_runs(old_words, new_words):
        before.append(removed, None if same else "red")
        after.append(added, None if same else "bold green")
        if not same and (removed.strip() or added.strip()):
            edits.append((removed.strip(), added.strip()))
    edits = list(dict.fromkeys(edits))
    brief = len(edits) <= _MOST_NAMED and all(
        len(words) <= _SHORT_CHANGE and "\n" not in words for edit in edits for words in edit
    )
    summary = "; ".join(_named(*edit) for edit in edits) if brief else ""
    return Change(excerpt(before), excerpt(after), summary)


def excerpt(text: Text) -> Text:
    """A few lines of a long entry, from just before its first marked word."""
    if len(text) > LONGEST or text.plain.count("\n") >= MOST_LINES:
        marked = text.spans[0].start if text.spans else 0
        if marked > LONGEST - LEAD_IN or text.plain.count("\n", 0, marked) >= MOST_LINES:
            text = Text("…") + text[max(marked - LEAD_IN, text.plain.rfind("\n", 0, marked) + 1) :]
    kept = len("\n".join(text.plain[:LONGEST].split("\n")[:MOST_LINES]))
    return text if kept == len(text) else text[:kept] + "…"


def differing_runs(old: list[str], new: list[str]) -> list[tuple[bool, str, str]]:
    """Stretches that are the same or differ, in turn. A lone space does not part two changes."""
    runs: list[tuple[bool, str, str]] = []
    steps = Indel.opcodes(old, new).as_list()
    for position, (tag, old_start, old_end, new_start, new_end) in enumerate(steps):
        removed, added = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        same = tag == "equal" and not (removed == " " and 0 < position < len(steps) - 1)
        if runs and runs[-1][0] == same:
            _, earlier_removed, earlier_added = runs.pop()
            removed, added = earlier_removed + removed, earlier_added + added
        runs.append((same, removed, added))
    return runs


def _named(removed: str, added: str) -> str:
    if removed and added:
        return f"{removed} → {added}"
    return f"add “{added}”" if added else f"drop “{removed}”"
