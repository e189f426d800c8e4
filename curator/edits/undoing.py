"""Take back an operation. That is an operation too, and can be taken back in turn."""

from contextlib import nullcontext
from pathlib import Path

from curator.edits.diffing import Diffs
from curator.edits.request import RefusedError
from curator.edits.results import Options, Outcome, Result
from curator.edits.transaction import Ledger, Step, why_failed
from curator.edits.writing import carried, host_locks, read_current
from curator.errors import CuratorError
from curator.hosts import trust_of
from curator.retrieval.known_credentials import remembered
from curator.workspace import Workspace
from curator.workspace.journal.decisions import Decision, field, read_decisions
from curator.workspace.journal.store import new_id
from curator.workspace.selection import is_own_archive


def undo(workspace: Workspace, ids: list[str], options: Options) -> Result:
    ledger, batch, outcomes = Ledger(workspace), new_id(), []
    pretended: dict[Path, bytes | None] = {}
    with nullcontext() if options.dry_run or not ledger.journal.records() else ledger.writing():
        for decision in reversed(_chosen(read_decisions(ledger.journal), ids)):
            try:
                outcomes.append(revert(ledger, decision, batch, options, pretended))
            except (RefusedError, OSError) as error:
                line = field(decision.record, "line", 0)
                outcomes.append(Outcome(decision.id, "refused", decision.file, line, why_failed(error)))
    if not ids and outcomes and all(outcome.status == "refused" for outcome in outcomes):
        ledger.notes.append("To undo an earlier operation, give its id from `curator log`.")
    return Result(tuple(outcomes), tuple(dict.fromkeys(ledger.notes)), dry_run=options.dry_run)


def revert(
    ledger: Ledger,
    decision: Decision,
    batch: str,
    options: Options,
    pretended: dict[Path, bytes | None] | None = None,
) -> Outcome:
    """`pretended` holds what a dry run would have made of the files so far."""
    if decision.state != "active":
        reasons = {
            "undone": "it was undone already",
            "retired": "the agent has since changed the file itself, or a later fix has taken its place",
        }
        raise RefusedError(reasons[decision.state])
    pretended = {} if pretended is None else pretended
    done, line = ledger.steps_of(decision.record), field(decision.record, "line", 0)
    diffs = Diffs(*reversed(Diffs.load(ledger.journal, decision.record, remembered(ledger.workspace))))
    summary, operation = _summary(decision), ""
    with host_locks(ledger.workspace, [] if options.dry_run else [step.name for step in done]):
        # Text is back in its file before it leaves the archive.
        steps = [back for step in reversed(done) if (back := _reverse(ledger, step, options, pretended))]
        if options.dry_run:
            pretended |= {step.path: step.after for step in steps}
        else:
            fields = {"batch": batch, "source": options.source, "of": decision.id, "summary": summary}
            about = {"file": decision.file, "line": line, "old": decision.old, "new": decision.new}
            operation = ledger.perform("undo", steps, diffs=diffs.store(ledger.journal), **fields, **about)
    return Outcome(decision.id, "undone", decision.file, line, summary, operation, diffs.forward)


def _chosen(decisions: list[Decision], ids: list[str]) -> list[Decision]:
    active = [each for each in decisions if each.state == "active"]
    if not ids:
        last = next((each for each in reversed(active) if each.kind != "undo"), None)
        return [each for each in active if last and each.batch == last.batch]
    chosen: set[str] = set()
    for key in ids:
        named = [each for each in decisions if key in (each.id, each.batch)]
        named = named or [each for each in decisions if key in (each.finding.get("id"), _group(each))][-1:]
        # What was decided as one is taken back as one.
        groups = {(each.batch, _group(each)) for each in named if _group(each)}
        named += [each for each in decisions if (each.batch, _group(each)) in groups]
        if not named:
            raise CuratorError(f"The journal has no operation {key}; `curator log` lists the ids.")
        chosen.update(each.id for each in [each for each in named if each.state == "active"] or named)
    return [each for each in decisions if each.id in chosen]


def _group(decision: Decision) -> str:
    return field(decision.record, "group", "")


def _reverse(
    ledger: Ledger, step: Step, options: Options, pretended: dict[Path, bytes | None]
) -> Step | None:
    current = pretended[step.path] if step.path in pretended else read_current(step.path)
    is_archive = is_own_archive(step.name)
    try:
        restored = carried(ledger.target(step), step.after, step.before, current)
    except RefusedError:
        # An archive that the owner has tidied or deleted must not keep an entry from coming back.
        if is_archive and len(step.before or b"") < len(step.after or b""):
            return None
        raise
    if is_archive and not (restored or b"").strip():
        restored = None
    if restored == current:
        return None
    if not options.write_anyway and trust_of(ledger.workspace.root, step.name, current or b"") == "trusted":
        raise RefusedError(
            f"OpenClaw may stop loading {step.name} if another program edits it; add --write-anyway"
        )
    # The edit that made the archive's folder need not be the last one to be undone.
    folders = ledger.folders_made_for(step.name) if restored is None else 0
    return step._replace(before=current, after=restored, folders=folders)


def _summary(decision: Decision) -> str:
    summary = field(decision.record, "summary", "")
    if decision.kind == "undo":
        verb, _, rest = summary.partition(" ")
        return f"{'redid' if verb == 'undid' else 'undid'} {rest}"
    what = summary.partition(";")[0] if decision.kind in ("edit", "overlay") else decision.kind
    return f"undid “{what}”"
