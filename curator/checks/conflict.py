"""Entries that disagree with a newer entry."""

from collections import defaultdict
from collections.abc import Iterator

from curator.checks._log_lines import find_noise
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.changes import find_restated
from curator.corvin.finding import ARCHIVE, Finding, cite_claim
from curator.corvin.subjects import is_titled_apart, known_terms
from curator.corvin.verdict import Confidence
from curator.text.clauses import analyse
from curator.workspace.claims import Claim

_FEWEST_WORDS = 2


def _run(given: CheckInput) -> Iterator[Finding]:
    by_wording: dict[frozenset[str], list[Claim]] = defaultdict(list)
    # A log line is archived in its turn, and cannot stand in for another entry.
    logs = dict(find_noise(given.claims))
    for claim in (claim for claim in given.claims if claim not in logs):
        if claim.role != "instructions" and claim.entry.form != "code" and claim.kind != "event":
            analysis = analyse(claim.entry.body)
            if analysis.values and len(analysis.words) >= _FEWEST_WORDS:
                by_wording[frozenset(word.key for word in analysis.words)].append(claim)
    # A line that stands three times or more is a field of some form, and speaks of its own section each time.
    for pair in (same for same in by_wording.values() if len(same) == 2):
        older, newer = sorted(pair, key=lambda claim: claim.written)
        values = find_restated(older, newer.entry.body, given.index)
        if values and older.written < newer.written and not _are_apart(older, newer):
            place = "line " if newer.entry.file == older.entry.file else f"{newer.entry.file}:"
            old, new = (value.text for value in values)
            message = f"It says {old}, but a later entry ({place}{newer.entry.first}) says {new}."
            confirmed = given.verdicts[older].confirmed
            confidence: Confidence = "low" if confirmed and confirmed > newer.written else "medium"
            # Updating the value would only turn a conflict into a duplicate.
            fix = ARCHIVE if older.entry.end <= older.entry.last else None
            yield Finding("conflict", older.entry, confidence, message, (cite_claim(newer),), fix)


def _are_apart(one: Claim, other: Claim) -> bool:
    """Whether each stands under a heading of its own, and says too little to name a thing by itself."""
    has_own = is_titled_apart(one, known_terms(other)) and is_titled_apart(other, known_terms(one))
    return has_own and not any(word.is_name for word in analyse(one.entry.body).words)


_OLD = "- The nightly export starts at 02:00.\n"

CHECK = Check(
    name="conflict",
    summary="disagrees with another entry",
    explanation=(
        "A correction was written down and the original stayed, so the agent reads both. This check reports "
        "the older of two entries that are the same sentence with another value. Entries under the headings "
        "of different things do not disagree. Where the record later bore the older entry out, the "
        "confidence is low. Disagreement in other words takes a judge."
    ),
    run=_run,
    examples=(
        Example(
            "A correction was appended",
            {
                "2026-03-02": {"MEMORY.md": _OLD},
                "2026-03-09": {"MEMORY.md": f"{_OLD}\n## Jobs\n- The nightly export starts at 03:30.\n"},
            },
            "02:00",
        ),
        Example(
            "One setting of two machines",
            {
                "2026-03-02": {"MEMORY.md": "## Athena\n- Postgres 15\n"},
                "2026-03-09": {"MEMORY.md": "## Athena\n- Postgres 15\n\n## Borealis\n- Postgres 16\n"},
            },
        ),
    ),
)
