"""A transcript of one session, with a JSON record on each line."""

import io
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from curator.hosts.common.json_values import Data
from curator.hosts.common.transcripts.events import (
    Event,
    Owns,
    Place,
    Said,
    Skipped,
    UnknownFormatError,
    events_of,
    parsed,
    table_of,
)

_ZSTANDARD = b"\x28\xb5\x2f\xfd"
_LONGEST_LINE = 24 * 1024 * 1024
_SEALED_BYTES = 4096
_MOST_OPENING_LINES = 200


class Dialect(NamedTuple):
    recognises: Callable[[Data], bool]
    """True for a record that no other host writes."""
    read: Callable[[Data], Iterable[Event]]
    origin: Callable[[Data], tuple[str, str]]
    """The session and its folder, as far as the first recognised record tells them."""
    reader_for: Callable[[Data], Callable[[Data], Iterable[Event]]] | None = None
    """In place of `read`, where that record decides how the others are read."""
    subagent_folder: str = ""
    """In a file of this folder it is the agent that prompts, which no record shows."""
    replay: Callable[[Iterable[Data]], Iterable[Event]] | None = None
    """In place of `read`, where a record can undo earlier ones. Such a file is read anew when it changes."""


def _briefed(read: Callable[[Data], Iterable[Event]]) -> Callable[[Data], Iterable[Event]]:
    return lambda record: (e._replace(speaker="agent") if isinstance(e, Said) else e for e in read(record))


class LineStore:
    def __init__(
        self,
        file: IO[bytes],
        path: Path,
        dialects: Iterable[Dialect],
        titles: Sequence[str],
        owns: Owns | None,
    ) -> None:
        self._titles = titles
        self._file, self._path, self._dialects, self._owns = file, path, tuple(dialects), owns
        self._is_packed = os.pread(file.fileno(), len(_ZSTANDARD), 0) == _ZSTANDARD
        self._read: Callable[[Data], Iterable[Event]] = lambda _: ()
        self._replay: Callable[[Iterable[Data]], Iterable[Event]] | None = None
        self._is_torn = False

    def sessions(self) -> list[str]:
        # A packed file is written at once, so one that yields nothing is damaged.
        is_whole = self._is_packed
        for _, line in zip(range(_MOST_OPENING_LINES), self._lines(0), strict=False):
            record = table_of(line)
            if dialect := next((each for each in self._dialects if each.recognises(record)), None):
                self._read = dialect.reader_for(record) if dialect.reader_for else dialect.read
                self._replay = dialect.replay
                if dialect.subagent_folder and self._path.parent.name == dialect.subagent_folder:
                    self._read = _briefed(self._read)
                session, folder = dialect.origin(record)
                is_own = not self._owns or self._owns(folder)
                return [session or self._path.name.partition(".jsonl")[0]] if is_own else []
            # A host may have only just begun the file, or have written nothing but bookkeeping.
            is_begun = line.startswith(b"{") and not record and not line.endswith(b"\n")
            is_bookkeeping = "sessionId" in record or "leafUuid" in record or "snapshot" in record
            is_whole |= bool(line.strip()) and not is_begun and not is_bookkeeping
        if is_whole:
            raise UnknownFormatError(self._titles)
        return []

    def holds(self, session: str, place: Place) -> bool:
        size, saved = self._status()
        old_size, old_saved = place.marks
        has_grown = int(size) > int(old_size) and not self._is_packed and not self._replay
        return (has_grown or (size, saved) == (old_size, old_saved)) and self._seal(place.at) == place.seal

    def read(self, session: str, place: Place) -> Iterator[Event]:
        if (self._is_packed or self._replay) and place.at >= 0:
            return
        records: list[Data] = []

        def collect(record: Data) -> Iterable[Event]:
            records.append(record)
            return ()

        # Taken first, so that a line added meanwhile counts as growth.
        place.at, place.marks = max(0, place.at), self._status()
        is_overlong = False
        for line in self._lines(place.at):
            if is_overlong or len(line) == _LONGEST_LINE:
                yield from [] if is_overlong else [Skipped.UNKNOWN]
                is_overlong = not line.endswith(b"\n")
            elif not line.endswith(b"\n") and line.strip() and parsed(line) is None:
                self._is_torn = True
                break
            elif line.strip():
                yield from events_of(line, collect if self._replay else self._read)
            place.at += len(line)
        place.seal = self._seal(place.at)
        yield from self._replay(records) if self._replay else ()

    def has_torn_end(self) -> bool:
        return self._is_torn

    def _lines(self, start: int) -> Iterator[bytes]:
        self._file.seek(start)
        if not self._is_packed:
            yield from iter(lambda: self._file.readline(_LONGEST_LINE), b"")
            return
        import zstandard

        stream = zstandard.ZstdDecompressor().stream_reader(
            self._file, read_across_frames=True, closefd=False
        )
        unpacked = io.BufferedReader(stream)
        try:
            yield from iter(lambda: unpacked.readline(_LONGEST_LINE), b"")
        except zstandard.ZstdError:
            yield b"(damaged from here on)"

    def _status(self) -> list[str]:
        status = os.fstat(self._file.fileno())
        return [str(status.st_size), str(status.st_mtime_ns)]

    def _seal(self, at: int) -> str:
        descriptor, length = self._file.fileno(), min(at, _SEALED_BYTES)
        ends = os.pread(descriptor, length, 0) + os.pread(descriptor, length, at - length)
        return f"{os.fstat(descriptor).st_ino} {zlib.crc32(ends)}"
