"""Entries that a source has overtaken."""

import re
from collections.abc import Iterator

from curator.checks._rewording import with_replacements
from curator.checks.check import Audit, Check, Example
from curator.checks.finding import ARCHIVE, Finding, Fix
from curator.claims.claim import Claim, Contradiction
from curator.claims.clauses import read

_OPEN_BOX = re.compile(r"^(\s*(?:[-*+]|\d+[.)])\s+)\[ \]")


def _run(audit: Audit) -> Iterator[Finding]:
    for claim in audit.claims:
        if found := audit.verdicts[claim].contradiction:
            # Instructions are full of examples and conditions, which only an outright change can overtake.
            is_sample = claim.role in ("identity", "instructions") and found.confidence != "high"
            confidence, fix = "low" if is_sample else found.confidence, _fix(claim, found)
            yield Finding("outdated", claim.entry, confidence, found.message, (found.citation,), fix)


def _fix(claim: Claim, found: Contradiction) -> Fix | None:
    """None where an edit would be a guess, or archiving would take sound facts along."""
    text = claim.entry.text
    if found.how in ("changed", "garbled"):
        changed = with_replacements(text, found.replacements) if found.replacements else None
        return Fix("update", changed, is_safe=found.is_proved) if changed else None
    if found.how == "closed" and _OPEN_BOX.match(text):
        return Fix("close", _OPEN_BOX.sub(r"\1[x]", text, count=1))
    return ARCHIVE if len(read(claim.entry.body).clauses) == 1 else None


def _example(title: str, entry: str, *notes: str, fixed: str | None = None) -> Example:
    days: dict[str, dict[str, str | None]] = {"2026-03-02": {"MEMORY.md": f"{entry}\n"}}
    for day, note in zip(("2026-03-09", "2026-03-12"), notes, strict=False):
        days[day] = {f"memory/{day}.md": f"- {note}\n"}
    return Example(title, days, "" if fixed is None else entry.removeprefix("- "), fixed or "")


CHECK = Check(
    name="outdated",
    summary="is overtaken by a source, or garbles it",
    explanation=(
        "A later note gives another value or frequency for the same thing, says that the task is done, or "
        "says that the thing is gone. The subject, the kind of value, the polarity and the date must all "
        "fit; shared words are not enough. The latest statement wins, so a change that was reverted does not "
        "count, and nor does a plan or a question. Dated history is left alone.\n\n"
        "An older note counts in one case: the entry was first written within two days of it, was never "
        "edited, and holds a value that no note about the thing has. That is reported at medium "
        "confidence.\n\n"
        "No fix is offered where it would be a guess: the entry lists or adds up what it counts, later notes "
        "go up and down, or the thing is only out of order."
    ),
    run=_run,
    examples=(
        _example(
            "A value changed",
            "- The wiki proxy listens on port 8080.",
            "Moved the wiki proxy from port 8080 to 8443.",
            fixed="8443",
        ),
        _example(
            "A task is done", "- [ ] Renew the Fastmail plan", "Renewed the Fastmail plan.", fixed="[x]"
        ),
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
    ),
)
