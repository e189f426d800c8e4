"""What a review has gained since it began, and what its queue still offers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from curator.corvin.finding import Finding
from curator.corvin.grouping import unfolded
from curator.corvin.report import Report
from curator.hosts import Fit
from curator.service.sections import entries_covered
from curator.workspace import WorkspaceFile
from curator.workspace.entry import Entry
from curator.workspace.journal import Journal
from curator.workspace.journal.decisions import Decision, read_decisions, standing

UNTRUE = ("outdated", "conflict", "expired", "dead-ref")
"""The checks whose entries would mislead the agent."""

Unit = Literal["character", "line"]


class Room(NamedTuple):
    file: str
    left: int
    """Below zero where the file is over its host's limit."""
    unit: Unit


class Gain(NamedTuple):
    untrue: int
    """Entries."""
    growth: int
    """Characters, over all memory files. Below zero where they shrink."""
    size: int
    """What they then come to."""
    room: Room | None
    """None where the host limits no file."""


class Gains(NamedTuple):
    so_far: Gain
    on_offer: Gain
    """Estimated from the fixes' texts, since a dry run of them all takes as long as a scan."""


class _Growth(NamedTuple):
    file: str
    characters: int
    lines: int


class Tally:
    """Lasts for one review, and is shown each of its reports in turn."""

    def __init__(self) -> None:
        self._first_size: int | None = None
        self._earlier: set[str] = set()
        self._doubted: dict[str, Entry] = {}
        self._mended = 0

    def note(self, report: Report) -> None:
        """Reads the journal, so that a fix counts only while it stands. Raises CuratorError."""
        decisions = read_decisions(Journal(report.workspace))
        if self._first_size is None:
            self._first_size, self._earlier = _size(report), {each.id for each in decisions}
        self._doubted |= _untrue(report, report.findings)
        fixes = [each for each in standing(decisions, "edit", "overlay") if each.id not in self._earlier]
        self._mended = sum(any(_mends(fix, entry) for fix in fixes) for entry in self._doubted.values())

    def gains(self, report: Report, fits: Mapping[str, Fit], waiting: Iterable[Finding]) -> Gains:
        queue = [each for each in waiting if each.confidence != "low"]
        names = {file.name for file in report.workspace.static}
        growths = [each for each in _growths(report, queue) if each.file in names]
        size, offered = _size(report), sum(each.characters for each in growths)
        grown = 0 if self._first_size is None else size - self._first_size
        file = _tightest(report, fits)
        now, then = (file and _room(report, file, fits[file.name], each) for each in ([], growths))
        return Gains(
            Gain(self._mended, grown, size, now),
            Gain(len(_untrue(report, queue)), offered, size + offered, then),
        )


def _untrue(report: Report, findings: Iterable[Finding]) -> dict[str, Entry]:
    named = unfolded(findings)
    return {
        entry.id: entry for each in named if each.check in UNTRUE for entry in entries_covered(report, each)
    }


def _mends(fix: Decision, entry: Entry) -> bool:
    """The fix may be of the entry, or of a block around it. An entry that only moved is still untrue."""
    if fix.file != entry.file or fix.record.get("action") in ("move", "redact"):
        return False
    was_there, is_there = (f"\n{entry.text}\n" in f"\n{text}\n" for text in (fix.old, fix.new))
    return was_there and not is_there


def _size(report: Report) -> int:
    documents = (report.documents.get(file.name) for file in report.workspace.static)
    return sum(len("\n".join(each.lines)) for each in documents if each)


def _growths(report: Report, queue: Iterable[Finding]) -> Iterator[_Growth]:
    """Of two fixes for one line, only the first can be made."""
    taken: set[tuple[str, int]] = set()
    for finding in (each for found in queue for each in found.members or [found]):
        fix, document = finding.fix, report.documents.get(finding.file)
        if fix and fix.action == "promote":
            yield _growth(fix.target, [], fix.text)
        elif fix and document:
            changes = _replacements(finding)
            places = {(finding.file, line) for lines, _ in changes for line in lines}
            if taken.isdisjoint(places):
                taken |= places
                for lines, text in changes:
                    yield _growth(finding.file, document.lines[lines.start - 1 : lines.stop - 1], text)


def _replacements(finding: Finding) -> list[tuple[range, str]]:
    """The lines that the fix takes, and the text that it leaves in their place."""
    entry, fix = finding.entry, finding.fix
    assert fix
    if fix.parts:
        return [(range(part.first, part.last + 1), part.new) for part in fix.parts]
    if fix.action == "move":
        return [(range(finding.lines[0], finding.lines[1] + 1), fix.text)]
    return [(range(entry.first, (entry.last if fix.text else max(entry.last, entry.end)) + 1), fix.text)]


def _growth(file: str, old: Sequence[str], text: str) -> _Growth:
    new = text.split("\n") if text else []
    lines = len(new) - len(old)
    return _Growth(file, sum(map(len, new)) - sum(map(len, old)) + lines, lines)


def _tightest(report: Report, fits: Mapping[str, Fit]) -> WorkspaceFile | None:
    """A file that is cut, or else the one that the agent keeps adding to, or else the fullest."""

    def need(file: WorkspaceFile) -> tuple[bool, bool, float]:
        fit = fits[file.name]
        return bool(fit.cut), file.role == "memory", fit.size / max(fit.room, 1)

    limited = (file for file in report.workspace.static if file.name in fits.keys() & report.documents.keys())
    return max(limited, key=need, default=None)


def _room(report: Report, file: WorkspaceFile, fit: Fit, growths: Iterable[_Growth]) -> Room:
    """In lines, where the host counts those too and they run out first."""
    grown = Counter[Unit]()
    for each in growths:
        if each.file == file.name:
            grown.update({"character": each.characters, "line": each.lines})
    size = fit.size + grown["character"]
    if file.limit and (most := file.limit.lines):
        lines = file.limit.line_count("\n".join(report.documents[file.name].lines)) + grown["line"]
        if lines * fit.room > size * most:
            return Room(file.name, most - lines, "line")
    return Room(file.name, fit.room - size, "character")
