"""From a fix to the new bytes of each file that it touches. Nothing here writes."""

from collections.abc import Collection, Mapping
from datetime import date

from curator.corvin.finding import Finding
from curator.edits import destinations
from curator.edits.block_planning import plan_block
from curator.edits.editable_file import EditableFile, Splice
from curator.edits.locating import find_entry, find_lines
from curator.edits.removing import leaving_lines
from curator.edits.reparsing import first_sound
from curator.edits.request import FileChange, Reader, RefusedError, Request
from curator.hosts.common.layout import RECORD_DELIMITER
from curator.text.credentials import MASK
from curator.text.plain import LINE_MARKER, split_lines
from curator.workspace import Workspace
from curator.workspace.entry import Document, Entry
from curator.workspace.extents import TABLE_HEAD_LINES, own_lines, table_head
from curator.workspace.history import History
from curator.workspace.history.overwriting import loss_of
from curator.workspace.loading import FileText

PROMOTED_HEADING = "From the diaries"


def request_for(finding: Finding, documents: Mapping[str, Document]) -> Request:
    entry, fix = finding.entry, finding.fix
    if fix is None:
        raise RefusedError("it has no fix; edit or archive the entry instead")
    document = documents.get(entry.file)
    same = (
        [each for each in document.entries + document.headings if each.text == entry.text] if document else []
    )
    cites = tuple(cited.file for cited in finding.evidence)
    request = Request(entry, fix, finding.message, is_unique=len(same) == 1, cites=cites)
    if fix.parts:
        return request._replace(seen=document)
    if fix.action == "move" and document:
        return request._replace(span="\n".join(document.lines[finding.lines[0] - 1 : finding.lines[1]]))
    if fix.action == "merge":
        entries = (each for other in documents.values() for each in other.entries)
        return request._replace(kept=next((each for each in entries if each.id == fix.target), None))
    return request


def plan_edit(
    workspace: Workspace, request: Request, today: date, known_credentials: Collection[str], read: Reader
) -> list[FileChange]:
    """Destinations come before the file that the text leaves. Raises RefusedError."""

    def open_editable(name: str) -> EditableFile:
        file = workspace.file(name) or next((each for each in workspace.archives if each.name == name), None)
        if file is None or (data := read(file.path)) is None:
            raise RefusedError(f"{name} is gone")
        return EditableFile(file, data, known_credentials)

    fix = request.fix
    editable = open_editable(fix.target if fix.action == "promote" else request.entry.file)
    changes: list[FileChange] = []
    if fix.parts:
        changes, edited = plan_block(workspace, editable, request, today, read)
    elif fix.action == "promote":
        edited = _promoted(editable, fix.text, next(iter(request.entry.headings), PROMOTED_HEADING))
    elif fix.action == "redact":
        edited = _redacted(editable, request)
    elif fix.action == "restore":
        edited = _restored(workspace, editable, fix.text, today)
    elif fix.action == "move":
        first, last = find_lines(editable, request.span, request.entry.first)[0]
        title = "" if request.entry.form == "heading" else " › ".join(request.entry.headings)
        moved = editable.to_copy(first, last)
        changes.append(destinations.topic_file(workspace, editable.file, fix.target, title, moved, read))
        edited = _replaced(editable, first, last, fix.text, may_pad=True)
    else:
        entry = find_entry(editable.document, request.entry, request.is_unique)
        if fix.text.strip():
            editable.require_clean(entry.first, entry.last)
            edited = _replaced(
                editable, entry.first, entry.last, editable.unmasked(entry.first, entry.last, fix.text)
            )
        else:
            edited, lines = _removed(editable, entry), _lines_to_keep(editable, entry)
            changes.append(
                destinations.archived(workspace, editable.file, entry, lines, (today, request), read)
            )
        if fix.action == "merge" and not fix.text.strip():
            kept = request.kept
            holder = edited if not kept or kept.file == entry.file else open_editable(kept.file)
            _require_copy(editable, entry, holder, kept)
    if edited.data == editable.data:
        raise RefusedError("the file says that already")
    return [*changes, FileChange(editable.file.name, editable.file.path, editable.data, edited.data)]


