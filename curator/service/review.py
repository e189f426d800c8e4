"""Act on a report: apply fixes, record decisions, and take either back.

Each function takes the report that the caller already has, and looks at the files again before it writes.
What cannot be done safely is an outcome with the status `refused`, and the rest goes on. A malformed id or
an unusable journal raises CuratorError before anything is changed.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date, timedelta

from curator.corvin.finding import Finding
from curator.corvin.report import Report
from curator.edits import applying, by_hand, deciding, listing, undoing
from curator.edits.handoff import Handoff, handoff_for
from curator.edits.results import Diff, Operation, Options, Outcome, Result, Source
from curator.edits.targets import act_on, find_entries, reworded
from curator.errors import CuratorError
from curator.service.scan import Folder, open_workspace
from curator.workspace import Workspace
from curator.workspace.journal.snapshots import take_snapshots

__all__ = [
    "Diff",
    "Handoff",
    "Operation",
    "Outcome",
    "Result",
    "Source",
    "apply",
    "archive",
    "diffs",
    "edit",
    "fixes_in_bulk",
    "handoff",
    "keep_snapshots",
    "log",
    "move",
    "pin",
    "reject",
    "snooze",
    "text_of",
    "undo",
    "unpin",
]

SNOOZE_DAYS = 14
_A_MODELS = "its fix is a model's; pass model_fixes=True once a person has seen it"

Place = Report | Workspace | Folder


def keep_snapshots(workspace: Folder = None) -> None:
    """Keep the memory files' present contents, as history for the workspaces that have no other."""
    take_snapshots(open_workspace(workspace))


def fixes_in_bulk(report: Report, checks: Collection[str], *, unsafe: bool) -> tuple[list[str], int]:
    """The ids of the findings that may be applied unseen, and how many other fixes those checks have."""
    # Nobody has checked an agent's proposal, so it must be asked for by name.
    wanted = checks or {found.check for found in report.findings} - {"proposed"}
    fixable = [found for found in report.sure_findings if found.fix and found.check in wanted]
    chosen = [
        found.id for found in fixable if found.is_safe or (unsafe and not (found.model or found.is_block))
    ]
    return chosen, len(fixable) - len(chosen)


def apply(
    report: Report,
    ids: Iterable[str],
    *,
    text: str | None = None,
    dry_run: bool = False,
    commit: bool = False,
    write_anyway: bool = False,
    model_fixes: bool = False,
    source: Source = "person",
) -> Result:
    """Apply the fixes of these findings, as one batch.

    `text` is the owner's own wording for one finding's entry: masked, and with its list marker.
    `write_anyway` edits a file that OpenClaw's trust record covers, instead of keeping an overlay.
    A fix that a model wrote is refused without `model_fixes`.
    """
    ids, options = list(ids), Options(dry_run, commit, write_anyway, source)
    if text is not None and len(ids) != 1:
        raise CuratorError("Your own text can replace one entry at a time; give one finding.")

    def act(findings: list[Finding]) -> Result:
        if text is not None:
            return applying.apply(report, [reworded(findings[0], text)], options)
        result = applying.apply(report, [f for f in findings if model_fixes or not f.model], options)
        done = iter(result.outcomes)
        outcomes = (
            next(done)
            if model_fixes or not f.model
            else Outcome(f.id, "refused", f.file, f.lines[0], _A_MODELS)
            for f in findings
        )
        return replace(result, outcomes=tuple(outcomes))

    return replace(act_on(report, ids, act), dry_run=dry_run)


def archive(
    report: Report,
    entry_ids: Iterable[str],
    *,
    dry_run: bool = False,
    commit: bool = False,
    write_anyway: bool = False,
    source: Source = "person",
) -> Result:
    """Move these entries to the archive, whether or not a check doubts them.

    An id is an entry's, a heading's or FILE:LINE. A heading stands for its section, less its rules and pins.
    """
    findings = [by_hand.archiving(report, entry) for entry in find_entries(report, entry_ids)]
    return applying.apply(report, findings, Options(dry_run, commit, write_anyway, source))


