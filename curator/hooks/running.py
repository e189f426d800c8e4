"""`curator hook HOST`: whatever happens, it exits 0 within two seconds, and the log says why."""

import _thread
import gc
import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from curator import system
from curator.hosts.common.hook_events import HookError
from curator.hosts.common.json_values import Data
from curator.service.hooks import log
from curator.service.hooks.pausing import is_paused

# The rest of the two seconds is for Python to start.
_SECONDS = 1.8
_MOST_INPUT = 32 * 1024 * 1024


class Run:
    """Ends once, from whichever thread gets there first."""

    def __init__(self) -> None:
        self.firing = log.Firing(system.utc_time())
        self._started = time.monotonic()
        self._ending = _thread.allocate_lock()

    def note(self, **fields: str) -> None:
        self.firing = self.firing._replace(**fields)  # type: ignore[arg-type]

    def say(self, output: str, characters: int) -> None:
        sys.stdout.buffer.write(output.encode("utf-8", "replace") + b"\n")
        sys.stdout.buffer.flush()
        self.firing = self.firing._replace(spoke=True, characters=characters)

    def watch(self) -> None:
        # A thread, because a signal would have to wait for SQLite to return.
        time.sleep(_SECONDS)
        self.end("gave up after 2 seconds")

    def end(self, error: str = "") -> NoReturn:
        self._ending.acquire()
        with suppress(Exception):
            taken = round((time.monotonic() - self._started) * 1000)
            log.record(self.firing._replace(milliseconds=taken, error=error))
        os._exit(0)


def main(arguments: list[str]) -> NoReturn:
    run, error = Run(), ""
    # The process is too short to gain from collecting.
    gc.disable()
    try:
        _thread.start_new_thread(run.watch, ())
        _fire(run, arguments)
    except BaseException as failure:
        error = log.describe(failure)
    finally:
        run.end(error)


def _fire(run: Run, arguments: list[str]) -> None:
    from curator.hosts.common.hook_protocol import HOSTS, protocol_of

    # Read first: a host may take a closed pipe for a failure.
    raw = sys.stdin.buffer.read(_MOST_INPUT + 1)
    host, pinned = _parse(arguments)
    if host not in HOSTS:
        raise HookError(f"the host must be one of {', '.join(HOSTS)}")
    run.note(host=host)
    if is_paused():
        return run.note(reason="paused")
    protocol = protocol_of(host)
    if not (event := protocol.read(_decode(raw))):
        return run.note(reason="not a chokepoint")
    run.note(chokepoint=event.chokepoint)

    from curator.service.hooks.answering import answer, tidy
    from curator.service.hooks.turn import open_turn

    with open_turn(protocol, event, pinned) as turn:
        if not turn:
            return run.note(reason="no memory")
        run.note(workspace=str(turn.workspace.root))
        reply = answer(turn)
    if reply.text or reply.files:
        run.say(protocol.write(event, reply), reply.characters)
    run.note(reason=turn.reason)
    return tidy(turn)


def _parse(arguments: list[str]) -> tuple[str, Path | None]:
    words = [part for word in arguments for part in (word.split("=", 1) if word[:2] == "--" else [word])]
    pinned = None
    if "--workspace" in words[:-1]:
        at = words.index("--workspace")
        pinned = Path(words[at + 1]).expanduser()
        del words[at : at + 2]
    if len(words) != 1:
        raise HookError("the arguments must be HOST and, at most, --workspace DIR")
    return words[0], pinned


def _decode(raw: bytes) -> Data:
    if len(raw) > _MOST_INPUT:
        raise HookError(f"the event is larger than {_MOST_INPUT >> 20} MiB")
    try:
        data = json.loads(raw.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise HookError("the event is not a JSON object")
    return data
