"""Answer a session's start, a message, a tool call or a compaction."""

import time

from curator.context.prompt.on_reading import last_refresh
from curator.hosts.common.hook_events import Reply
from curator.hosts.common.hook_protocol import MOST_ADDED
from curator.hosts.common.limits import utf16_units
from curator.hosts.common.reach import real
from curator.service.hooks.framing import framed, joined
from curator.service.hooks.reading import corrections_for, paths_used
from curator.service.hooks.request import HookRequest

_SECONDS_BETWEEN_LOOKS = 600
_MOST_WAITING = 3
_ROOM_FOR_NOTES = 3000
_TO_KEEP = (
    "- the decisions, corrections and standing instructions that the user gave, in the user's words",
    "- each problem that was solved, with its cause and its fix",
    "- whatever was meant for the memory files and has not been written to them",
    "Leave out the text between curator's markers: it comes back from the files.",
)


def answer(request: HookRequest) -> Reply:
    chokepoint = request.event.chokepoint
    request.wants_snapshots = chokepoint in ("start", "compaction")
    if not request.session.is_private:
        request.reason = "group" if request.event.placement == "group" else "unplaced session"
        if chokepoint != "start":
            return Reply()
    reply = {"start": _start, "recall": _message, "tool": _tool, "compaction": _compaction}[chokepoint](
        request
    )
    if request.session.is_private and chokepoint in ("start", "recall"):
        _look_at_transcripts(request)
    return reply


def tidy(request: HookRequest) -> None:
    """What can wait until the host has its answer."""
    try:
        for workspace in [request.workspace] * request.wants_refresh + request.also_to_refresh:
            from curator.service.hooks.refreshing import start_refresh

            start_refresh(workspace)
    finally:
        # Even without a cache: a snapshot is what restores a file that a view is written over.
        if request.wants_snapshots:
            from curator.workspace.journal.snapshots import take_snapshots

            take_snapshots(request.workspace)


def _look_at_transcripts(request: HookRequest) -> None:
    """They grow with every turn, so a session looks when it begins, and after that only now and then."""
    session, now = request.session, int(time.time())
    if abs(now - session.looked_at) < _SECONDS_BETWEEN_LOOKS:
        return
    is_first, session.looked_at = not session.looked_at, now
    if found := request.workspace.transcripts():
        from curator.service.hooks.indexed import has_unread_turns

        if has_unread_turns(request, found):
            request.wants_refresh = True
            # The last conversation may have overtaken an entry.
            session.awaits_check |= is_first and not request.protocol.replaces_files


def _start(request: HookRequest) -> Reply:
    if request.protocol.starts_with_message:
        # The next message tells a resumed session again, if there is news.
        request.session.has_started = False
        return Reply()
    from curator.service.hooks import starting

    if request.protocol.replaces_files:
        return Reply(files=starting.replacements(request))
    text = starting.opening(request, MOST_ADDED - (_ROOM_FOR_NOTES if request.session.to_bring_back else 0))
    text = joined(text, _for_own_folder(request, text))
    if place := request.own_place:
        from curator.service.hooks.own_place import corrections_at_start

        text = joined(text, corrections_at_start(request, place, _room_beside(text)))
    return Reply(joined(text, _brought_back(request, _room_beside(text))))


def _message(request: HookRequest) -> Reply:
    from curator.service.hooks.recalling import recalled

    session = request.session
    if not request.protocol.keeps_notes:
        session.lapse()
    text, session.waiting = joined(*session.waiting), []
    if request.protocol.starts_with_message and not session.has_started:
        from curator.service.hooks.starting import opening

        request.wants_snapshots = True
        text = joined(opening(request, _room_beside(text) - _ROOM_FOR_NOTES), text)
        text = joined(text, _for_own_folder(request, text))
    elif session.awaits_check:
        from curator.service.hooks.starting import late_corrections

        text = joined(late_corrections(request, _room_beside(text) - _ROOM_FOR_NOTES), text)
    text = joined(text, corrections_for(request, [], _room_beside(text) - _ROOM_FOR_NOTES))
    text = joined(text, _brought_back(request, _room_beside(text)))
    return Reply(joined(text, recalled(request, request.event.message, _room_beside(text))))


def _tool(request: HookRequest) -> Reply:
    from curator.service.hooks.tools import before_tool

    reply = before_tool(request)
    if not reply.hold:
        reply = Reply(joined(reply.text, _corrections_at_tool(request, _room_beside(reply.text))))
    if reply.hold or request.protocol.advises_on_tools or not reply.text:
        return reply
    waiting = [*request.session.waiting, reply.text][-_MOST_WAITING:]
    request.session.waiting = waiting if utf16_units(joined(*waiting)) < MOST_ADDED // 3 else [reply.text]
    request.reason = "advice waits for the next message"
    return Reply()


def _corrections_at_tool(request: HookRequest, room: int) -> str:
    session, text = request.session, ""
    if not request.protocol.advises_on_tools:
        room = min(room, _ROOM_FOR_NOTES)
    # One message can start an hour's work, so what the refresh has found does not wait for the next.
    elif (
        session.awaits_check
        and not request.event.subagent
        and session.refresh != last_refresh(request.workspace)
    ):
        from curator.service.hooks.starting import late_corrections

        text = late_corrections(request, room // 2)
    paths = paths_used(request)
    text = joined(text, corrections_for(request, paths, room // 2 - 2 if text else room))
    if paths and (place := request.own_place) and any(path.startswith(f"{place}/") for path in paths):
        from curator.service.hooks.own_place import corrections_on_reading

        text = joined(text, corrections_on_reading(request, place, paths, room - utf16_units(text) - 2))
    return text


def _for_own_folder(request: HookRequest, text: str) -> str:
    """A session that starts in a subfolder has that folder's instructions from the start."""
    folder = real(request.event.folder or request.workspace.root)
    paths = [f"{folder}/"] if folder != request.workspace.root else []
    return corrections_for(request, paths, _room_beside(text))


def _compaction(request: HookRequest) -> Reply:
    if request.event.begins == "compacted":
        return Reply()
    return Reply(framed("compaction", "Keep these in the summary:", _TO_KEEP))


def _brought_back(request: HookRequest, room: int) -> str:
    if not request.session.to_bring_back:
        return ""
    from curator.service.hooks.recalling import brought_back

    return brought_back(request, room)


def _room_beside(text: str) -> int:
    return MOST_ADDED - (utf16_units(text) + 2 if text else 0)
