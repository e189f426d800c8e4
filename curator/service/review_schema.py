"""What acting on a report gives, as JSON data. Scripts rely on these keys: add to them, and change none."""

from collections.abc import Iterable

from curator.service.review import Diff, Handoff, Operation, Result
from curator.service.schema import SCHEMA, Data


def result_data(result: Result) -> Data:
    outcomes = [
        {
            "id": each.id,
            "status": each.status,
            "file": each.file or None,
            "line": each.line or None,
            "message": each.message,
            "operation": each.operation or None,
            "diffs": _diffs(each.diffs),
        }
        for each in result.outcomes
    ]
    return {
        "schema": SCHEMA,
        "dry_run": result.dry_run,
        "outcomes": outcomes,
        "notes": list(result.notes),
        "commits": list(result.commits),
    }


def log_data(listed: Iterable[tuple[Operation, tuple[Diff, ...]]]) -> Data:
    operations = [
        {
            "id": each.id,
            "batch": each.batch,
            "time": each.time.isoformat(),
            "kind": each.kind,
            "state": each.state,
            "source": each.source,
            "file": each.file,
            "line": each.line,
            "summary": each.summary,
            "old": each.old,
            "new": each.new,
            "diffs": _diffs(diffs),
        }
        for each, diffs in listed
    ]
    return {"schema": SCHEMA, "operations": operations}


def handoff_data(handoff: Handoff) -> Data:
    overlays = [
        {"operation": each.id, "file": each.file, "action": each.action, "old": each.old, "new": each.new}
        for each in handoff.overlays
    ]
    return {"schema": SCHEMA, "overlays": overlays, "request": handoff.request}


def _diffs(diffs: Iterable[Diff]) -> list[dict[str, str]]:
    return [diff._asdict() for diff in diffs]
