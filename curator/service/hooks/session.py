"""What a session has been told. It lies in the cache: losing it costs a repeated note."""

import json
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from curator import system
from curator.hosts.common.hook_events import HookError

_LOCK_SECONDS = 1
_KEPT_DAYS = 30
_MOST_LAPSED = 10


class Note(NamedTuple):
    file: str
    first: int
    last: int
    line: str
    """As the agent got it."""
    stamp: str
    """Of the file at that time."""
    session: str = ""
    """In a transcript."""


class Session:
    def __init__(self) -> None:
        self.root = ""
        self.conversation = ""
        self.summary = ""
        self.is_private = False
        self.has_started = False
        self.opening = ""
        """What it got at the start."""
        self.corrections: list[str] = []
        """Digests of those that it has had."""
        self.awaits_check = False
        """It started before the files had been checked."""
        self.refresh = ""
        """The last one that had ended when it looked for corrections."""
        self.unchecked: list[str] = []
        """The paths that it used while the cache was behind."""
        self.unchecked_since = ""
        self.looked_at = 0
        """When it last looked for new turns in the transcripts."""
        self.notes: list[Note] = []
        self.lapsed: list[Note] = []
        """The latest that the agent had, and can no longer see."""
        self.tokens = 0
        self.to_bring_back: list[Note] = []
        self.waiting: list[str] = []
        """Text for the next message, from a hook that could add none."""
        self.held: list[str] = []
        """Digests of the high-stakes calls that were held once."""

    @property
    def told(self) -> set[tuple[str, int]]:
        return {
            (note.file + note.session, line)
            for note in self.notes
            for line in range(note.first, note.last + 1)
        }

    def reset(self) -> None:
        vars(self).update(vars(Session()))

    def lapse(self) -> None:
        """The host has dropped the notes, so they take no room and may be told again."""
        self.lapsed = [*(note for note in self.lapsed if note not in self.notes), *self.notes][-_MOST_LAPSED:]
        self.notes, self.tokens = [], 0

    def compact(self) -> None:
        """The summary has taken the place of all that we said."""
        self.lapse()
        self.to_bring_back = self.lapsed or self.to_bring_back
        self.lapsed, self.opening, self.conversation = [], "", ""
        self.has_started, self.corrections = False, []


def digest(text: str) -> str:
    data = text.encode("utf-8", "replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def stored_root(host: str, name: str) -> Path | None:
    with suppress(OSError):
        if root := _parse(_path(host, name).read_bytes()).root:
            return Path(root)
    return None


@contextmanager
def open_session(host: str, name: str) -> Iterator[Session]:
    """Locked, and saved unless the block raises. A session without a name is not remembered."""
    if not name or (descriptor := _open(_path(host, name))) is None:
        yield Session()
        return
    with os.fdopen(descriptor, "r+b") as file:
        if not system.take_lock(descriptor, _LOCK_SECONDS):
            raise HookError("another hook of this session is still running")
        session = _parse(saved := file.read())
        yield session
        if (data := json.dumps(vars(session)).encode()) != saved:
            file.seek(0)
            file.write(data)
            file.truncate()


def forget_old_sessions() -> None:
    for path in _folder().glob("*.json"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _KEPT_DAYS * 86_400:
                path.unlink()


def _folder() -> Path:
    return system.cache_home() / "sessions-1"


def _path(host: str, name: str) -> Path:
    import hashlib

    return _folder() / f"{host}-{hashlib.sha256(name.encode('utf-8', 'replace')).hexdigest()[:24]}.json"


def _open(path: Path) -> int | None:
    try:
        for folder in (path.parent.parent, path.parent):
            system.make_folder(folder, 0o700)
        return system.open_or_create(path, os.O_RDWR)
    except OSError:
        return None


def _parse(data: bytes) -> Session:
    session = Session()
    try:
        # A session that was open across an upgrade lacks the newer fields.
        saved = {"lapsed": [], "refresh": "", "unchecked": [], "unchecked_since": ""} | json.loads(data)
        for name, empty in vars(Session()).items():
            if type(saved[name]) is not type(empty):
                return Session()
            setattr(session, name, saved[name])
        session.notes = [Note(*note) for note in session.notes]
        session.lapsed = [Note(*note) for note in session.lapsed]
        session.to_bring_back = [Note(*note) for note in session.to_bring_back]
    except (KeyError, TypeError, ValueError, RecursionError):
        return Session()
    return session
