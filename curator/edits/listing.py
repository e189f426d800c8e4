"""The journal as a log for people."""

from datetime import UTC, datetime
from typing import Literal, cast

from curator.edits.diffing import Diffs
from curator.edits.handoff import waiting_overlays
from curator.edits.results import Diff, Operation
from curator.edits.transaction import Ledger
from curator.errors import CuratorError
from curator.retrieval.known_credentials import remembered
from curator.text.credentials import mask_printed
from curator.text.credentials.fingerprints import Fingerprints
from curator.workspace import Workspace
from curator.workspace.journal import Journal
from curator.workspace.journal.decisions import KINDS, Decision, field, read_decisions


def operations(workspace: Workspace) -> list[Operation]:
    ledger = Ledger(workspace)
    ledger.note_finished()
    waiting_overlays(ledger)
    prints = remembered(workspace)
    return [_operation(decision, prints) for decision in reversed(read_decisions(ledger.journal))]


def diffs(workspace: Workspace, key: str) -> tuple[Diff, ...]:
    journal = Journal(workspace)
    for record in journal.records(*KINDS):
        if record["id"] == key:
            return Diffs.load(journal, record, remembered(workspace)).forward
    raise CuratorError(f"The journal has no operation {key}; `curator log` lists the ids.")


def _operation(decision: Decision, prints: Fingerprints) -> Operation:
    record = decision.record
    try:
        time = datetime.fromisoformat(record["time"]).astimezone()
    except (ValueError, OverflowError):
        time = datetime.fromtimestamp(0, UTC)
    return Operation(
        decision.id,
        decision.batch,
        time,
        decision.kind,
        field(record, "source", ""),
        decision.file,
        field(record, "line", 0),
        field(record, "summary", ""),
        mask_printed(decision.old, prints),
        mask_printed(decision.new, prints),
        cast(Literal["active", "undone", "retired"], decision.state),
    )
