"""The fixes that the owner lets a run make unasked."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from curator.corvin.finding import Finding
from curator.corvin.report import Report
from curator.service import review
from curator.service.review import Diff, Operation, Result, Source
from curator.text.plain import split_lines
from curator.workspace import Workspace
from curator.workspace.journal import Journal
from curator.workspace.journal.decisions import read_decisions
from curator.workspace.loading import read_file

SOURCE: Source = "bootstrap"
MOST_OF_A_FILE = 0.1
_RECENT = timedelta(days=7)

Sizes = Counter[tuple[str, str]]
"""By file and unit: `lines` that are not blank, or `characters`."""


def apply_unasked(report: Report) -> Result:
    """The worst first, as far as they fit. The others stay in the queue."""
    texts = {file.name: split_lines(read_file(file).text) for file in report.workspace.static}
    whole = sum((_sizes(name, lines) for name, lines in texts.items()), Sizes())

    def cost(ids: list[str]) -> Sizes | None:
        tried = review.apply(report, ids, dry_run=True, source=SOURCE)
        diffs = (diff for outcome in tried.outcomes for diff in outcome.diffs if diff.file in texts)
        return sum((_changed(diff, texts[diff.file]) for diff in diffs), Sizes()) if tried.ok else None

    def fits(sizes: Sizes) -> bool:
        return all(size <= MOST_OF_A_FILE * whole[key] for key, size in sizes.items())

    chosen, spent = [], Sizes()
    for found in _candidates(report):
        if (alone := cost([found.id])) is not None and fits(spent + alone):
            chosen.append(found.id)
            spent += alone
    # Together, fixes can overlap, or take along a heading that each would have left.
    while chosen and ((together := cost(chosen)) is None or not fits(together)):
        chosen.pop()
    return review.apply(report, chosen, source=SOURCE)


def recently_applied(workspace: Workspace) -> list[Operation]:
    return [
        each
        for each in review.log(workspace)
        if each.source == SOURCE
        and each.kind in ("edit", "overlay")
        and each.state == "active"
        and datetime.now(UTC) - each.time < _RECENT
    ]


def _candidates(report: Report) -> list[Finding]:
    """Never an entry that the owner has pinned, or has put back after a fix."""
    fixes = [each for each in read_decisions(Journal(report.workspace)) if each.kind in ("edit", "overlay")]
    put_back = {(each.file, each.old) for each in fixes if each.state == "undone"}
    static = {file.name for file in report.workspace.static}
    return [
        found
        for found in report.findings
        if found.check in report.workspace.settings.auto_apply
        and found.confidence == "high"
        and found.is_safe
        and found.file in static
        and found.entry.id not in report.pinned
        and (found.file, found.entry.text) not in put_back
    ]


def _changed(diff: Diff, lines: list[str]) -> Sizes:
    """The larger of what leaves and what comes. A diff hides credentials, so the file gives what leaves."""
    removed, added, at = [], [], 0
    for line in diff.text.split("\n")[2:]:
        if line.startswith("@@"):
            at = max(0, int(line.split()[1][1:].partition(",")[0]) - 1)
        elif line.startswith("+"):
            added.append(line[1:])
        else:
            removed += lines[at : at + 1] if line.startswith("-") else []
            at += 1
    return _sizes(diff.file, removed) | _sizes(diff.file, added)


def _sizes(file: str, lines: Iterable[str]) -> Sizes:
    filled = [line for line in lines if line.strip()]
    return Counter({(file, "lines"): len(filled), (file, "characters"): sum(map(len, filled))})
