"""What the tabs show: the last report, less what has been decided since."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from curator.service.results import Assessment, Entry, Finding, Fit, Report
from curator.service.sections import entries_covered
from curator.service.source_lines import SourceLines
from curator_tui.queue import queue_of

Taken = list[tuple[int, Finding]]
"""Findings that left the queue, each with the position that it had."""


class ReviewState:
    def __init__(self, report: Report, fits: dict[str, Fit], earlier: Sequence[Finding] = ()) -> None:
        self.report = report
        self.fits = fits
        self.source_lines = SourceLines(report)
        self.findings = queue_of(report, earlier)
        self.pinned = set(report.pinned)
        self.archived: set[str] = set()
        """Entries that were sent to the archive after the scan."""
        self._assessments = {each.claim.entry.id: each for each in report.entries}

    def assessment_of(self, finding: Finding) -> Assessment | None:
        """None for a finding that covers several entries, or one outside the memory."""
        return None if finding.fix and finding.fix.parts else self._assessments.get(finding.entry.id)

    def entries_of(self, finding: Finding) -> list[Entry]:
        """Those of the memory that it covers."""
        return [entry for entry in entries_covered(self.report, finding) if entry.id in self._assessments]

    def is_pinned(self, entries: Sequence[Entry]) -> bool:
        return bool(entries) and all(entry.id in self.pinned for entry in entries)

    def with_inner_findings(self) -> list[Finding]:
        """Also those that the queue shows only as part of a block or group."""
        return [each for found in self.findings for each in (*(found.members or [found]), *found.absorbed)]

    def findings_among(self, entries: Iterable[Entry]) -> list[Finding]:
        ids = {entry.id for entry in entries}
        return [finding for finding in self.findings if finding.entry.id in ids]

    def findings_on(self, entry_id: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.entry.id == entry_id]

    def as_shown(self, seen: Iterable[Finding] = ()) -> Report:
        """The report with the queue as it stands, which may hold a finding that an undo brought back.

        Those that the owner has `seen` stay as they were, though a judge has given them another fix since.
        """
        by_id = {finding.id: finding for finding in seen}
        return replace(self.report, findings=[by_id.get(each.id, each) for each in self.findings])

    def take(self, findings: Iterable[Finding]) -> Taken:
        ids = {finding.id for finding in findings}
        taken = [(position, finding) for position, finding in enumerate(self.findings) if finding.id in ids]
        self.findings = [finding for finding in self.findings if finding.id not in ids]
        return taken

    def split(self, group: Finding) -> None:
        """Its members take its place, to be decided one by one."""
        at = self.findings.index(group)
        self.findings[at : at + 1] = group.members

    def put_back(self, taken: Taken) -> None:
        present = {finding.id for finding in self.findings}
        for position, finding in sorted(taken, key=lambda each: each[0]):
            if finding.id not in present:
                self.findings.insert(position, finding)
                present.add(finding.id)
