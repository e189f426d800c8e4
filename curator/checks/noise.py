"""Log lines, fragments and one-off statuses."""

from collections.abc import Iterator

from curator.checks._logs import Noise, find_noise
from curator.checks.check import Audit, Check, Example
from curator.checks.finding import ARCHIVE, Finding


def _run(audit: Audit) -> Iterator[Finding]:
    def by_position() -> list[tuple[int, Noise]]:
        at = {claim: position for position, claim in enumerate(audit.claims)}
        return [(at[claim], noise) for claim, noise in find_noise(audit.claims).items()]

    for position, noise in audit.remembered("noise", by_position):
        yield Finding("noise", audit.claims[position].entry, noise.confidence, noise.reason, fix=ARCHIVE)


def _example(title: str, memory: str, flagged: str = "") -> Example:
    return Example(title, {"2026-03-03": {"MEMORY.md": memory}}, flagged)


_TAG = "[score=0.812 recalls=0 avg=0.620 source=memory/2026-03-01.md:4-4]"

CHECK = Check(
    name="noise",
    summary="is a log line, a fragment or a one-off status",
    explanation=(
        "A memory file is read at every start, so a line that only says how one day went costs room and "
        "teaches nothing. This check reports fragments that the host promoted from a diary, routine runs "
        "under dated headings, lists of commits, and all-clears from one moment.\n\n"
        "Rules, preferences, decisions, lessons and milestones are left alone, even when the host promoted "
        "them. So are identity and instruction files, tables and code. The fix moves the entry to the "
        "archive, where the agent can still search for it."
    ),
    run=_run,
    examples=(
        _example("A fragment that the host promoted", f"- **Steps taken:** {_TAG}\n", "Steps taken"),
        _example(
            "A routine run",
            "## 2026-03-02\n- The backup job ran normally.\n- Decided to keep backups for 90 days.\n",
            "backup job",
        ),
        _example("A list of commits", "## Commits\n- 4e1f9ab: tidy the invoice template\n", "4e1f9ab"),
        _example("A promoted line that is a lasting rule", f"- Never deploy the shop on a Friday. {_TAG}\n"),
        _example(
            "A timeline of milestones",
            "## Timeline\n- 2026-02-03: launched the shop\n- 2026-02-20: first wholesale customer\n",
        ),
    ),
)
