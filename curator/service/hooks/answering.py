"""What happens at each chokepoint."""

import time

from curator.hosts.common.hook_events import Reply
from curator.hosts.common.hook_protocol import MOST_ADDED
from curator.hosts.common.limits import utf16_units
from curator.service.hooks.framing import framed, joined
from curator.service.hooks.turn import Turn

_SECONDS_BETWEEN_LOOKS = 600
_MOST_WAITING = 3
_ROOM_FOR_NOTES = 3000
_TO_KEEP = (
    "- the decisions, corrections and standing instructions that the user gave, in the user's words",
    "- each problem that was solved, with its cause and its fix",
    "- whatever was meant for the memory files and has not been written to them",
    "Leave out the text between curator's markers: it comes back from the files.",
)


def answer(turn: Turn) -> Reply:
    chokepoint = turn.event.chokepoint
    turn.wants_snapshots = chokepoint in ("start", "compaction")
    if not turn.session.is_private:
        turn.reason = "group" if turn.event.placement == "group" else "unplaced session"
        if chokepoint != "start":
            return Reply()
    reply = {"start": _start, "recall": _message, "tool": _tool, "compaction": _compaction}[chokepoint](turn)
    if turn.session.is_private and chokepoint in ("start", "recall"):
        _look_at_transcripts(turn)
    return reply


def tidy(turn: Turn) -> None:
    """What can wait until the host has its answer."""
    try:
        if turn.wants_refresh:
            from curator.service.hooks.refreshing import start_refresh

            start_refresh(turn.workspace)
    finally:
        # Even without a cache: a snapshot is what restores a file that a view is written over.
        if turn.wants_snapshots:
            from curator.workspace.journal.snapshots import take_snapshots

            take_snapshots(turn.workspace)


def _look_at_transcripts(turn: Turn) -> None:
    """They grow with every turn, so a session looks when it begins, and after that only now and then."""
    session, now = turn.session, int(time.time())
    if abs(now - session.looked_at) < _SECONDS_BETWEEN_LOOKS:
        return
    is_first, session.looked_at = not session.looked_at, now
    if found := turn.workspace.transcripts():
        from curator.service.hooks.indexed import has_unread_turns

        if has_unread_turns(turn, found):
            turn.wants_refresh = True
            # The last conversation may have overtaken an entry.
            session.awaits_check |= is_first and not turn.protocol.replaces_files


def _start(turn: Turn) -> Reply:
    from curator.service.hooks import starting

    if turn.protocol.replaces_files:
        return Reply(files=starting.replacements(turn))
    text = starting.opening(turn, MOST_ADDED - (_ROOM_FOR_NOTES if turn.session.to_bring_back else 0))
    return Reply(joined(text, _brought_back(turn, _room_beside(text))))


def _message(turn: Turn) -> Reply:
    from curator.service.hooks.recalling import recalled

    session = turn.session
    if not turn.protocol.keeps_notes:
        session.lapse()
    text, session.waiting = joined(*session.waiting), []
    if turn.protocol.starts_with_message and not session.has_started:
        from curator.service.hooks.starting import opening

        turn.wants_snapshots = True
        text = joined(opening(turn, _room_beside(text) - _ROOM_FOR_NOTES), text)
    elif session.awaits_check:
        from curator.service.hooks.starting import late_corrections

        text = joined(late_corrections(turn, _room_beside(text) - _ROOM_FOR_NOTES), text)
    text = joined(text, _brought_back(turn, _room_beside(text)))
    return Reply(joined(text, recalled(turn, turn.event.message, _room_beside(text))))


def _tool(turn: Turn) -> Reply:
    from curator.service.hooks.tools import before_tool

    reply = before_tool(turn)
    if reply.hold or turn.protocol.advises_on_tools or not reply.text:
        return reply
    waiting = [*turn.session.waiting, reply.text][-_MOST_WAITING:]
    turn.session.waiting = waiting if utf16_units(joined(*waiting)) < MOST_ADDED // 3 else [reply.text]
    turn.reason = "advice waits for the next message"
    return Reply()


def _compaction(turn: Turn) -> Reply:
    if turn.event.begins == "compacted":
        return Reply()
    return Reply(framed("compaction", "Keep these in the summary:", _TO_KEEP))


def _brought_back(turn: Turn, room: int) -> str:
    if not turn.session.to_bring_back:
        return ""
    from curator.service.hooks.recalling import brought_back

    return brought_back(turn, room)


def _room_beside(text: str) -> int:
    return MOST_ADDED - (utf16_units(text) + 2 if text else 0)
