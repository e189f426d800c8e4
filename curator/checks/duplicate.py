"""Entries that add nothing to another entry."""

from collections.abc import Iterator
from typing import Any

from curator.checks._copies import Copy, find_copies
from curator.checks.check import Audit, Check, Example
from curator.checks.finding import Finding, Fix, cite_claim


def _run(audit: Audit) -> Iterator[Finding]:
    loaded = {file.name for file in audit.workspace.static if file.loaded}
    for copy in _copies(audit, loaded):
        fix = Fix("merge", "", target=copy.kept.entry.id) if copy.is_lossless else None
        yield Finding(
            "duplicate", copy.claim.entry, copy.confidence, _message(copy), (cite_claim(copy.kept),), fix
        )


def _copies(audit: Audit, loaded: set[str]) -> Iterator[Copy]:
    def by_position() -> list[tuple[int, int, Any]]:
        at = {claim: position for position, claim in enumerate(audit.claims)}
        return [(at[copy.claim], at[copy.kept], copy[2:]) for copy in find_copies(audit.claims, loaded)]

    for claim, kept, rest in audit.remembered(f"duplicate {sorted(loaded)}", by_position):
        yield Copy(audit.claims[claim], audit.claims[kept], *rest)


def _message(copy: Copy) -> str:
    kept = copy.kept.entry
    place = f"line {kept.first}" if kept.file == copy.claim.entry.file else f"{kept.file}:{kept.first}"
    if not copy.is_lossless:
        return f"Most of this is also said at {place}; fold in the rest by hand."
    return f"This repeats {place}." if copy.is_identical else f"This adds nothing to {place}."


def _example(title: str, memory: str, flagged: str = "") -> Example:
    return Example(title, {"2026-03-03": {"MEMORY.md": memory}}, flagged)


CHECK = Check(
    name="duplicate",
    summary="adds nothing to another entry",
    explanation=(
        "Two copies of a fact take twice the room, and sooner or later only one of them is updated. This "
        "check reports an entry whose words, rare ones counting most, are found in another entry of its "
        "file. It also reports a memory entry that repeats a line of another file that the host loads.\n\n"
        "Entries that differ in a name, a value, a denial or a date are not copies, nor is the same line "
        "under the headings of two different things. The poorer copy is reported, or else the later one, and "
        "one copy always stays. A merge is offered only when no name or number would be lost."
    ),
    run=_run,
    examples=(
        _example(
            "A line that a fuller one contains",
            "## Billing\n- Invoices are exported to Ledgerly as CSV files, one for each customer.\n\n"
            "## Notes\n- Invoices are exported to Ledgerly as CSV.\n",
            "as CSV.",
        ),
        _example(
            "The same in other words, in Chinese",
            "- 周报要写得简短，先说结论。\n- 周报要写得简洁，先说结论。\n",
            "简洁",
        ),
        _example(
            "Sibling services",
            "- The search-api service logs to Loki in production.\n"
            "- The search-web service logs to Loki in production.\n",
        ),
        _example(
            "One line under the headings of two things",
            "### Shop\n- Deployed on Fly from the main branch\n\n"
            "### Blog\n- Deployed on Fly from the main branch\n",
        ),
    ),
)
