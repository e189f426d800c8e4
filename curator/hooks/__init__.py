"""`curator hook HOST`: whatever happens, it exits 0 within two seconds, and the log says why."""

import _thread
import gc
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from curator.service.hooks import log
from curator.service.hooks.dispatch import MOST_INPUT, HookError, dispatch

# The rest of the two seconds is for Python to start.
_SECONDS = 1.8


class Run:
    """Ends once, from whichever thread gets there first."""

    def __init__(self) -> None:
        self.firing = log.new_firing()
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
        # Read first: a host may take a closed pipe for a failure.
        raw = sys.stdin.buffer.read(MOST_INPUT + 1)
        dispatch(*_parse(arguments), raw, run)
    except BaseException as failure:
        error = log.describe(failure)
    finally:
        run.end(error)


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
