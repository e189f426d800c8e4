"""What the memory should hold, and does not."""

from collections.abc import Iterator

from curator.checks._judged_gaps import judged_gaps
from curator.checks._overwritten import overwritten
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.finding import Finding


def _run(given: CheckInput) -> Iterator[Finding]:
    yield from overwritten(given)
    yield from judged_gaps(given, "missing")


def _example(title: str, later: str, flagged: str = "", fixed: str = "") -> Example:
    days: dict[str, dict[str, str | None]] = {
        "2026-03-01": {"MEMORY.md": "- Be brief.\n- The Larkspur depot opens at 06:30.\n"},
        "2026-03-02": {"MEMORY.md": later},
    }
    return Example(title, days, flagged, fixed)


_VIEW = "[curator: a view of MEMORY.md, not the file.]\n\n- Be brief.\n[curator: Left out: 1 entry.]\n"

CHECK = Check(
    name="missing",
    summary="is not in the memory, though it should be",
    explanation=(
        "A judge names lasting facts, preferences and failed attempts that the notes have and "
        "the memory lacks. The fix adds one line under the fitting heading.\n\n"
        "Without a judge, this check reports a file that an agent replaced with its curated view. "
        "The fix puts the entries and credentials that were lost back in their places, from the last "
        "snapshot or commit."
    ),
    run=_run,
    examples=(
        _example("A view was written over the file", _VIEW, "a view of", "Larkspur depot"),
        _example("The owner deleted an entry", "- Be brief.\n"),
    ),
)
