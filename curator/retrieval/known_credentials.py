"""The prints of every credential that was ever seen in a workspace. They outlast its label and the cache.

They lie in the user's state folder, because a scan writes nothing in the workspace. A run copies them to the
journal, with which they follow a workspace that is moved or restored.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from curator import system
from curator.text.credentials.fingerprints import Fingerprint, Fingerprints, parse_fingerprints
from curator.workspace import Workspace
from curator.workspace.journal import Journal, JournalError

_NAME = "credential-prints"


def remembered(workspace: Workspace) -> Fingerprints:
    return Fingerprints([*_in_state(workspace), *_in_journal(Journal(workspace))])


def remember(workspace: Workspace, prints: Iterable[Fingerprint]) -> None:
    """The file is only added to, so that two processes lose nothing of each other's."""
    if new := set(prints).difference(_in_state(workspace)):
        path = _path(workspace)
        # The index has them too, and the next scan tries again.
        with suppress(OSError):
            system.make_folder(path.parent, 0o700)
            with os.fdopen(system.open_or_create(path, os.O_WRONLY | os.O_APPEND), "wb") as file:
                file.write(_lines(new))
                file.flush()
                os.fsync(file.fileno())


def copy_to_journal(workspace: Workspace) -> None:
    journal, prints = Journal(workspace), remembered(workspace).all
    if prints.difference(_in_journal(journal)):
        with suppress(JournalError, OSError):
            journal.write_file(_NAME, _lines(prints))


def _path(workspace: Workspace) -> Path:
    return system.state_home() / f"{_NAME}-{workspace.usual_cache_dir.name}"


def _in_state(workspace: Workspace) -> list[Fingerprint]:
    with suppress(OSError):
        return parse_fingerprints(_path(workspace).read_text("ascii", "replace"))
    return []


def _in_journal(journal: Journal) -> list[Fingerprint]:
    # A scan reports a journal that cannot be read.
    with suppress(JournalError):
        return parse_fingerprints(journal.read_file(_NAME).decode("ascii", "replace"))
    return []


def _lines(prints: Iterable[Fingerprint]) -> bytes:
    # The first line end sets them apart from a torn line.
    return "".join(["\n", *(f"{each}\n" for each in sorted(prints))]).encode()
