"""What a decision is about: found in a report by its id, and described for the journal."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from curator.checks.scan.decisions import evidence_marks
from curator.corvin.finding import ARCHIVE, Finding, Fix
from curator.corvin.grouping import unfolded
from curator.corvin.report import Report
from curator.edits.results import Outcome, Result, Source
from curator.errors import CuratorError
from curator.text.credentials import mask
from curator.workspace.entry import Entry
from curator.workspace.journal import Record
from curator.workspace.journal.store import new_id

BY_HAND = "manual"
"""Stands for the check, where the owner chose an entry that no check reported."""

_GONE = "no finding has this id now: its entry has changed or gone since the scan"
_FINDING_ID = re.compile("[0-9a-f]{8}")
_PLACE = re.compile(r"(.+):([0-9]{1,9})", re.DOTALL)


def act_on(report: Report, ids: Iterable[str], act: Callable[[list[Finding]], Result]) -> Result:
    """An id changes with its entry, so one that is no longer found is refused, and the others go on."""
    known = _findings_by_id(report)
    wanted = list(dict.fromkeys(ids))
    if wrong := [key for key in wanted if not _FINDING_ID.fullmatch(key)]:
        raise CuratorError(f"{wrong[0]} is not the id of a finding; `curator scan` shows the ids.")
    found = [known[key] for key in wanted if key in known]
    result = act(found) if found else Result(())
    outcomes = iter(result.outcomes)
    ordered = [next(outcomes) if key in known else Outcome(key, "refused", "", 0, _GONE) for key in wanted]
    return replace(result, outcomes=tuple(ordered))


def find_entries(report: Report, ids: Iterable[str]) -> list[Entry]:
    entries = [each.claim.entry for each in report.entries]
    entries += [heading for document in report.documents.values() for heading in document.headings]
    known = {entry.id: entry for entry in entries}
    known |= {key: found.entry for key, found in _findings_by_id(report).items() if found.entry.id in known}

    def find(key: str) -> Entry:
        place = _PLACE.fullmatch(key)
        there = (e for e in entries if place and e.file == place[1] and e.holds(int(place[2])))
        if entry := known.get(key) or next(there, None):
            return entry
        raise CuratorError(
            f"{key} names no entry of a memory file; give an id, or a place like MEMORY.md:12."
        )

    return list(dict.fromkeys(map(find, ids)))


def reworded(finding: Finding, text: str) -> Finding:
    """The finding with the owner's text as its fix. No text at all archives the entry."""
    fix, text = finding.fix, text.rstrip()
    if finding.members:
        ids = ", ".join(found.id for found in finding.members)
        raise CuratorError(f"Your own text can replace one entry at a time; give one of {ids}.")
    if fix and fix.parts:
        worded = [part for part in fix.parts if part.new] or fix.parts
        if len(worded) > 1 or (fix.action in ("move", "merge") and not text):
            raise CuratorError("One text cannot stand for this fix. Edit its entries or its section instead.")
        parts = tuple(part._replace(new=text) if part is worded[0] else part for part in fix.parts)
        action = "condense" if fix.action == "archive" and text else fix.action
        return replace(finding, fix=replace(fix, action=action, text=text, parts=parts))
    if fix and fix.action in ("promote", "move"):
        if not text:
            raise CuratorError("The text is empty. To leave things as they are, reject the finding.")
        return replace(finding, fix=replace(fix, text=text))
    if not text:
        return replace(finding, fix=ARCHIVE)
    return replace(finding, fix=Fix(fix.action if fix and fix.text else "update", text))


def name_asked(finding: Finding) -> str:
    return finding.entry.id if finding.check == BY_HAND else finding.id


class Describer:
    """Writes down what was known when a batch of decisions was made, for a ranker to learn from."""

    def __init__(self, report: Report, source: Source) -> None:
        self._report = report
        self._common = {"batch": new_id(), "source": source, "day": report.as_of.isoformat()}
        self._assessments = {each.claim.entry: each for each in report.entries}
        self._proposed = _findings_by_id(report)

    def entry(self, entry: Entry) -> Record:
        fields: Record = {"file": entry.file, "line": entry.first, "entry": entry.id, "old": entry.text}
        if assessed := self._assessments.get(entry):
            fields["assessment"] = {
                "role": assessed.claim.role,
                "kind": assessed.claim.kind,
                "written": assessed.claim.written.isoformat(),
                "verdict": assessed.verdict.name,
                "staleness": assessed.staleness.value,
                "decay": assessed.decay.value,
            }
        return self._common | fields

    def finding(self, finding: Finding) -> Record:
        """As the scan proposed it, whatever the owner made of its fix."""
        fix = self._proposed.get(finding.id, finding).fix
        facts = {
            "id": finding.id,
            "check": finding.check,
            "confidence": finding.confidence,
            "message": finding.message,
            "action": fix and fix.action,
            "proposed": fix and fix.text,
        }
        facts |= {"model": finding.model} if finding.model else {}
        return self.entry(finding.entry) | {"finding": facts | evidence_marks(finding)}

    def group(self, finding: Finding) -> list[Record]:
        """The finding itself, or each member of a group."""
        mark = {"group": finding.id} if finding.members else {}
        return [self.finding(found) | mark for found in finding.members or [finding]]

    def fix(self, finding: Finding, fix: Fix) -> Record:
        fields = {"action": fix.action, "new": mask(fix.text, self._report.known_credentials)}
        if fix.parts:
            # It is no decision on its first entry, which may well stay.
            fields |= {"entry": finding.id, "old": "\n".join(part.old for part in fix.parts if part.old)}
        if fix.action == "promote":
            fields |= {"file": fix.target, "old": ""}
        return self.finding(finding) | fields


def _findings_by_id(report: Report) -> dict[str, Finding]:
    return {
        found.id: found
        for found in (
            *(each.finding for each in report.set_aside),
            *report.folded,
            *unfolded(report.findings),
            *report.findings,
        )
    }
