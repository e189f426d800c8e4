"""Follow a run of lines through the edits that a batch has made so far."""

from collections.abc import Collection, Iterable
from difflib import SequenceMatcher

from curator.edits.editable_file import EditableFile
from curator.edits.locating import find_lines
from curator.edits.request import Reader, RefusedError, Request
from curator.edits.transaction import Step
from curator.hosts import fit_files
from curator.text.decoding import decode
from curator.text.plain import split_lines
from curator.workspace import Workspace, WorkspaceFile


def span_after(steps: Iterable[Step], file: WorkspaceFile, request: Request, known: Collection[str]) -> str:
    """What these steps on the file have made of the lines that the request moves."""
    span = request.span
    for step in steps:
        before, after = (EditableFile(file, data or b"", known) for data in (step.before, step.after))
        first, last = find_lines(before, span, request.entry.first)[0]
        lines = _what_stands_for(range(first - 1, last), before.document.lines, after.document.lines)
        if not (span := "\n".join(lines).strip("\n")):
            raise RefusedError("other fixes have taken all its lines; scan again to see what is left")
    return span


def loads_whole(workspace: Workspace, file: WorkspaceFile, read: Reader) -> bool:
    """As the files stand now. Those that are loaded together can share a limit."""
    files = [each for each in workspace.static if each.loaded and each.limit] if file.loaded else [file]
    texts = ("\n".join(split_lines(decode(read(each.path) or b"").text)) for each in files)
    fits = fit_files(zip((each.limit for each in files), texts, strict=True))
    return any(each.name == file.name and fit and not fit.cut for each, fit in zip(files, fits, strict=True))


def _what_stands_for(run: range, old: list[str], new: list[str]) -> list[str]:
    lines: list[str] = []
    for kind, start, stop, new_start, new_stop in SequenceMatcher(None, old, new).get_opcodes():
        inside = range(max(start, run.start), min(stop, run.stop))
        if kind == "equal":
            lines += [old[at] for at in inside]
        elif run.start <= start and run.start < stop <= run.stop:
            lines += new[new_start:new_stop]
        elif inside and kind == "replace":
            raise RefusedError("another fix crosses the edge of its lines; scan again to see what is left")
    return lines
