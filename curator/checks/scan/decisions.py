"""Keep out of a report what the owner has already decided."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from curator.corvin.blocks import sparing, staying_of
from curator.corvin.finding import Finding
from curator.corvin.report import Report, SetAside, Why
from curator.errors import Problem
from curator.retrieval.passage import Citation
from curator.text.plain import plain
from curator.workspace import Workspace
from curator.workspace.journal import Journal, JournalError, Record
from curator.workspace.journal.decisions import Decision, field, pins, read_decisions, standing
from curator.workspace.journal.overlays import is_waiting, read_overlays
from curator.workspace.loading import read_file

# A pin keeps an entry in place. It does not make it true.
_SAID_OF_PINNED = ("outdated", "conflict", "dead-ref", "untrusted")


def evidence_marks(finding: Finding) -> Record:
    """Enough to tell later whether the evidence has grown."""
    days = [cited.date.isoformat() for cited in finding.evidence if cited.date]
    return {"quotes": [_mark(cited) for cited in finding.evidence], "latest": max(days, default="")}


def with_decisions(report: Report) -> Report:
    try:
        decisions = read_decisions(Journal(report.workspace))
    except JournalError as error:
        name = report.workspace.name_of(report.workspace.state_dir)
        problem = Problem(name, f"was skipped, so earlier decisions are ignored: {error}")
        return replace(report, problems=[*report.problems, problem])
    pinned = _pinned_ids(report, decisions)
    report = replace(report, findings=list(_spared(report, pinned)))
    if not decisions:
        return report
    sieve = _Sieve(report.workspace, decisions, pinned, report.as_of)
    findings, aside = [], []
    for finding in report.findings:
        if why := sieve.why_aside(finding):
            aside.append(SetAside(finding, why))
        else:
            is_spared = _takes_a_pin(finding, report, pinned)
            findings.append(replace(finding, fix=None) if is_spared else finding)
    return replace(report, findings=findings, set_aside=tuple(aside), pinned=pinned)


def _spared(report: Report, pinned: frozenset[str]) -> Iterator[Finding]:
    """A block that holds only rules and pinned entries is no finding."""
    for found in report.findings:
        if not found.is_block:
            yield found
            continue
        staying = staying_of((each.claim for each in report.entries), found.file, pinned)
        if (spared := sparing(found, report.documents[found.file], staying)).fix:
            yield spared


def _pinned_ids(report: Report, decisions: list[Decision]) -> frozenset[str]:
    held = pins(decisions)
    ids, texts = {pin.entry for pin in held}, {(pin.file, pin.text) for pin in held}
    entries = (each.claim.entry for each in report.entries if held)
    return frozenset(entry.id for entry in entries if entry.id in ids or (entry.file, entry.text) in texts)


class _Sieve:
    def __init__(
        self, workspace: Workspace, decisions: list[Decision], pinned: frozenset[str], today: date
    ) -> None:
        self._pinned, self._today = pinned, today.isoformat()
        self._by_finding: dict[str, list[Decision]] = defaultdict(list)
        for each in standing(decisions, "reject", "snooze"):
            self._by_finding[field(each.finding, "id", "")].append(each)
        self._changes = {
            (each.file, plain(each.old), plain(each.new)): each
            for each in standing(decisions, "edit", "overlay")
        }
        overlays = read_overlays(decisions)
        files = filter(None, map(workspace.file, {overlay.file for overlay in overlays}))
        texts = {file.name: read_file(file).text for file in files}
        waiting = {each.id for each in overlays if each.file in texts and is_waiting(each, texts[each.file])}
        self._overlaid = {
            (each.entry, each.record.get("action") == "redact") for each in decisions if each.id in waiting
        }

    def why_aside(self, finding: Finding) -> Why | None:
        if (
            finding.id if finding.is_block else finding.entry.id,
            finding.check == "secret",
        ) in self._overlaid:
            return "overlaid"
        earlier = self._by_finding.get(finding.id, [])
        if any(each.kind == "reject" and not _has_news(finding, each) for each in earlier):
            return "rejected"
        snoozes = [field(each.record, "until", "") for each in earlier if each.kind == "snooze"]
        if snoozes and snoozes[-1] > self._today:
            return "snoozed"
        if finding.entry.id in self._pinned and _removes(finding) and finding.check not in _SAID_OF_PINNED:
            return "pinned"
        return "settled" if self._takes_back(finding) else None

    def _takes_back(self, finding: Finding) -> bool:
        fix = finding.fix
        if fix is None or fix.action == "redact" or fix.parts:
            return False
        now = (fix.target, "") if fix.action == "promote" else (finding.file, plain(finding.entry.text))
        earlier = self._changes.get((now[0], plain(fix.text), now[1]))
        if earlier is None:
            return False
        # A value can really change back, and then a later note says so.
        since = field(earlier.finding, "latest", "") or field(earlier.record, "day", "")
        return not any(cited.date and cited.date.isoformat() > since for cited in finding.evidence)


def _removes(finding: Finding) -> bool:
    return finding.fix is not None and not finding.fix.text and not finding.is_block


def _takes_a_pin(finding: Finding, report: Report, pinned: frozenset[str]) -> bool:
    """Whether its fix would take a pinned entry out of the prompt: to the archive, or to a topic file."""
    if finding.entry.id in pinned and _removes(finding):
        return True
    if finding.check != "unloaded" or not finding.fix or finding.fix.action != "move":
        return False
    first, last = finding.lines
    return any(e.id in pinned and first <= e.first <= last for e in report.documents[finding.file].entries)


def _has_news(finding: Finding, rejection: Decision) -> bool:
    """An older note that only now ranks among the evidence is not news."""
    seen, latest = field(rejection.finding, "quotes", []), field(rejection.finding, "latest", "")
    return any(
        _mark(cited) not in seen and (cited.date is None or cited.date.isoformat() >= latest)
        for cited in finding.evidence
    )


def _mark(cited: Citation) -> str:
    return hashlib.sha256(cited.quote.encode("utf-8", "replace")).hexdigest()[:12]