def _replaced(
    editable: EditableFile, first: int, last: int, text: str, *, may_pad: bool = False
) -> EditableFile:
    lines = tuple(split_lines(text.strip() if editable.file.syntax == "records" else text.rstrip("\r\n")))
    paddings = [lines, ("", *lines), (*lines, ""), ("", *lines, "")] if may_pad else [lines]
    return first_sound(editable, [Splice(first, last, padded) for padded in paddings])


def _removed(editable: EditableFile, entry: Entry) -> EditableFile:
    if entry.form == "heading":
        raise RefusedError("a heading leaves with the last entry under it")
    first, last = leaving_lines(editable.document, entry)
    return first_sound(editable, [Splice(first, last), Splice(first, last, ("",))])


def _lines_to_keep(editable: EditableFile, entry: Entry) -> list[str]:
    first, last = own_lines(editable.document, entry)
    lines = editable.to_copy(first, last)
    if entry.form != "row":
        return lines
    head = table_head(editable.document, entry) - 1
    return editable.to_copy(head + 1, head + TABLE_HEAD_LINES) + lines


def _require_copy(editable: EditableFile, entry: Entry, holder: EditableFile, kept: Entry | None) -> None:
    if not kept or not any(each.text == kept.text for each in holder.document.entries):
        raise RefusedError("the copy that was to stay has changed or gone")
    if entry.end > entry.last:
        raise RefusedError("other entries are nested under it")
    if (
        MASK in entry.text
        and "\n".join(editable.lines[entry.first - 1 : entry.last]).strip() not in holder.text
    ):
        raise RefusedError("the two copies may hold different credentials")


def _redacted(editable: EditableFile, request: Request) -> EditableFile:
    for first, last in find_lines(editable, request.entry.text, request.entry.first):
        if editable.lines[first - 1 : last] != editable.document.lines[first - 1 : last]:
            editable.require_clean(first, last)
            return _replaced(editable, first, last, request.fix.text)
    return editable


def _restored(workspace: Workspace, editable: EditableFile, lost: str, today: date) -> EditableFile:
    editable.require_clean(1, len(editable.lines))
    with History.load(workspace.root, workspace.cache_dir, today) as history:
        loss = loss_of(workspace, history, FileText(editable.file, editable.text, []), editable.known)
    if loss.text != lost:
        raise RefusedError("those are not the entries that the file lacks now; scan again")
    return editable.spliced(Splice(1, len(editable.lines), tuple(loss.lines)))


def _promoted(editable: EditableFile, text: str, title: str) -> EditableFile:
    document = editable.document
    if any(entry.text == text for entry in document.entries):
        return editable
    end = next((at for at in range(len(editable.lines), 0, -1) if editable.lines[at - 1].strip()), 0)
    if editable.file.syntax == "records":
        lines = (*[RECORD_DELIMITER] * bool(end), *split_lines(LINE_MARKER.sub("", text, count=1).strip()))
        return first_sound(editable, [Splice(end + 1, len(editable.lines), lines)])
    lines = tuple(split_lines(text))
    section = next((heading for heading in document.headings if heading.body == title), None)
    if section:
        own = [entry for entry in document.entries if entry.headings[-1:] == (title,)]
        rows = [e for e in own if text.startswith("|") and len(e.columns) == text.strip("|").count("|") + 1]
        end = max((entry.end for entry in rows or own), default=section.last)
    elif any(heading.headings or heading.text.startswith("##") for heading in document.headings):
        # Under the last heading, it would read as a fact about whatever that names.
        lines = ("", f"## {title}", "", *lines)
    return first_sound(editable, [Splice(end + 1, end, padded) for padded in (lines, ("", *lines))])
