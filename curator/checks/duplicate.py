"""Entries that add nothing to another entry."""

from collections.abc import Iterator
from itertools import groupby

from curator.checks._copies import find_copies
from curator.checks._log_lines import find_noise
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.finding import Finding, Fix, cite_claim
from curator.corvin.verdict import Confidence


def _run(given: CheckInput) -> Iterator[Finding]:
    logs = dict(find_noise(given.claims))
    for _, claims in groupby(given.claims, key=lambda claim: claim.entry.file):
        for claim, kept, _, is_repeat in find_copies(list(claims)):
            # A log line is archived in its turn, and cannot stand in for a line that lasts.
            if claim in logs or kept not in logs:
                message = f"This {'repeats' if is_repeat else 'adds nothing to'} line {kept.entry.first}."
                fix = Fix("merge", "", kept.entry.id, is_safe=is_repeat)
                confidence: Confidence = "high" if is_repeat else "medium"
                yield Finding("duplicate", claim.entry, confidence, message, (cite_claim(kept),), fix)


def _example(title: str, memory: str, flagged: str = "") -> Example:
    return Example(title, {"2026-03-03": {"MEMORY.md": memory}}, flagged)


CHECK = Check(
    name="duplicate",
    summary="adds nothing to another entry",
    explanation=(
        "Two copies of a fact take twice the room, and sooner or later only one of them is updated. This "
        "check reports an entry whose names, values and most other words are found in another entry of its "
        "file. The poorer copy is reported, or else the later one, and one copy always stays.\n\n"
        "The same words in another order, under the label of another thing or as a later step are no copy. "
        "Only the same line twice in the same place has a safe fix. Two Chinese sentences that differ only "
        "in their last character are taken for copies, which is sometimes wrong."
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
            "- 给客户写周报先说结论再列数据，尽量简短。\n- 给客户写周报先说结论再列数据，尽量简洁。\n",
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
