"""Tell the agent what is untrue in a file that it reads, or that the host loads for the files it uses."""

import re
from typing import TYPE_CHECKING

from curator.context.prompt.on_reading import files_reached, last_refresh
from curator.hosts.common.json_values import Data, text_in
from curator.hosts.common.reach import home_path, real
from curator.service.hooks.request import HookRequest
from curator.service.hooks.session import digest

if TYPE_CHECKING:
    from curator.context.prompt.plan import Addition

_FILE_TOOLS = (
    "read",
    "read_file",
    "memory_get",
    "write",
    "write_file",
    "edit",
    "multiedit",
    "patch",
    "replace",
)
_SHELLS = ("bash", "exec", "terminal", "run_shell_command")
_READERS = ("cat", "bat", "head", "tail", "less", "more", "sed", "awk", "nl", "tac", "grep", "rg")
_LONGEST_COMMAND = 10_000
_MOST_PATHS = 50


def paths_used(request: HookRequest) -> list[str]:
    """With links resolved. They may hold a `*`."""
    event = request.event
    folder = event.current or event.folder or request.workspace.root
    names = [name for name in _named(event.tool.lower(), event.arguments) if name and name.isprintable()]
    return [str(real(folder / home_path(name))) for name in names[:_MOST_PATHS]]


def _named(tool: str, arguments: Data) -> list[str]:
    if tool in _FILE_TOOLS:
        return [text_in(arguments, "file_path", "path")]
    command = text_in(arguments, "command")[:_LONGEST_COMMAND] if tool in _SHELLS else ""
    if ".md" not in command:
        return []
    import shlex

    names, folder = [], ""
    for part in re.split(r"&&|[;\n]|\|\|?(?=\s)", command.replace("$HOME", "~").replace("${HOME}", "~")):
        try:
            program, *words = shlex.split(re.split(r"\s\d?>", part)[0])
        except ValueError:
            continue
        if program == "cd" and words:
            folder = str(home_path(folder) / home_path(words[0]))
        elif program.rpartition("/")[2] in _READERS:
            names += [str(home_path(folder) / home_path(word)) for word in words if word.endswith(".md")]
    return names


def corrections_for(request: HookRequest, paths: list[str], room: int) -> str:
    """Each once a session. What was used before the refresh had ended is looked at again after it."""
    session, workspace = request.session, request.workspace
    if not paths and not session.unchecked:
        return ""
    refresh = last_refresh(workspace)
    earlier = session.unchecked if refresh != session.unchecked_since else []
    if not (paths := [*earlier, *paths]):
        return ""
    lines: list[Addition] = []
    names, is_settled = files_reached(workspace, paths), not session.awaits_check
    # A subagent shares the session, but not its prompt.
    looks = {digest(f"{request.event.subagent} {refresh} {name}"): name for name in names or ()}
    if names is None:
        request.found_cache("cold")
        is_settled = False
    elif new := {key: name for key, name in looks.items() if key not in session.corrections}:
        from curator.context.prompt.serving import serve_unloaded

        lines, state = serve_unloaded(workspace, set(new.values()))
        request.found_cache(state)
        is_settled = state == "warm"
        session.corrections += new
    waiting = [] if earlier else session.unchecked
    session.unchecked = list(dict.fromkeys(waiting if is_settled else waiting + paths))[-_MOST_PATHS:]
    session.unchecked_since = refresh
    if not lines:
        return ""
    from curator.service.hooks.starting import untold

    return untold(request, lines, {each.file for each in lines}, room)
