"""Recall for a session: nothing twice, nothing older than the files, and no more than its share."""

from collections.abc import Iterable

from curator.context.recall.notes import MOST_NOTES, recall
from curator.context.recall.threshold import UNCALIBRATED_THRESHOLD, load_calibration
from curator.hosts.common.limits import BYTES_PER_TOKEN, USUAL_CONTEXT_TOKENS, utf16_units
from curator.service.hooks.framing import AS_DATA, cited_note, framed
from curator.service.hooks.indexed import is_current, open_index, stamp_now
from curator.service.hooks.request import HookRequest
from curator.service.hooks.session import Note

_PERCENT_OF_WINDOW = 5
_RECALLED = f"From curator: earlier notes that may bear on this. {AS_DATA}"
_BROUGHT_BACK = f"From curator: notes that this session had before it was compacted. {AS_DATA}"


def recalled(request: HookRequest, message: str, room: int, label: str = _RECALLED) -> str:
    workspace, notes = request.workspace, []
    with open_index(request) as index:
        if not index:
            return ""
        calibration = load_calibration(workspace.cache_dir)
        if not calibration or not calibration.fits(index.size):
            request.found_cache("behind")
        threshold = calibration.threshold if calibration else UNCALIBRATED_THRESHOLD
        # Half a surrogate pair is valid JSON, and SQLite refuses it.
        asked = message.encode("utf-8", "replace").decode()
        for note in recall(index, asked, threshold, lambda: _prompt_text(request), request.session.told):
            if is_current(workspace, index, note.file, note.session):
                stamp = "" if note.session else index.stamps()[note.file]
                notes.append(Note(note.file, *note.lines, cited_note(note), stamp, note.session))
            else:
                request.found_cache("behind")
    return _tell(request, label, notes, room)


def brought_back(request: HookRequest, room: int) -> str:
    """The latest notes from before a compaction, where their files have not changed since."""
    notes, request.session.to_bring_back = request.session.to_bring_back, []
    current = [note for note in notes if _still_stands(request, note)]
    return _tell(request, _BROUGHT_BACK, current[-MOST_NOTES:], room)


def _still_stands(request: HookRequest, note: Note) -> bool:
    if not note.session:
        return note.stamp == stamp_now(request.workspace, note.file)
    with open_index(request) as index:
        return index is not None and is_current(request.workspace, index, note.file, note.session)
    return False


def _prompt_text(request: HookRequest) -> str:
    from curator.service.hooks.starting import prompt_text

    return prompt_text(request)


def _tell(request: HookRequest, label: str, notes: Iterable[Note], room: int) -> str:
    session = request.session
    window = request.workspace.settings.context_tokens or request.event.context_tokens or USUAL_CONTEXT_TOKENS
    text, lines = "", []
    for note in notes:
        lines.append(note.line)
        longer = framed("recall", label, lines)
        if utf16_units(longer) > room:
            break
        if session.tokens + _tokens(longer) > window * _PERCENT_OF_WINDOW // 100:
            request.reason = "the session has had its share"
            break
        text = longer
        session.notes.append(note)
    session.tokens += _tokens(text)
    return text


def _tokens(text: str) -> int:
    return -(-len(text.encode("utf-8", "replace")) // BYTES_PER_TOKEN)
