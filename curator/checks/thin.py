"""Entries that dropped the useful part of their source."""

from collections.abc import Iterator

from curator.checks._judged_gaps import judged_gaps
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.finding import Finding, Fix
from curator.text.terms import is_unspaced, terms
from curator.workspace.claims import Claim

_SENTENCE_ENDS = ".。!！"


def _run(given: CheckInput) -> Iterator[Finding]:
    judged = list(judged_gaps(given, "thin"))
    yield from judged
    for claim in given.claims:
        verdict = given.verdicts[claim]
        is_thin = verdict.name == "enriched" and claim.role in ("memory", "topic")
        is_named = any(finding.entry is claim.entry for finding in judged)
        if is_thin and not is_named and not _rewords(claim, verdict.detail):
            is_prose = claim.entry.form not in ("row", "code")
            fix = _enriched(claim.entry.text, verdict.detail) if is_prose else None
            message = "Its source also says how or why, which is what the agent will need."
            yield Finding("thin", claim.entry, "medium", message, verdict.evidence[:1], fix)


def _rewords(claim: Claim, detail: str) -> bool:
    """ "Via the hub's API" cannot be appended to "via API"."""
    said, added = terms(claim.entry.body), terms(detail)
    return added[0] in said and said[-1] == added[-1]


def _enriched(text: str, detail: str) -> Fix:
    sentence = text.rstrip().rstrip(_SENTENCE_ENDS)
    joint = "，" if is_unspaced(detail) else " "
    return Fix("enrich", sentence + joint + detail + text[len(sentence) :])


def _example(title: str, note: str, fixed: str = "") -> Example:
    days: dict[str, dict[str, str | None]] = {
        "2026-03-02": {"memory/2026-03-02.md": f"- {note}\n"},
        "2026-03-03": {"MEMORY.md": "- Fixed the thumbnail uploads.\n"},
    }
    return Example(title, days, "thumbnail" if fixed else "", fixed)


CHECK = Check(
    name="thin",
    summary="dropped a useful detail that its source has",
    explanation=(
        "A summary often keeps that something was solved and loses how. This check reports a short entry "
        "whose source says the same and goes on to give a cause or a remedy with a name or a value in it. "
        "The entry's verdict is `enriched`, and the fix appends the source's own words. "
        "A judge can report other dropped details."
    ),
    run=_run,
    examples=(
        _example(
            "The remedy was left behind",
            "Fixed the thumbnail uploads by setting client_max_body_size to 20 MB.",
            "client_max_body_size",
        ),
        _example("The source adds nothing to act on", "Fixed the thumbnail uploads after lunch."),
    ),
)
