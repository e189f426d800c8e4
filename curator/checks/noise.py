"""Log lines, fragments and one-off statuses."""

from collections.abc import Iterator

from curator.checks._log_lines import find_noise
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.finding import Finding, Fix


def _run(given: CheckInput) -> Iterator[Finding]:
    for claim, (reason, confidence, is_the_hosts) in find_noise(given.claims):
        yield Finding("noise", claim.entry, confidence, reason, fix=Fix("archive", "", is_safe=is_the_hosts))


def _example(title: str, memory: str, flagged: str = "") -> Example:
    return Example(title, {"2026-03-03": {"MEMORY.md": memory}}, flagged)


_TAG = "[score=0.812 recalls=0 avg=0.620 source=memory/2026-03-01.md:4-4]"

CHECK = Check(
    name="noise",
    summary="is a log line, a fragment or a one-off status",
    explanation=(
        "A memory file is read at every start, so a line that only says how one day went costs room and "
        "teaches nothing. This check reports fragments that the host promoted from a diary, chat "
        "envelopes, log lines, and what a day-by-day log repeats or says of “today”.\n\n"
        "Rules, preferences and lessons are left alone, even when the host promoted "
        "them. So are identity and instruction files, and code. The fix moves the entry to the "
        "archive, where the agent can still search for it."
    ),
    run=_run,
    examples=(
        _example("A fragment that the host promoted", f"- **Steps taken:** {_TAG}\n", "Steps taken"),
        _example(
            "A daily report",
            "".join(f"## 2026-02-0{day}\n- Inbox: {day * 4} unread\n" for day in (1, 2, 3)),
            "Inbox: 8",
        ),
        _example("A promoted line that is a lasting rule", f"- Never deploy the shop on a Friday. {_TAG}\n"),
        _example(
            "A timeline of milestones",
            "## Timeline\n- 2026-02-03: launched the shop\n- 2026-02-20: first wholesale customer\n",
        ),
    ),
)
