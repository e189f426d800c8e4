"""The start of a session: the curated files, or what a host that loads its own must be told."""

from datetime import date
from pathlib import Path

from curator.hooks.framing import AS_DATA, cited, framed, inert, joined, units
from curator.hooks.session import digest
from curator.hooks.turn import Turn
from curator.prompt.serving import Addition, Served, ServedFile, serve
from curator.workspace import Workspace

_CORRECTIONS = f"From curator: these lines of the memory no longer hold as they stand. {AS_DATA}"
_PAST_CUT = f"From curator: entries of the memory that lie past the point where it was cut. {AS_DATA}"
_MEMORY = "From curator: the memory kept in this workspace. Read a file before you edit it."
_LEFT_OUT_ROOM = 160


def notices(workspace: Workspace) -> list[str]:
    """Single lines about curator itself, which every private session gets once, at its start."""
    return [f"{problem.file} {problem.message}" for problem in workspace.problems[:1]]


def replacements(turn: Turn) -> dict[Path, str]:
    served = _serve(turn)
    if turn.session.is_private:
        if (text := _notice(turn)) and digest(text) != turn.session.opening:
            turn.session.waiting.append(text)
        turn.session.opening = digest(text)
        return {file.path: file.content for file in served.files if file.changed}
    # It may be the owner after all, so an unplaced session keeps what the host gives it.
    shown = served.files if turn.event.placement == "group" else []
    return {file.path: file.content for file in shown if file.changed}


def opening(turn: Turn, room: int) -> str:
    """Empty if a resumed session has it already."""
    text = _additions(turn, _serve(turn), room)
    is_known, turn.session.opening = digest(text) == turn.session.opening, digest(text)
    return "" if is_known else text


def prompt_text(turn: Turn, room: int) -> str:
    """What the agent can see without recall."""
    served = serve(turn.workspace, date.today())
    loaded = (file.content for file in served.files if _is_loaded(turn, file))
    return "\n".join([*loaded, "" if turn.protocol.replaces_files else _additions(turn, served, room)])


def _serve(turn: Turn) -> Served:
    if not turn.session.is_private:
        return serve(turn.workspace, date.today(), "group")
    served = serve(turn.workspace, date.today())
    turn.found_cache(served.cache)
    return served


def _notice(turn: Turn) -> str:
    return framed("notice", "From curator, to pass on to the owner:", notices(turn.workspace))


def _is_loaded(turn: Turn, file: ServedFile) -> bool:
    return turn.protocol.replaces_files or file.host == turn.protocol.name or file.name == "AGENTS.md"


def _additions(turn: Turn, served: Served, room: int) -> str:
    """The most urgent first, as far as the room goes."""
    workspace = turn.workspace
    own = {file.name for file in workspace.static if file.host == turn.protocol.name}
    own |= {file.name for file in served.files if _is_loaded(turn, file)}
    # Another host's memory in that host's home is not this workspace's to pass on.
    foreign = {
        file.name: file.role
        for file in workspace.static
        if file.role in ("memory", "user") and file.name not in own and workspace.is_own(file)
    }

    def lines(additions: list[Addition]) -> list[str]:
        return [cited(*addition) for addition in additions if addition.file in own]

    text = _notice(turn)
    for kind, label, additions in (
        ("corrections", _CORRECTIONS, served.corrections),
        ("memory", _PAST_CUT, served.past_cut),
    ):
        text = joined(text, _within(room - units(text) - 2, kind, label, lines(additions), "the memory"))
    files = sorted((file for file in served.files if file.name in foreign), key=lambda f: len(f.content))
    for position, file in enumerate(files):
        # The short go first, and leave what they do not need to the others.
        share = (room - units(text)) // (len(files) - position) - 2
        text = joined(text, _memory(file, share))
    return text


def _memory(file: ServedFile, room: int) -> str:
    if not file.content.strip():
        return ""
    lines = [f"File: {file.name}", *file.content.strip().split("\n")]
    return _within(room, "memory", _MEMORY, lines, file.name)


def _within(room: int, kind: str, label: str, lines: list[str], where: str) -> str:
    """Whole lines, and a count of those that did not fit."""
    if units(whole := framed(kind, label, lines)) <= room:
        return whole
    left = room - units(framed(kind, label, [where])) - _LEFT_OUT_ROOM
    kept: list[str] = []
    for line in lines:
        if (left := left - units(inert(line)) - 1) < 0:
            break
        kept.append(line)
    rest = f"(Lines that did not fit here: {len(lines) - len(kept)}. Read {where} for the rest.)"
    return framed(kind, label, [*kept, rest]) if kept else ""
