"""Tell a transcript's format from its content, and open it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from curator.hosts.claude_code import transcripts as claude_code
from curator.hosts.codex import transcripts as codex
from curator.hosts.common.reach import is_file
from curator.hosts.common.transcripts.database import Database
from curator.hosts.common.transcripts.events import Owns, Store, TranscriptError, UnknownFormatError
from curator.hosts.common.transcripts.lines import LineStore
from curator.hosts.cursor import transcripts as cursor
from curator.hosts.hermes import transcripts as hermes
from curator.hosts.nanobot import transcripts as nanobot
from curator.hosts.openclaw import transcripts as openclaw

_DIALECTS = (claude_code.DIALECT, openclaw.DIALECT, codex.DIALECT, nanobot.DIALECT, cursor.DIALECT)
_SQLITE = b"SQLite format 3\0"
_WAL_AT, _WAL = 18, b"\2"


@contextmanager
def open_transcript(path: Path, owns: Owns | None = None) -> Iterator[Store]:
    """Without `owns`, every session in it counts. Raises TranscriptError."""
    if not is_file(path):
        raise TranscriptError("is not a regular file")
    try:
        with path.open("rb") as file:
            header = file.read(_WAL_AT + 1)
            if not header.startswith(_SQLITE):
                yield LineStore(file, path.name, _DIALECTS, owns)
                return
        with closing(Database(path, header[_WAL_AT:] == _WAL)) as database:
            yield _store_in(database, owns)
    except OSError as error:
        raise TranscriptError(f"cannot be read: {error.strerror}") from error


def _store_in(database: Database, owns: Owns | None) -> Store:
    if {"session_id", "seq", "event_json"} <= database.columns("transcript_events"):
        return openclaw.EventStore(database, owns)
    is_hermes = {"id", "source", "started_at"} <= database.columns("sessions")
    if is_hermes and {"id", "session_id", "role", "content"} <= database.columns("messages"):
        return hermes.MessageStore(database, owns)
    if {"key", "value"} <= database.columns("cursorDiskKV"):
        return cursor.BubbleStore(database)
    raise UnknownFormatError
