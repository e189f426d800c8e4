"""A fix to an entry that only an overlay holds, as one change from the file to the final wording."""

from typing import NamedTuple

from curator.corvin.finding import Finding, Fix
from curator.corvin.report import Overlaid, Report
from curator.edits import destinations
from curator.edits.editable_file import EditableFile, Splice
from curator.edits.planning import plan_edit, request_for
from curator.edits.reparsing import first_sound
from curator.edits.request import FileChange, Reader, RefusedError, Request
from curator.text.credentials import mask
from curator.text.plain import split_lines
from curator.workspace.journal import Journal, Record
from curator.workspace.journal.decisions import Decision, read_decisions, standing
from curator.workspace.journal.overlays import Overlay, placed, read_overlays


class Amendment(NamedTuple):
    fields: Record
    """For the journal: it takes the overlay's place, on the same lines."""
    changes: list[FileChange]
    """The last is the file's. It changes nothing where the fix only takes the overlay back."""


def amend(report: Report, finding: Finding, fix: Fix, origin: Overlaid, read: Reader) -> Amendment:
    """Raises RefusedError."""
    overlay, entry, workspace = origin.overlay, finding.entry, report.workspace
    file = workspace.file(overlay.file)
    if file is None or (data := read(file.path)) is None:
        raise RefusedError(f"{overlay.file} is gone")
    editable = EditableFile(file, data, report.known_credentials)
    places = placed("\n".join(editable.document.lines), [overlay])
    waiting = standing(read_decisions(Journal(workspace)), "overlay")
    earlier = next((each for each in waiting if each.id == overlay.id), None)
    if not places or earlier is None:
        raise RefusedError("the entry has changed or gone since the scan")
    if "parts" in earlier.record:
        raise RefusedError("it is part of a block's fix that waits as an overlay; see `curator handoff`")
    first, last = places[0].start + 1, places[0].stop
    new, changes = _reworded(overlay, origin.lines, fix.text), []
    fields = {"replaces": overlay.id, "entry": earlier.entry, "place": earlier.record.get("place")}
    fields["new"] = mask(new, editable.known)
    if not fix.text.strip():
        if entry.form == "heading" or entry.end > entry.last:
            raise RefusedError("other entries stand under it; archive those first")
        leaving = split_lines(entry.text)
        why = report.as_of, request_for(finding, report.documents)
        changes.append(destinations.archived(workspace, file, entry, leaving, why, read))
    if new == overlay.old:
        return Amendment(fields, [*changes, FileChange(file.name, file.path, data, data)])
    if not overlay.old:
        request = Request(entry, Fix("promote", new, file.name))
        return Amendment(fields, changes + plan_edit(workspace, request, report.as_of, editable.known, read))
    editable.require_clean(first, last)
    lines = tuple(split_lines(editable.unmasked(first, last, new))) if new else ()
    paddings = lines, ("", *lines), (*lines, ""), ("", *lines, "")
    edited = first_sound(editable, [Splice(first, last, padded) for padded in paddings])
    return Amendment(fields, [*changes, FileChange(file.name, file.path, data, edited.data)])


def whole_of(decision: Decision) -> Overlaid:
    (overlay,) = read_overlays([decision])
    return Overlaid(overlay, range(len(split_lines(overlay.new))))


def _reworded(overlay: Overlay, lines: range, text: str) -> str:
    wording = split_lines(overlay.new) if overlay.new else []
    wording[lines.start : lines.stop] = split_lines(text.rstrip("\r\n")) if text.strip() else []
    return "\n".join(wording)
