"""The workspace's memory, for a host that does not load it and takes far less than the memory's own host."""

import json
from contextlib import suppress

from curator import system
from curator.context.prompt.plan import journal_stamp, stamp_of
from curator.context.prompt.serving import Served, serve_under
from curator.hosts import Limit
from curator.hosts.common.limits import utf16_units
from curator.service.hooks.framing import AS_DATA, framed, inert, joined
from curator.workspace import Workspace

_LABEL = "From curator: the memory kept in this workspace, in {}. " + AS_DATA


class FrameLimit(Limit):
    def size(self, text: str) -> int:
        return utf16_units(inert(text.strip()))


def injected_memory(workspace: Workspace, served: Served, names: set[str], room: int) -> str:
    contents = {file.name: file.content for file in served.files if file.name in names}
    # Choosing what to leave out takes longer than all the rest of a start.
    paths = [file.path for file in served.files]
    key = [room, contents, stamp_of(*paths), journal_stamp(workspace)]
    saved = workspace.cache_dir / f"carried-1-{room // 1000}.json"
    with suppress(OSError, ValueError, TypeError, RecursionError):
        saved_key, text = json.loads(saved.read_bytes())
        if saved_key == key and served.cache == "warm":
            return str(text)
    if utf16_units(whole := _frames(contents)) <= room:
        return whole
    fitted = serve_under(workspace, _limits(contents, room)).files
    text = _frames({file.name: file.content for file in fitted if file.name in names})
    if served.cache == "warm":
        system.save_in_cache(saved, json.dumps([key, text]).encode())
    return text


def _frames(contents: dict[str, str]) -> str:
    return joined(*(_frame(name, content.strip()) for name, content in contents.items() if content.strip()))


def _frame(name: str, content: str) -> str:
    return framed("memory", _LABEL.format(" ".join(inert(name).split())), [content])


def _limits(contents: dict[str, str], room: int) -> dict[str, Limit]:
    """Equal shares. A short file leaves what it does not need to the others."""
    limits: dict[str, Limit] = {}
    for name in sorted(contents, key=lambda name: len(contents[name])):
        frame = utf16_units(_frame(name, "")) + 2
        share = max(0, room // (len(contents) - len(limits)) - frame)
        limits[name] = FrameLimit(min(share, FrameLimit(0).size(contents[name])))
        room -= frame + limits[name].chars
    return limits
