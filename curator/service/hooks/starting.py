"""The start of a session: the curated files, or what a host that loads its own must be told."""

from datetime import date
from pathlib import Path

from curator.context.prompt.on_reading import last_refresh
from curator.context.prompt.serving import Addition, Served, serve
from curator.hosts import host_named
from curator.hosts.common.limits import utf16_units
from curator.service.background.timing import warning_for
from curator.service.hooks.framing import AS_DATA, cited, framed, inert, joined
from curator.service.hooks.request import HookRequest
from curator.service.hooks.session import digest
from curator.workspace import Workspace

_CORRECTIONS = f"From curator: these lines of the memory no longer hold as they stand. {AS_DATA}"
_PAST_CUT = f"From curator: entries of the memory that lie past the point where it was cut. {AS_DATA}"
_COUNT = "(Entries that did not fit here: {}. They are in the files.)"


def notices(workspace: Workspace) -> list[str]:
    """Single lines about curator's own work, which a private session gets once, at its start."""
    return [line] if (line := warning_for(workspace)) else []


def replacements(request: HookRequest) -> dict[Path, str]:
    session = request.session
    if session.is_private:
        if (text := _notice(request)) and text != session.opening:
            session.waiting.append(text)
        session.opening, served = text, _serve(request)
    elif request.event.placement == "group":
        served = serve(request.workspace, date.today(), "group")
    else:
        # It may be the owner after all, so an unplaced session keeps what its host gives it.
        return {}
    return {file.path: file.content for file in served.files if file.changed}


def opening(request: HookRequest, room: int) -> str:
    """Empty if a resumed session has it already."""
    session, served = request.session, _serve(request)
    text = _additions(request, served, room)
    is_known = text == session.opening
    session.opening, session.has_started = text, True
    keys = [_key(request, each) for each in served.corrections]
    session.corrections = list(dict.fromkeys([*session.corrections, *keys]))
    session.awaits_check = served.cache != "warm"
    return "" if is_known else text


def late_corrections(request: HookRequest, room: int) -> str:
    """What the refresh has found since the start. The last session's last notes are seldom checked before."""
    session, served = request.session, _serve(request)
    session.awaits_check = served.cache != "warm"
    return untold(request, served.corrections, _loaded(request) | _files_to_inject(request), room)


def untold(request: HookRequest, corrections: list[Addition], files: set[str], room: int) -> str:
    """Those in these files that the session has not had."""
    new = [each for each in corrections if _key(request, each) not in request.session.corrections]
    request.session.corrections += [_key(request, each) for each in new]
    return _listed(room, "corrections", _CORRECTIONS, new, files)


def _key(request: HookRequest, correction: Addition) -> str:
    return digest(request.event.subagent + correction.text)


def prompt_text(request: HookRequest) -> str:
    """What the agent can see without recall."""
    served, loaded = serve(request.workspace, date.today()), _loaded(request)
    return "\n".join(
        [*(file.content for file in served.files if file.name in loaded), request.session.opening]
    )


def _serve(request: HookRequest) -> Served:
    request.session.refresh = last_refresh(request.workspace)
    served = serve(request.workspace, date.today())
    request.found_cache(served.cache)
    return served


def _notice(request: HookRequest) -> str:
    return framed("notice", "From curator, to pass on to the owner:", notices(request.workspace))


def _loaded(request: HookRequest) -> set[str]:
    """The files that this host reads by itself. Nearly every host reads AGENTS.md."""
    workspace, host = request.workspace, request.protocol.name
    shared = workspace.paths_loaded_by(host) if len(workspace.hosts) > 1 else set()
    return {
        file.name
        for file in workspace.at_hand
        if request.protocol.replaces_files
        or file.host == host
        or file.path in shared
        or (
            file.name == "AGENTS.md"
            and host not in workspace.hosts
            and not host_named(host).skips_agents_file
        )
    }


def _files_to_inject(request: HookRequest) -> set[str]:
    """The memory that it does not. Another host's, in that host's home, is not ours to pass on."""
    workspace = request.workspace
    memory = (
        file for file in workspace.at_hand if file.role in ("memory", "user") and workspace.is_own(file)
    )
    return {file.name for file in memory} - _loaded(request)


def _additions(request: HookRequest, served: Served, room: int) -> str:
    """The most urgent first, as far as the room goes."""
    text, loaded = _notice(request), _loaded(request)
    # One host may load whole what another cuts.
    whole = {f.name for f in request.workspace.at_hand if f.limited_by not in ("", request.protocol.name)}
    for kind, label, additions, files in (
        ("corrections", _CORRECTIONS, served.corrections, loaded),
        ("memory", _PAST_CUT, served.past_cut, loaded - whole),
    ):
        text = joined(text, _listed(room - utf16_units(text) - 2, kind, label, additions, files))
    if names := _files_to_inject(request):
        from curator.service.hooks.injected_memory import injected_memory

        text = joined(text, injected_memory(request.workspace, served, names, room - utf16_units(text) - 2))
    return text


def _listed(room: int, kind: str, label: str, additions: list[Addition], files: set[str]) -> str:
    """Whole entries, and a count of those that did not fit."""
    lines = [
        # A host's memory folder has a long path, which the agent knows.
        cited(file.rpartition("/")[2] if file.startswith("~/") else file, line, text.removeprefix("- "))
        for file, line, text in additions
        if file in files
    ]
    if utf16_units(whole := framed(kind, label, lines)) <= room:
        return whole
    left, kept = room - utf16_units(framed(kind, label, [_COUNT.format(len(lines))])), []
    for line in lines:
        if (size := utf16_units(inert(line)) + 1) <= left:
            left -= size
            kept.append(line)
    return framed(kind, label, [*kept, _COUNT.format(len(lines) - len(kept))]) if kept else ""
