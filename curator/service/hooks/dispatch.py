"""Read a host's event, and have it answered. What is slow to import waits until it is needed."""

import json
from pathlib import Path
from typing import Protocol

from curator.hosts import hosts_with
from curator.hosts.common.hook_events import HookError
from curator.hosts.common.json_values import Data
from curator.service.hooks.pausing import is_paused

__all__ = ["MOST_INPUT", "HookError", "dispatch"]

MOST_INPUT = 32 * 1024 * 1024


class Output(Protocol):
    def note(self, **fields: str) -> None:
        """Set fields of the firing's line in the log."""

    def say(self, output: str, characters: int) -> None:
        """Give the host its answer."""


def dispatch(host: str, pinned: Path | None, raw: bytes, run: Output) -> None:
    hosts = hosts_with("hooks")
    if host not in hosts:
        raise HookError(f"the host must be one of {', '.join(hosts)}")
    run.note(host=host)
    if is_paused():
        return run.note(reason="paused")
    protocol = hosts[host].load("hooks").PROTOCOL
    if not (event := protocol.read(_decode(raw))):
        return run.note(reason="not a chokepoint")
    run.note(chokepoint=event.chokepoint)

    from curator.service.hooks.answering import answer, tidy
    from curator.service.hooks.request import open_request

    with open_request(protocol, event, pinned) as request:
        if not request:
            return run.note(reason="no memory")
        run.note(workspace=str(request.workspace.root))
        reply = answer(request)
    if reply.text or reply.files:
        run.say(protocol.write(event, reply), reply.characters)
    run.note(reason=request.reason)
    return tidy(request)


def _decode(raw: bytes) -> Data:
    if len(raw) > MOST_INPUT:
        raise HookError(f"the event is larger than {MOST_INPUT >> 20} MiB")
    try:
        data = json.loads(raw.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise HookError("the event is not a JSON object")
    return data
