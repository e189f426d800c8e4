"""Tell a transcript's format from its content, and open it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from curator.hosts.common.reach import is_file
from curator.hosts.common.transcripts.database import Database
from curator.hosts.common.transcripts.events import Owns, Store, TranscriptError, UnknownFormatError
from curator.hosts.common.transcripts.lines import Dialect, LineStore

_SQLITE = b"SQLite format 3\0"
_WAL_AT, _WAL = 18, b"\2"


class Formats(NamedTuple):
    dialects: Sequence[Dialect]
    stores: Sequence[Callable[[Database, Owns | None], Store | None]]
    """Each returns None for a database that is not its host's."""
    titles: Sequence[str]
    """Of the hosts that write them."""


@contextmanager
def open_as(formats: Formats, path: Path, owns: Owns | None) -> Iterator[Store]:
    if not is_file(path):
        raise TranscriptError("is not a regular file")
    try:
        with path.open("rb") as file:
            header = file.read(_WAL_AT + 1)
            if not header.startswith(_SQLITE):
                yield LineStore(file, path, formats.dialects, formats.titles, owns)
                return
        with closing(Database(path, header[_WAL_AT:] == _WAL)) as database:
            yield _store_in(formats, database, owns)
    except OSError as error:
        raise TranscriptError(f"cannot be read: {error.strerror}") from error


def _store_in(formats: Formats, database: Database, owns: Owns | None) -> Store:
    for open_store in formats.stores:
        if store := open_store(database, owns):
            return store
    raise UnknownFormatError(formats.titles)
