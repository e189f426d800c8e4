"""An append-only file of records, and the file contents that they refer to."""

import json
import os
import re
import stat
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from curator import system
from curator.errors import CuratorError
from curator.text.decoding import MAX_FILE_BYTES
from curator.workspace import Workspace
from curator.workspace.exposure import git_would_publish
from curator.workspace.git import find_top, is_tracked
from curator.workspace.journal.lines import (
    FORMAT,
    OPENING,
    Record,
    is_torn,
    is_wide,
    parse,
    split_lines,
    whole_record,
)
from curator.workspace.journal.origin import git_delivered, is_signed, secret_of, signed

LOCK_SECONDS = 30
RECORDS = "journal.jsonl"

_BLOBS, _LOCK, _DELIVERED = "blobs", "lock", "delivered"
_CLOCK_SLACK_SECONDS = 2
_IGNORE_ALL = b"*\n"
_CHECKED_BYTES = 4096


class JournalError(CuratorError):
    """The journal cannot be used. The message names the file."""


class Bookmark(NamedTuple):
    offset: int = 0
    checksum: int = 0
    """Of the bytes just before it."""


def new_id() -> str:
    return os.urandom(5).hex()


class Journal:
    """Reading creates nothing and takes no lock. One instance belongs to one thread."""

    def __init__(self, workspace: Workspace, name: str = RECORDS) -> None:
        self._name = name
        self.folder = workspace.state_dir
        self._workspace = workspace
        self._is_locked = False
        self._lines: list[bytes] = []
        self._lines_by_type: dict[bytes, list[int]] = defaultdict(list)
        self._parsed: dict[int, Record | None] = {}
        self._read_to = 0
        self._unended: list[bytes] = []
        self._delivery = (0, False)

    def records(self, *types: str) -> list[Record]:
        """Oldest first; with no type, all. Each has `type`, `id` and `time`; trust no other field's shape."""
        return [record for at in self._places(*types) if (record := self._record(at))]

    def own_records(self, *types: str) -> list[Record]:
        """Without those that git may have delivered. Only these may put words in a prompt."""
        places, secret = self._places(*types), self._secret()
        return [record for at in places if (record := self._record(at)) and self._is_own(at, secret)]

    def was_begun_here(self, record: Record) -> bool:
        """Whether this edit was announced in this very folder, and not in one that it is a copy of."""
        try:
            made = system.utc_time((self.folder / _LOCK).lstat().st_ctime - _CLOCK_SLACK_SECONDS)
        except OSError:
            return False
        # An inode can be guessed, and a restored folder can be given its old one.
        is_here = record.get("inode") == self.folder.stat().st_ino
        return is_here and made <= record["time"] <= system.utc_time() and self.is_own(record)

    def is_own(self, record: Record) -> bool:
        """For a record that this instance has read."""
        at = next(at for at in self._lines_by_type[record["type"].encode()] if self._parsed.get(at) is record)
        return self._is_own(at, self._secret())

    def latest(self, type: str, key: str, value: str) -> Record | None:
        """The last own record of this type with this value, found without parsing the others."""
        places, written = self._places(type), json.dumps(value).encode()
        secret = self._secret()
        named = (at for at in reversed(places) if written in self._lines[at])
        likely = (self._record(at) for at in named if self._is_own(at, secret))
        return next((record for record in likely if record and record.get(key) == value), None)

    def count_damaged(self) -> int:
        skipped = [self._lines[at] for at in self._places() if not self._record(at)]
        return sum(not is_torn(line) for line in skipped + self._unended)

    def bookmark(self) -> Bookmark:
        self._catch_up()
        return Bookmark(self._read_to, self._checksum_before(self._read_to))

    def may_have_gained(self, bookmark: Bookmark, *types: str) -> bool:
        """Whether such a record has come since, or the file is another. It reads only what is new."""
        rest = Journal(self._workspace, self._name)
        rest._read_to = bookmark.offset
        return bookmark.checksum != self._checksum_before(bookmark.offset) or bool(rest._places(*types))

    def append(self, type: str, **fields: object) -> Record:
        """The record is on disk when this returns."""
        if fields.get("old") or fields.get("quote"):
            for name in (fields.get("file"), fields.get("source") if fields.get("quote") else None):
                if isinstance(name, str) and (why := self.why_unfit_for(name)):
                    raise JournalError(why)
        line = json.dumps({"v": FORMAT, "type": type, "id": new_id(), "time": system.utc_time(), **fields})
        with (
            self.locked(),
            os.fdopen(self.open_file(self._name, os.O_RDWR | os.O_CREAT | os.O_APPEND), "ab") as file,
        ):
            size = os.fstat(file.fileno()).st_size
            # A torn record keeps a line to itself.
            is_unended = size and os.pread(file.fileno(), 1, size - 1) != b"\n"
            written = signed(line.encode(), self._secret())
            file.write(b"%b%b\n" % (b"\n" if is_unended else b"", written))
            file.flush()
            os.fsync(file.fileno())
            if not size:
                system.sync_folder(self.folder)
        record: Record = json.loads(written)
        return record

    def why_unfit_for(self, name: str) -> str:
        """Empty unless git tracks the records, and would publish this file's text with them."""
        path = self.folder / self._name
        if not self._is_tracked:
            return ""
        file = self._workspace.file(name)
        if file and not git_would_publish(file.path, path):
            return ""
        folder = self._workspace.name_of(self.folder)
        return f"git tracks {folder}, and would publish text of {name}; untrack it with `git rm -r --cached`"

    def put(self, data: bytes) -> str:
        """Keep these bytes, and return their SHA-256, which `get` takes."""
        import hashlib
        import zlib

        key = hashlib.sha256(data).hexdigest()
        with self.locked():
            if self.get(key) is None:
                system.make_folder(self._checked(_BLOBS), 0o700)
                self.write_file(f"{_BLOBS}/{key}", zlib.compress(data))
        return key

    def get(self, key: object) -> bytes | None:
        """None when the content is missing or damaged."""
        import hashlib
        import zlib

        if not isinstance(key, str) or not re.fullmatch("[0-9a-f]{64}", key):
            return None
        try:
            data = zlib.decompressobj().decompress(self.read_file(f"{_BLOBS}/{key}"), 2 * MAX_FILE_BYTES)
        except zlib.error:
            return None
        return data if hashlib.sha256(data).hexdigest() == key else None

    def write_file(self, name: str, data: bytes) -> Path:
        """Replace a file in the journal's folder, whole or not at all."""
        draft, path = self.folder / "draft", self._checked(name)
        with self.locked():
            draft.unlink(missing_ok=True)
            try:
                with os.fdopen(
                    self.open_file(draft.name, os.O_WRONLY | os.O_CREAT | os.O_EXCL), "wb"
                ) as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
        system.sync_folder(path.parent)
        return path

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out, creating the journal if need be. May be nested."""
        if self._is_locked:
            yield
            return
        self._catch_up()
        system.make_folder(self.folder, 0o700)
        system.give_to_owner(self.folder)
        lock = self.open_file(_LOCK, os.O_RDWR | os.O_CREAT)
        try:
            if not system.take_lock(lock, LOCK_SECONDS):
                raise JournalError(f"another curator is still writing to {self.folder}; try again")
            self._is_locked = True
            if stat.S_IMODE(self.folder.stat().st_mode) != 0o700:
                self.folder.chmod(0o700)
            if self.read_file(".gitignore") != _IGNORE_ALL:
                self.write_file(".gitignore", _IGNORE_ALL)
            # It must still be known once git has forgotten the file.
            if self._name == RECORDS and not self.read_file(_DELIVERED) and self._holds_delivered():
                self.write_file(_DELIVERED, b"Git has delivered records to this journal.\n")
            yield
        finally:
            self._is_locked = False
            os.close(lock)

    @cached_property
    def _is_tracked(self) -> bool:
        return is_tracked(self.folder / self._name)

    def _secret(self) -> bytes:
        return secret_of(self.folder / _LOCK)

    def _is_own(self, at: int, secret: bytes) -> bool:
        return is_signed(self._lines[at], secret) or not self._holds_delivered()

    def _holds_delivered(self) -> bool:
        seen, answer = self._delivery
        if not answer and seen < len(self._lines):
            secret = self._secret()
            is_news = not all(is_signed(line, secret) for line in self._lines[seen:])
            answer = is_news and (bool(self.read_file(_DELIVERED)) or self._ask_git(secret))
            self._delivery = len(self._lines), answer
        return answer

    def _ask_git(self, secret: bytes) -> bool:
        """Once for each set of lines that were not written here, so that a hook seldom starts git."""
        import hashlib

        if not find_top(self.folder):
            return False
        unsigned = [line for line in self._lines if not is_signed(line, secret)]
        key = hashlib.sha256(b"\n".join([secret, *unsigned])).hexdigest()
        answers = {f"{key} {answer}".encode(): answer for answer in (True, False)}
        cached = self._workspace.usual_cache_dir / f"origin-1-{self._name}"
        with suppress(OSError, KeyError):
            return answers[cached.read_bytes()]
        answer = git_delivered(self.folder / self._name, unsigned[0])
        system.save_in_cache(cached, f"{key} {answer}".encode())
        return answer

    def _checksum_before(self, offset: int) -> int:
        import zlib

        start = max(0, offset - _CHECKED_BYTES)
        return zlib.crc32(self.read_file(self._name, start)[: offset - start])

    def _places(self, *types: str) -> Sequence[int]:
        self._catch_up()
        if not types:
            return range(len(self._lines))
        return sorted(at for name in set(types) for at in self._lines_by_type[name.encode()])

    def _record(self, at: int) -> Record | None:
        if at not in self._parsed:
            self._parsed[at] = whole_record(self._lines[at])
        return self._parsed[at]

    def _catch_up(self) -> None:
        data = self.read_file(self._name, self._read_to)
        if not self._read_to and is_wide(data):
            raise JournalError(
                f"{self.folder / self._name} has been saved as UTF-16 or UTF-32; save it as UTF-8 again"
            )
        lines, unended = split_lines(data)
        self._unended = split_lines(data[len(data) - unended :])[0]
        # A record that lacks only its line end is whole, and the next append will end it.
        if self._unended and parse(lines[-1]):
            self._unended, unended = [], 0
        start = len(OPENING)
        for line in lines[: len(lines) - len(self._unended)]:
            name = line[start : line.find(b'"', start)] if line.startswith(OPENING) else self._type_of(line)
            self._lines_by_type[name].append(len(self._lines))
            self._lines.append(line)
        self._read_to += len(data) - unended

    def _type_of(self, line: bytes) -> bytes:
        record = parse(line) or {"v": FORMAT}
        if record["v"] > FORMAT:
            raise JournalError(
                f"{self.folder / self._name} has format {record['v']}, and this release reads up to "
                f"{FORMAT}; upgrade curator"
            )
        return str(record.get("type")).encode("utf-8", "replace")

    def read_file(self, name: str, start: int = 0) -> bytes:
        """Empty when the journal's folder has no such file."""
        try:
            with os.fdopen(self.open_file(name, os.O_RDONLY), "rb") as file:
                file.seek(start)
                return file.read()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise JournalError(f"{self.folder / name} cannot be read: {error.strerror}") from error

    def open_file(self, name: str, flags: int) -> int:
        # Without O_NONBLOCK, opening a pipe would wait for ever.
        descriptor = os.open(self._checked(name), flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o600)
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.close(descriptor)
            raise JournalError(f"{self.folder / name} is not a regular file; move it away")
        if flags & os.O_CREAT:
            system.give_to_owner(self.folder / name, descriptor)
        return descriptor

    def _checked(self, name: str) -> Path:
        """A cloned workspace can bring links that lead anywhere."""
        path = self.folder / name
        for step in (self.folder, path.parent, path):
            if step.is_symlink():
                raise JournalError(f"{step} is a link, which the journal never follows; move it away")
        if not self._workspace.holds(self.folder):
            raise JournalError(f"{self.folder} lies behind a link that leads outside the workspace")
        return path
