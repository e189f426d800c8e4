"""Changes that an agent has proposed, for the owner to accept or reject."""

import json
from collections.abc import Iterator

from curator.checks.check import Check, CheckInput, Example
from curator.corvin.finding import ARCHIVE, Finding, Fix
from curator.corvin.verdict import Verdict
from curator.text.credentials import mask
from curator.text.hidden import without_hidden
from curator.workspace.entry import Entry
from curator.workspace.journal import Journal, JournalError
from curator.workspace.journal.decisions import field, read_decisions, standing
from curator.workspace.journal.proposals import Proposal, read_proposals

NAME = "proposed"


def as_finding(proposal: Proposal, entry: Entry, verdict: Verdict) -> Finding:
    wish = "a new wording" if proposal.new else "to archive this"
    message = f"The agent proposes {wish}, and gives this reason: “{' '.join(proposal.reason.split())}”"
    evidence = tuple(verdict.evidence) if verdict.name in ("contradicted", "enriched") else ()
    fix = Fix("update", proposal.new) if proposal.new else ARCHIVE
    # The wording is part of the id, so that the owner cannot accept one that they have not seen.
    return Finding(NAME, entry, "medium", message, evidence, fix, variant=proposal.new)


def _run(given: CheckInput) -> Iterator[Finding]:
    journal = Journal(given.workspace)
    try:
        proposals = read_proposals(journal)
        edits = standing(read_decisions(journal), "edit") if proposals else []
    except JournalError:
        # The scan reports a journal that cannot be read.
        return
    # A copy of an archived entry inherits its id, and must not inherit its proposal.
    accepted = {field(each.finding, "id", "") for each in edits}
    for claim in given.claims if proposals else ():
        proposal = proposals.get(claim.entry.id)
        if proposal and proposal.old == claim.entry.text:
            new, reason = (
                mask(without_hidden(text), given.index.known_credentials)
                for text in (proposal.new, proposal.reason)
            )
            finding = as_finding(
                proposal._replace(new=new, reason=reason), claim.entry, given.verdicts[claim]
            )
            if finding.id not in accepted:
                yield finding


def _example(title: str, today: str, flagged: str = "") -> Example:
    old, new = "- The depot opens at 06:30.", "- The depot opens at 07:00."
    entry = Entry("MEMORY.md", 1, 1, "item", old, old.removeprefix("- "))
    proposal = Proposal(entry.id, old, new, "Its sign says so.")
    record = {"v": 1, "type": "proposal", "id": "1", "time": "2026-03-02T09:00:00Z", **proposal._asdict()}
    files: dict[str, str | None] = {"MEMORY.md": today, ".curator/journal.jsonl": f"{json.dumps(record)}\n"}
    return Example(title, {"2026-03-02": files}, flagged, flagged and new)


CHECK = Check(
    name=NAME,
    summary="is one that an agent has proposed to change",
    explanation=(
        "An agent with curator's tools can propose a new wording for an entry, or to archive it. The "
        "proposal changes nothing until you apply it, and `apply --all` leaves it alone. Its reason is the "
        "agent's own, and curator has not checked it, so its confidence is never high.\n\n"
        "A later proposal for the same entry replaces the earlier one, and another wording has another id. A "
        "proposal lapses when its entry changes. One that you reject cannot be made again."
    ),
    run=_run,
    examples=(
        _example("The agent proposed another time", "- The depot opens at 06:30.\n", "opens at 06:30"),
        _example("The entry has changed since", "- The depot opens at 08:00.\n"),
    ),
)
