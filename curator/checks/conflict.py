"""Entries that disagree with a newer entry."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, combinations

from curator.checks._company import are_together, file_of
from curator.checks._log_lines import find_noise
from curator.checks._opposite_rules import label_of, opposite_rules
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.changes import find_restated
from curator.corvin.finding import ARCHIVE, Finding, cite_claim
from curator.corvin.subjects import is_titled_apart, known_terms
from curator.corvin.verdict import Confidence
from curator.text.clauses import analyse
from curator.workspace.claims import Claim

_FEWEST_WORDS, _MOST_FILES = 2, 40


def _run(given: CheckInput) -> Iterator[Finding]:
    # A log line is archived in its turn, and cannot stand in for another entry.
    logs = dict(find_noise(given.claims))
    claims = [claim for claim in given.claims if claim not in logs]
    return iter(
        {each.entry: each for each in chain(_of_rules(given, claims), _of_values(given, claims))}.values()
    )


def _of_rules(given: CheckInput, claims: list[Claim]) -> Iterator[Finding]:
    """Only the owner knows which of two rules is meant, so there is no fix."""
    for pair in opposite_rules(claims):
        older, newer = sorted(pair, key=lambda claim: (claim.written, claim.entry.first))
        files = [file_of(claim, given.workspace) for claim in pair]
        # An index line's label is only the title of its topic.
        labels = {label_of(claim) for claim, file in zip(pair, files, strict=True) if not file.is_index}
        is_one_file = files[0] == files[1]
        has_own_case = len(labels - {""}) > 1 or older.entry.parents != newer.entry.parents
        if are_together(*files) and not has_own_case and not (is_one_file and _are_apart(older, newer)):
            message = f"Another rule ({_place(newer, older)}) says the opposite: “{cite_claim(newer).quote}”"
            yield Finding("conflict", older.entry, "medium", message, (cite_claim(newer),))


def _place(claim: Claim, seen_from: Claim) -> str:
    file = claim.entry.file
    return f"{'line ' if file == seen_from.entry.file else f'{file}:'}{claim.entry.first}"


def _rivals(given: CheckInput, same: list[Claim]) -> list[tuple[Claim, Claim]]:
    """Among entries of the same wording."""
    if not 1 < len(same) <= _MOST_FILES:
        return []
    files = {claim: file_of(claim, given.workspace) for claim in same}
    pairs = [pair for pair in combinations(same, 2) if are_together(*map(files.__getitem__, pair))]
    # A line that stands three times or more is a field of some form, and speaks of its own section each time.
    counts = Counter(chain.from_iterable(pairs))
    return [
        (one, other)
        for one, other in pairs
        if counts[one] == counts[other] == 1
        # Instructions give each procedure its own values.
        and (files[one] != files[other] or one.role != "instructions")
    ]


def _of_values(given: CheckInput, claims: list[Claim]) -> Iterator[Finding]:
    by_wording: dict[frozenset[str], list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.entry.form != "code" and claim.kind != "event":
            analysis = analyse(claim.entry.body)
            if analysis.values and len(analysis.words) >= _FEWEST_WORDS:
                by_wording[frozenset(word.key for word in analysis.words)].append(claim)
    for pair in (pair for same in by_wording.values() for pair in _rivals(given, same)):
        older, newer = sorted(pair, key=lambda claim: claim.written)
        values = find_restated(older, newer.entry.body, given.index)
        if values and older.written < newer.written and not _are_apart(older, newer):
            old, new = (value.text for value in values)
            message = f"It says {old}, but a later entry ({_place(newer, older)}) says {new}."
            confirmed = given.verdicts[older].confirmed
            old_file, new_file = (file_of(claim, given.workspace) for claim in (older, newer))
            # A part of a project may have a value of its own.
            is_doubtful = (confirmed and confirmed > newer.written) or old_file.scope != new_file.scope
            confidence: Confidence = "low" if is_doubtful else "medium"
            # What a team shares does not give way to a note that only one of them has.
            stays = (older.role == "instructions" and new_file.private) or old_file.scope != new_file.scope
            # Updating the value would only turn a conflict into a duplicate.
            fix = ARCHIVE if older.entry.end <= older.entry.last and not stays else None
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
        "confidence is low. It also reports a rule that forbids what another demands in the same words. "
        "Disagreement in other words takes a judge.\n\n"
        "Files are compared if they are in a prompt together, which those of sibling folders are not."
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
            "A rule against a rule",
            {
                "2026-03-02": {"AGENTS.md": "- Always ask before sending invoices.\n", "MEMORY.md": _OLD},
                "2026-03-09": {"MEMORY.md": f"{_OLD}- Don't ask before sending invoices.\n"},
            },
            "Always ask",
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
