"""Run a program in an empty private folder, and leave neither it nor the folder behind."""

import json
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from curator.hosts.common.judges.judge import (
    MOST_REPLY_BYTES,
    POLL_SECONDS,
    CancelledError,
    JudgeError,
    one_line,
)

_MOST_OUTPUT_BYTES = 8 * MOST_REPLY_BYTES
# Acts when its input closes, so also when curator is killed or a thread gets no chance to tidy up.
_SWEEPER = """trap '' HUP INT TERM
while read -r line; do group=$line; done
[ -z "$group" ] || kill -s KILL -- "-$group"
rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }"""


class Outcome(NamedTuple):
    status: int
    output: str
    errors: str

    def records(self) -> list[object]:
        """The JSON values that begin a line of the output. Clients print warnings among them."""
        found, start, decoder = [], 0, json.JSONDecoder()
        text = f"\n{self.output}"
        while (start := text.find("\n{", start) + 1) > 0:
            with suppress(ValueError, RecursionError):
                record, start = decoder.raw_decode(text, start)
                found.append(record)
        return found

    def failure(self, program: str, said: str = "") -> JudgeError:
        if said:
            return JudgeError(f"{program} says: {one_line(said)}")
        last = "\n".join((self.errors.strip() or self.output.strip()).splitlines()[-4:])
        ending = f"exited with {self.status}" if self.status else "gave no answer that curator can read"
        return JudgeError(f"{program} {ending}: {one_line(last) or 'no message'}")


class Room(NamedTuple):
    folder: Path
    """For the files that a client needs. It runs in an empty folder below."""
    sweeper: IO[bytes]
    seconds: int
    cancel: threading.Event

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, "utf-8", "replace")
        return str(self.folder / name)

    def run(self, words: Sequence[str], text: str, env: Mapping[str, str], program: str) -> Outcome:
        if self.cancel.is_set():
            raise CancelledError
        empty = tempfile.mkdtemp(dir=self.folder)
        with (
            tempfile.TemporaryFile() as given,
            tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as errors,
        ):
            given.write(text.encode("utf-8", "replace"))
            given.seek(0)
            try:
                process = subprocess.Popen(
                    words,
                    stdin=given,
                    stdout=output,
                    stderr=errors,
                    cwd=empty,
                    env={**env, "PWD": empty},
                    start_new_session=True,
                )
            except (OSError, ValueError) as error:
                raise JudgeError(f"cannot start {program}: {getattr(error, 'strerror', error)}") from error
            try:
                self.sweeper.write(b"%d\n" % process.pid)
                self._wait(process, program, output, errors)
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
                self.sweeper.write(b"\n")
            return Outcome(process.returncode, _read(output), _read(errors))

    def _wait(self, process: subprocess.Popen[bytes], program: str, *files: IO[bytes]) -> None:
        deadline = time.monotonic() + self.seconds
        while True:
            has_ended = process.poll() is not None
            if any(os.fstat(file.fileno()).st_size > _MOST_OUTPUT_BYTES for file in files):
                raise JudgeError(f"{program} printed more than {_MOST_OUTPUT_BYTES >> 20} MiB")
            if has_ended:
                return
            if self.cancel.wait(POLL_SECONDS):
                raise CancelledError
            if time.monotonic() > deadline:
                raise JudgeError(f"{program} gave no answer in {self.seconds} s (model_timeout)")


@contextmanager
def private_room(seconds: int, cancel: threading.Event) -> Iterator[Room]:
    try:
        folder = tempfile.mkdtemp(prefix="curator-judge-")
        with subprocess.Popen(
            ["/bin/sh", "-c", _SWEEPER, "sh", folder],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            env={"PATH": os.pathsep.join([os.defpath, *os.get_exec_path()])},
            start_new_session=True,
        ) as sweeper:
            assert sweeper.stdin
            yield Room(Path(folder), sweeper.stdin, seconds, cancel)
    except OSError as error:
        raise JudgeError(f"cannot start the judge: {error}") from error


def _read(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode("utf-8", "replace")
