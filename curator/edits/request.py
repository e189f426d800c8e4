"""What is asked of an edit, and what comes of planning it."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from curator.corvin.finding import Fix
from curator.workspace.entry import Document, Entry


class Request(NamedTuple):
    """One fix for one entry, as the scan saw it. The entry is looked for again in the file as it is now."""

    entry: Entry
    fix: Fix
    reason: str = ""
    """One sentence, kept beside an archived entry."""
    span: str = ""
    """For `move`, the masked lines that leave, starting with the entry's first."""
    kept: Entry | None = None
    """For `merge`, the copy that must still be there."""
    is_unique: bool = False
    """No other entry of the file had its text, so it is the same entry under any heading."""
    cites: tuple[str, ...] = ()
    """The files that the reason rests on."""
    seen: Document | None = None
    """For a fix with parts, the file as the scan saw it."""


class FileChange(NamedTuple):
    name: str
    path: Path
    before: bytes | None
    """None when the file does not exist yet."""
    after: bytes


class RefusedError(Exception):
    """The edit cannot be made safely. The message is a clause that says why."""


Reader = Callable[[Path], bytes | None]
"""A file's bytes, or None when there is no such file."""
