"""All that an agent may change: it records a new memory, or proposes a change. It decides nothing."""

from dataclasses import replace
from typing import NamedTuple

from curator.checks import proposed
from curator.checks.scan.decisions import with_decisions
from curator.corvin.finding import Finding, Fix
from curator.corvin.report import Assessment, Report
from curator.edits import applying
from curator.edits.results import Options, Outcome
from curator.edits.targets import BY_HAND, Describer, find_entries
from curator.errors import CuratorError
from curator.retrieval.passage import Citation
from curator.service.recall import novelty
from curator.text.credentials import mask
from curator.text.hidden import without_hidden
from curator.text.plain import LINE_MARKER, plain
from curator.text.terminal import printable
from curator.workspace.entry import Entry
from curator.workspace.journal import Journal
from curator.workspace.journal.proposals import Proposal

USUAL_SECTION = "Notes"
MOST_WAITING = 25

_WRITE = Options(dry_run=False, commit=False, write_anyway=False, source="agent")
_TRY = _WRITE._replace(dry_run=True)
_DECIDED = {
    "rejected": "the owner has rejected this change",
    "snoozed": "the owner has put this change off",
    "pinned": "the owner has pinned this entry",
    "overlaid": "the owner has already accepted a fix for this entry",
    "settled": "it would take back a fix that the owner accepted",
}


class Recorded(NamedTuple):
    outcome: Outcome | None
    """None when the memory holds the claim already."""
    earlier: list[Citation]


def assessment_of(report: Report, key: str) -> Assessment:
    """`key` is an entry's id, a finding's id, or FILE:LINE."""
    [entry] = find_entries(report, [key])
    return next(each for each in report.entries if each.claim.entry is entry)


def record(report: Report, text: str, *, role: str = "memory", section: str = USUAL_SECTION) -> Recorded:
    """Add one entry to the file with this role, if the memory lacks it. Raises CuratorError."""
    workspace = report.workspace
    file = next((file for file in workspace.static if file.role == role), None)
    if file is None:
        raise CuratorError(f"This workspace has no {role.upper()}.md yet. Start it with your own tools.")
    for each in (text, section):
        _require_fit_for_memory(each, report)
    words = " ".join(LINE_MARKER.sub("", text.strip(), count=1).split())
    # Promoting a fact from the diaries is what memory is for, so the record does not count against it.
    if earlier := novelty(words, workspace.root, memory_only=True):
        return Recorded(None, earlier)
    entry = Entry(file.name, 0, 0, "item", f"- {words}", plain(words), (plain(section),))
    fix = Fix("promote", entry.text, file.name)
    finding = Finding(BY_HAND, entry, "high", "Recorded by the agent.", fix=fix)
    [outcome] = applying.apply(report, [finding], _TRY).outcomes
    # As an overlay, the text would reach the prompt unseen by both the owner and OpenClaw's safeguard.
    if file.is_host_maintained:
        raise CuratorError(f"The claim is new, but was not written: the host rewrites {file.name} by itself.")
    if outcome.status == "overlaid":
        raise CuratorError(
            f"The claim is new, but was not written: OpenClaw can stop loading {file.name} if another "
            "program edits it. Add it with your own edit tool, in a turn without an MCP call."
        )
    [outcome] = applying.apply(report, [finding], _WRITE).outcomes
    if outcome.status == "refused":
        raise CuratorError(f"Nothing was written: {outcome.message}.")
    return Recorded(outcome, [])


def propose(report: Report, key: str, text: str, reason: str) -> Finding:
    """Put a change in the owner's queue; no text proposes to archive the entry. Raises CuratorError."""
    if proposed.NAME in report.workspace.settings.disabled_checks:
        raise CuratorError("The owner has switched proposals off.")
    assessed = assessment_of(report, key)
    entry = assessed.claim.entry
    if assessed.claim.role == "diary":
        raise CuratorError(f"{entry.file} is a diary, which is a record and is not corrected.")
    if text:
        _require_fit_for_memory(text, report, entry.text)
    elif entry.end > entry.last:
        raise CuratorError("Other entries are nested under this one, and would be archived with it.")
    reason = mask(without_hidden(reason), report.known_credentials)
    proposal = Proposal(entry.id, entry.text, text and _with_marker(text, entry), reason)
    finding = proposed.as_finding(proposal, entry, assessed.verdict)
    if any(found.id == finding.id for found in report.findings):
        return finding
    _require_worth_asking(report, finding)
    answered = next((found.id for found in report.findings if found.id == key), None)
    fields = Describer(report, "agent").entry(entry) | proposal._asdict()
    Journal(report.workspace).append("proposal", **fields, answers=answered)
    return finding


def _require_worth_asking(report: Report, finding: Finding) -> None:
    waiting = [f for f in report.findings if f.check == proposed.NAME and f.entry is not finding.entry]
    if len(waiting) >= MOST_WAITING:
        raise CuratorError(f"Nothing was proposed: {len(waiting)} proposals are waiting for the owner.")
    if aside := with_decisions(replace(report, findings=[finding], set_aside=())).set_aside:
        raise CuratorError(f"Nothing was proposed: {_DECIDED[aside[0].why]}.")
    [outcome] = applying.apply(report, [finding], _TRY).outcomes
    if outcome.status == "refused":
        raise CuratorError(f"Nothing was proposed: {outcome.message}.")


def _require_fit_for_memory(text: str, report: Report, old: str = "") -> None:
    if mask(text, report.known_credentials) != text:
        raise CuratorError("The text holds a credential. Say where it is kept instead.")
    if printable(without_hidden(text)) != text or text.count("<!--") > old.count("<!--"):
        raise CuratorError("The text holds invisible characters or a comment, which the owner would not see.")
    if not any(map(str.isalnum, plain(text))):
        raise CuratorError("The text has no words.")


def _with_marker(text: str, entry: Entry) -> str:
    """An item stays an item at its depth, whether or not the agent gave the marker."""
    marker = LINE_MARKER.match(entry.text)
    if entry.form != "item" or marker is None:
        return text.rstrip()
    return marker[0] + LINE_MARKER.sub("", text.strip(), count=1)
