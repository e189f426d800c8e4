"""Entries that a source has overtaken."""

import re
from collections import Counter
from collections.abc import Iterator

from curator.checks._project.drift import drifted
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.changes import places_of
from curator.corvin.finding import ARCHIVE, Finding, Fix
from curator.corvin.verdict import Contradiction
from curator.text.clauses import analyse
from curator.workspace.claims import Claim

_OPEN_BOX = re.compile(r"^(\s*(?:[-*+]|\d+[.)])\s+)\[ \]")


def _run(given: CheckInput) -> Iterator[Finding]:
    overtaken = {claim: found for claim in given.claims if (found := given.verdicts[claim].contradiction)}
    # A change that fits two entries of a file may mean only one of them.
    fits = Counter((c.entry.file, found.citation, found.message) for c, found in overtaken.items())
    for claim, found in overtaken.items():
        # Instructions are full of examples and conditions, which only an outright change can overtake.
        is_sample = claim.role in ("identity", "instructions") and found.confidence != "high"
        fix = _fix(claim, found, is_alone=fits[claim.entry.file, found.citation, found.message] == 1)
        confidence = "low" if is_sample else found.confidence
        yield Finding("outdated", claim.entry, confidence, found.message, (found.citation,), fix)
    yield from drifted(given)


def _fix(claim: Claim, found: Contradiction, is_alone: bool) -> Fix | None:
    """None where an edit would be a guess, or archiving would take sound facts along."""
    text = claim.entry.text
    if found.how in ("changed", "garbled"):
        changed = _reworded(text, dict(found.replacements))
        return Fix("update", changed, is_safe=found.is_proved and is_alone) if changed else None
    if found.how == "closed" and _OPEN_BOX.match(text):
        return Fix("close", _OPEN_BOX.sub(r"\1[x]", text, count=1))
    is_one_fact = len(analyse(claim.entry.body).clauses) == 1 and claim.entry.end <= claim.entry.last
    return ARCHIVE if is_one_fact else None


def _reworded(text: str, replacements: dict[str, str]) -> str:
    """Empty unless each old wording stands whole and once, and not also inside a link or a name."""
    for old, new in replacements.items():
        places = places_of(old, text)
        if not places or len(re.findall(rf"(?<!\d){re.escape(old)}(?!\d)", text)) > 1:
            return ""
        text = text[: places[0].start()] + new + text[places[0].end() :]
    return text if replacements else ""


def _example(title: str, entry: str, *notes: str, fixed: str | None = None) -> Example:
    days: dict[str, dict[str, str | None]] = {"2026-03-02": {"MEMORY.md": f"{entry}\n"}}
    for day, note in zip(("2026-03-09", "2026-03-12"), notes, strict=False):
        days[day] = {f"memory/{day}.md": f"- {note}\n"}
    return Example(title, days, "" if fixed is None else entry.removeprefix("- "), fixed or "")


def _node_example(title: str, entry: str, fixed: str = "") -> Example:
    days: dict[str, dict[str, str | None]] = {
        "2026-03-02": {"AGENTS.md": f"- {entry}\n", ".nvmrc": "20\n"},
        "2026-03-09": {".nvmrc": "22\n"},
    }
    return Example(title, days, entry if fixed else "", fixed)


CHECK = Check(
    name="outdated",
    summary="is overtaken by a source, or garbles it",
    explanation=(
        "A later note changes the entry's value, says that its task is done, or says that its thing is gone, "
        "in the entry's own words. A change that was taken back does not count, and nor does a plan, a "
        "question or a quotation. Dated history is left alone. An older note counts if the entry was just "
        "written from it, and has its digits in another order.\n\n"
        "An update writes the note's whole, final value, or is not offered. It is safe only where the note "
        "changes exactly the entry's value, and can mean no other entry.\n\n"
        "A repository is a source too: a version that its manifests or toolchain files rule out, a package "
        "manager that it has left, and a branch that is called open but was merged. A new version is safe "
        "only where the entry names the manifest, and a commit changed exactly that number."
    ),
    run=_run,
    examples=(
        _example(
            "A value changed",
            "- The wiki proxy listens on port 8080.",
            "Moved the wiki proxy from port 8080 to 8443.",
            fixed="8443",
        ),
        _example("A task is done", "- [ ] Renew the passport", "Renewed the passport.", fixed="[x]"),
        _example(
            "A tool is gone", "- Charts are drawn by the plotwell plugin.", "Removed plotwell.", fixed=""
        ),
        _example(
            "A change that was reverted",
            "- The indexer runs with 2 threads.",
            "Raised the indexer from 2 threads to 6 threads.",
            "Put the indexer back to 2 threads.",
        ),
        _example("A plan", "- The wiki runs on Node 20.", "Might upgrade the wiki to Node 22 in May."),
        _node_example("A version was raised", "Runtime: Node 20.", fixed="Node 22"),
        _node_example("A minimum that still holds", "Runtime: Node 20+."),
    ),
)
