"""Entries that add nothing to another entry."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from curator.checks._company import are_together, covers, file_of
from curator.checks._copies import find_copies
from curator.checks._log_lines import find_noise
from curator.checks._twin_sections import find_twins, merged
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.finding import Finding, Fix, cite_claim
from curator.corvin.verdict import Confidence
from curator.text.clauses import analyse
from curator.workspace import WorkspaceFile
from curator.workspace.claims import Claim
from curator.workspace.entry import Entry

_FEWEST_WORDS, _MOST_CANDIDATES = 5, 24


def _run(given: CheckInput) -> Iterator[Finding]:
    logs = dict(find_noise(given.claims))
    paired = set(logs)
    for name, claims in groupby(given.claims, key=lambda claim: claim.entry.file):
        copies, whole = list(find_copies(list(claims))), set[Entry]()
        for twins in find_twins(
            given.documents[name], [c for c in copies if not {c.claim, c.kept} & logs.keys()]
        ):
            yield from filter(None, [merged(twins)])
            # With a line gone from each twin, neither would be complete.
            if any(copy.claim.entry in twins.twin.items for copy in twins.copies):
                whole |= {copy.claim.entry for copy in twins.copies} & {*twins.kept.items}
        for claim, kept, _, is_repeat in copies:
            # A log line is archived in its turn, and cannot stand in for a line that lasts.
            if claim in logs or kept not in logs:
                message = f"This {'repeats' if is_repeat else 'adds nothing to'} line {kept.entry.first}."
                fix = None if claim.entry in whole else Fix("merge", "", kept.entry.id, is_safe=is_repeat)
                confidence: Confidence = "high" if is_repeat else "medium"
                yield Finding("duplicate", claim.entry, confidence, message, (cite_claim(kept),), fix)
                paired |= {claim, kept}
    yield from _across_files(given, [claim for claim in given.claims if claim not in paired])


def _across_files(given: CheckInput, claims: list[Claim]) -> Iterator[Finding]:
    """Only the same sentence counts, and a short one speaks of its own file."""
    by_wording: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        entry = claim.entry
        is_step = entry.text.lstrip()[:1].isdigit() or entry.body.endswith((":", "："))
        stands_alone = entry.form not in ("code", "row") and not entry.parents and entry.end <= entry.last
        if stands_alone and not is_step and len(analyse(entry.body).words) >= _FEWEST_WORDS:
            by_wording[entry.body.casefold().rstrip(".。")].append(claim)
    for same in (same for same in by_wording.values() if len(same) > 1):
        files = {claim: file_of(claim, given.workspace) for claim in same}
        staying: list[Claim] = []
        for claim in sorted(same, key=lambda c: (not files[c].loaded, files[c].private, len(files[c].scope))):
            holders = (each for each in staying[:_MOST_CANDIDATES] if _stands_in(files[each], files[claim]))
            if kept := next(holders, None):
                message = f"This repeats {kept.entry.file}:{kept.entry.first}."
                fix = Fix("merge", "", kept.entry.id)
                yield Finding("duplicate", claim.entry, "medium", message, (cite_claim(kept),), fix)
            else:
                staying.append(claim)


def _stands_in(kept: WorkspaceFile, other: WorkspaceFile) -> bool:
    """Whoever reads the other file has this one too. An index sums up its topics on purpose."""
    is_always_there = (kept.loaded or kept.is_loaded_in_scope) and covers(kept, other)
    is_as_public = other.private or not kept.private
    is_summary = kept.is_index and other.role == "topic"
    return kept != other and are_together(kept, other) and is_always_there and is_as_public and not is_summary


def _example(title: str, memory: str, flagged: str = "") -> Example:
    return Example(title, {"2026-03-03": {"MEMORY.md": memory}}, flagged)


CHECK = Check(
    name="duplicate",
    summary="adds nothing to another entry",
    explanation=(
        "Two copies of a fact take twice the room, and sooner or later only one of them is updated. This "
        "check reports an entry whose names, values and most other words are found in another entry of its "
        "file. The poorer copy is reported, or else the later one, and one copy always stays. "
        "A section that mostly repeats another is merged into it, whole. "
        "Across files, it reports the same sentence where a file that is always loaded with it has it.\n\n"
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