def text_of(report: Report, entry_id: str) -> str:
    """What `edit` replaces: an entry's masked lines, or a heading's whole section."""
    return by_hand.text_of(report, *find_entries(report, [entry_id]))


def edit(
    report: Report,
    entry_id: str,
    text: str,
    *,
    dry_run: bool = False,
    write_anyway: bool = False,
    source: Source = "person",
) -> Result:
    """Put the owner's text in the place of an entry, or of a heading's section. No text archives it."""
    (entry,) = find_entries(report, [entry_id])
    return applying.apply(
        report, [by_hand.editing(report, entry, text)], Options(dry_run, False, write_anyway, source)
    )


def move(
    report: Report,
    entry_id: str,
    *,
    under: str = "",
    topic_file: str = "",
    pointer: str = "",
    dry_run: bool = False,
    write_anyway: bool = False,
    source: Source = "person",
) -> Result:
    """Move an entry or section `under` a heading of its file (by id), or to a new `topic_file`."""
    if bool(under) == bool(topic_file):
        raise CuratorError("Give either a heading or a topic file to move it to.")
    (entry,) = find_entries(report, [entry_id])
    if under:
        finding = by_hand.moving(report, entry, *find_entries(report, [under]))
    else:
        finding = by_hand.filing(report, entry, topic_file, pointer)
    return applying.apply(report, [finding], Options(dry_run, False, write_anyway, source))


def reject(report: Report, ids: Iterable[str], *, source: Source = "person") -> Result:
    """Set these findings aside until there is new evidence."""
    return act_on(report, ids, lambda findings: deciding.reject(report, findings, source))


def snooze(
    report: Report, ids: Iterable[str], *, until: date | None = None, source: Source = "person"
) -> Result:
    """Set these findings aside until a day, by default two weeks after the report's."""
    day = until or report.as_of + timedelta(days=SNOOZE_DAYS)
    if day <= report.as_of:
        raise CuratorError(f"Cannot snooze until {day}: give a day after {report.as_of}.")
    return act_on(report, ids, lambda findings: deciding.snooze(report, findings, day, source))


def pin(report: Report, ids: Iterable[str], *, source: Source = "person") -> Result:
    """Never propose to archive these entries. An id is an entry's, a finding's, or FILE:LINE.

    A heading stands for the entries of its section.
    """
    return deciding.pin(
        report, by_hand.with_entries_under(report, find_entries(report, ids)), source, pinned=True
    )


def unpin(report: Report, ids: Iterable[str], *, source: Source = "person") -> Result:
    return deciding.pin(
        report, by_hand.with_entries_under(report, find_entries(report, ids)), source, pinned=False
    )


def undo(
    place: Place = None,
    ids: Iterable[str] = (),
    *,
    dry_run: bool = False,
    write_anyway: bool = False,
    source: Source = "person",
) -> Result:
    """Take back these operations or batches; with no id, the last batch that still stands.

    With nothing to undo, the result has no outcomes. Undoing an undo does the thing again.
    """
    options = Options(dry_run, False, write_anyway, source)
    return undoing.undo(_workspace(place), list(ids), options)


def log(place: Place = None) -> list[Operation]:
    """Every edit and decision, newest first."""
    return listing.operations(_workspace(place))


def diffs(place: Place, operation: str) -> tuple[Diff, ...]:
    """What one operation of the log changed; nothing for a decision."""
    return listing.diffs(_workspace(place), operation)


def handoff(place: Place = None) -> Handoff:
    """The accepted fixes that wait as overlays, and a request that the agent make them itself."""
    return handoff_for(_workspace(place))


def _workspace(place: Place) -> Workspace:
    if isinstance(place, Report):
        return place.workspace
    return place if isinstance(place, Workspace) else open_workspace(place)
