"""Change one file in a single step, without losing what another process writes to it meanwhile."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from curator import system
from curator.edits.merging import merge
from curator.edits.request import RefusedError
from curator.hosts.common.reach import is_file, is_present
from curator.text.decoding import UnreadableError, read_bytes
from curator.workspace import Workspace

HOST_LOCK_SECONDS = 10
_WRITER_SECONDS = 1
_ATTEMPTS = 40


class Target(NamedTuple):
    name: str
    path: Path
    draft: Path
    """Beside the file, so that it can be renamed."""
    records: bool
    mode: int
    """For a file that does not exist yet."""


def read_current(path: Path) -> bytes | None:
    try:
        return read_bytes(path) if is_present(path) else None
    except UnreadableError as error:
        raise RefusedError(f"{path.name} {error}") from error


@contextmanager
def host_locks(workspace: Workspace, names: Iterable[str]) -> Iterator[None]:
    """Hermes locks `<file>.lock`. Its first write may come during ours, so a missing one is created."""
    files = [file for file in map(workspace.file, names) if file and file.syntax == "records"]
    for file in files:
        # Exclusive creation follows no link. A folder that refuses it refuses the edit too.
        if workspace.holds((lock := workspace.root / f"{file.name}.lock").parent):
            with suppress(OSError):
                os.close(system.open_or_create(lock, os.O_WRONLY | os.O_EXCL, 0o666))
    paths = {path for file in files for path in (file.path, workspace.root / file.name)}
    locks = {Path(f"{path}.lock").resolve() for path in paths if is_file(Path(f"{path}.lock"))}
    with ExitStack() as stack:
        for lock in sorted(filter(workspace.holds, locks)):
            if not system.take_lock(stack.enter_context(lock.open("rb")).fileno(), HOST_LOCK_SECONDS):
                raise RefusedError(f"the agent has held {lock.name} for {HOST_LOCK_SECONDS} seconds")
        yield


def carried(target: Target, base: bytes | None, wanted: bytes | None, current: bytes | None) -> bytes | None:
    """What the file becomes if the change from `base` to `wanted` is made to `current`. None is no file."""
    if current in (base, wanted):
        return wanted
    if current is None:
        raise RefusedError(f"{target.name} is gone")
    merged = merge(base or b"", wanted or b"", current, records=target.records)
    if merged is None:
        raise RefusedError(f"these lines of {target.name}, or their heading, have changed since")
    return None if wanted is None and not merged.strip() else merged


def change(target: Target, base: bytes | None, wanted: bytes | None, rescue: Callable[[bytes], str]) -> None:
    """Make the change from `base` to `wanted` in the file as it is now.

    A write that lands in the old file just as it is replaced is carried over in turn. If that fails,
    `rescue` must keep its bytes and say where.
    """
    displaced, gave_way = None, False
    try:
        for _ in range(_ATTEMPTS):
            current = read_current(target.path)
            if (result := carried(target, base, wanted, current)) == current:
                break
            is_swapped, old = _swap(target, current, result, is_urgent=displaced is not None)
            if not is_swapped:
                continue
            if old == current:
                break
            displaced = old
            if current and result and old and old.startswith(current) and current[-1] == result[-1]:
                # Another swap would only displace a steady appender's next line.
                _append(target.path, old[len(current) :])
                break
            base, wanted = current, old
            if merge(current or b"", old or b"", result or b"", records=target.records) is None:
                # The other writer changed our very lines, and has the last word.
                base, gave_way = result, True
        else:
            raise RefusedError(f"{target.name} keeps changing")
    except (RefusedError, OSError) as error:
        try:
            if displaced is None:
                raise
            kept = rescue(displaced)
        finally:
            _discard(target.draft)
        raise RefusedError(f"another program was writing; its version is in {kept}") from error
    # Not after an interrupt: the draft may then hold another program's write, which recovery keeps.
    _discard(target.draft)
    if gave_way:
        raise RefusedError(f"the same lines of {target.name} changed at that very moment")


def _swap(
    target: Target, current: bytes | None, result: bytes | None, *, is_urgent: bool
) -> tuple[bool, bytes | None]:
    """Whether the file was replaced, and what it held by the time that its last writer had done."""
    path, draft = target.path, target.draft
    if current is not None and not os.access(path, os.W_OK):
        raise RefusedError(f"{target.name} is read-only")
    if result is not None:
        _write_draft(target, result, is_new=current is None)
    if current is None:
        return _create(draft, path), None
    with ExitStack() as stack:
        old = stack.enter_context(path.open("rb"))
        # Displaced lines must get back even into a file that is never still.
        if not is_urgent and old.read() != current:
            return False, None
        if result is None:
            path.replace(draft)
        if result is None or system.exchange(draft, path):
            old = stack.enter_context(draft.open("rb"))
        else:
            draft.replace(path)
        system.sync_folder(path.parent)
        system.await_writers(old.fileno(), _WRITER_SECONDS)
        old.seek(0)
        return True, old.read()


def _discard(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()


def _append(path: Path, data: bytes) -> None:
    with path.open("ab") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _write_draft(target: Target, data: bytes, *, is_new: bool) -> None:
    system.make_folder(target.draft.parent)
    target.draft.unlink(missing_ok=True)
    flags, mode = os.O_WRONLY | os.O_EXCL, target.mode if is_new else 0o600
    with os.fdopen(system.open_or_create(target.draft, flags, mode), "wb") as file:
        file.write(data)
        file.flush()
        if not is_new:
            _copy_metadata(target.path, file.fileno())
        os.fsync(file.fileno())


def _copy_metadata(original: Path, descriptor: int) -> None:
    status = original.stat()
    for owner in ((-1, status.st_gid), (status.st_uid, -1)):
        with suppress(OSError):
            os.fchown(descriptor, *owner)
    os.fchmod(descriptor, stat.S_IMODE(status.st_mode))
    system.copy_attributes(original, descriptor)


def _create(draft: Path, path: Path) -> bool:
    """Unlike a rename, a link fails if someone else has just made the file."""
    try:
        os.link(draft, path)
    except OSError:
        if is_present(path):
            return False
        draft.replace(path)
    system.sync_folder(path.parent)
    return True
