"""Decisions that change no file: reject, snooze and pin."""

from datetime import date

from curator.corvin.finding import Finding
from curator.corvin.report import Report
from curator.edits.results import Outcome, Result, Source, Status
from curator.edits.targets import Describer
from curator.edits.transaction import Ledger
from curator.workspace.entry import Entry
from curator.workspace.journal import Record


def reject(report: Report, findings: list[Finding], source: Source) -> Result:
    describe = Describer(report, source)
    subjects = {found.id: describe.group(found) for found in findings}
    return _record(report, "reject", "rejected", "set aside until there is new evidence", subjects)


def snooze(report: Report, findings: list[Finding], until: date, source: Source) -> Result:
    describe = Describer(report, source)
    day = {"until": until.isoformat()}
    subjects = {found.id: [each | day for each in describe.group(found)] for found in findings}
    return _record(report, "snooze", "snoozed", f"set aside until {until}", subjects)


def pin(report: Report, entries: list[Entry], source: Source, *, pinned: bool) -> Result:
    describe = Describer(report, source)
    subjects = {entry.id: [describe.entry(entry)] for entry in entries}
    if pinned:
        return _record(report, "pin", "pinned", "will not be proposed for the archive", subjects)
    return _record(report, "unpin", "unpinned", "may be proposed for the archive", subjects)


def _record(
    report: Report, kind: str, status: Status, summary: str, subjects: dict[str, list[Record]]
) -> Result:
    ledger, outcomes = Ledger(report.workspace), []
    with ledger.writing():
        for key, records in subjects.items():
            operations = [ledger.perform(kind, [], summary=summary, **fields) for fields in records]
            fields, operation = records[0], operations[0]
            outcomes.append(Outcome(key, status, fields["file"], fields["line"], summary, operation))
    return Result(tuple(outcomes), tuple(ledger.notes))
