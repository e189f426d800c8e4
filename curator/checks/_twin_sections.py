"""Two sections of one file that mostly say the same."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from curator.checks._copies import Copy
from curator.corvin.blocks import Block, Why, merging, sections
from curator.corvin.finding import Finding, cite_claim
from curator.workspace.entry import Document

_FEWEST_COPIES = 2


class Twins(NamedTuple):
    kept: Block
    twin: Block
    """The shorter, or else the later."""
    copies: list[Copy]


def find_twins(document: Document, copies: list[Copy]) -> Iterator[Twins]:
    if len(copies) < _FEWEST_COPIES:
        return
    blocks = sections(document)
    # Inner sections come later, and so win.
    home = {entry: at for at, block in enumerate(blocks) for entry in block.entries}
    between: dict[frozenset[int], list[Copy]] = defaultdict(list)
    for copy in copies:
        between[frozenset(home[c.entry] for c in (copy.claim, copy.kept) if c.entry in home)].append(copy)
    for pair, shared in between.items():
        # One long line that sums up a section does not make its own section a twin of that.
        matched = len({copy.kept for copy in shared})
        if len(pair) == 2 and matched >= _FEWEST_COPIES:
            kept, twin = sorted((blocks[at] for at in pair), key=lambda b: (-len(b.entries), b.first))
            if 2 * matched >= len(twin.entries) and (kept.last < twin.first or twin.last < kept.first):
                yield Twins(kept, twin, shared)


def merged(twins: Twins) -> Finding | None:
    """One whole section, with the fuller of each two copies. Only plain lists can be joined unread."""
    kept, twin, copies = twins
    entries = [*kept.items[1:], *twin.items[1:]]
    if any(entry.form != "item" or entry.parents or entry.marker for entry in entries):
        return None
    fuller = {copy.claim.entry: copy.kept.entry for copy in copies}
    lines, placed = kept.text.split("\n"), set(fuller)
    for entry in reversed(kept.entries):
        if other := fuller.get(entry):
            own = slice(entry.first - kept.first, entry.last - kept.first + 1)
            lines[own] = [] if other in placed else [other.text]
            placed.add(other)
    rest = [entry.text for entry in twin.entries if entry not in placed]
    message = f"This section mostly repeats “{kept.items[0].body}” on line {kept.items[0].first}."
    cited = tuple(cite_claim(c.kept if c.kept.entry in kept.items else c.claim) for c in copies)
    return merging(kept, twin, "\n".join([*lines, *rest]), Why("duplicate", "medium", message, cited))
