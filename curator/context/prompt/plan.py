"""What a full build leaves in the cache for the hooks. Standard library only, and quick to import."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from curator import system
from curator.text.decoding import UnreadableError, decode, read_bytes
from curator.workspace import Workspace, WorkspaceFile

Audience = Literal["private", "group"]
CacheState = Literal["warm", "behind", "cold"]

_NAME = "prompt-plan-3"


class ServedFile(NamedTuple):
    name: str
    path: Path
    """With links resolved."""
    host: str
    content: str
    """Empty for a private file when the audience is a group."""
    changed: bool
    """The content differs from the file on disk."""


class Addition(NamedTuple):
    """For a host that loads the file itself. The text is masked, and ready to be shown."""

    file: str
    line: int
    """0 for an overlay."""
    text: str


class Served(NamedTuple):
    files: list[ServedFile]
    """Those that the host loads, in its order."""
    corrections: list[Addition]
    """What is wrong in the files on disk: accepted overlays, and entries that newer evidence overtakes."""
    past_cut: list[Addition]
    """Sound entries that lie where the host cuts the file on disk; of each file, the strongest first."""
    cache: CacheState
    """Unless it is warm, the caller should start `curator.service.prompt.refresh`."""


class Plan(NamedTuple):
    day: str
    texts: str
    """A digest of the loaded files and their limits."""
    watched: list[str]
    """The other files and folders that the scan read."""
    stamps: str
    journal: str
    """Its stamp, which spares reading it."""
    bookmark: tuple[int, int]
    """Where it ended, which spares reading the years before."""
    decisions: list[str]
    began: int
    """When the scan did, in nanoseconds."""
    note_folders: list[str]
    served: dict[str, Any]
    """By audience: contents, corrections and the entries past the cut."""
    marks: dict[str, list[list[Any]]]
    credentials: list[list[Any]]
    """Never the values: for each, a file, its stamp, and the span in its text."""
    grounds: dict[str, Any]
    """By finding, for the corrections in the loaded files."""
    unloaded: dict[str, Any]
    """By name: a file's path, its corrections, and their grounds."""


def read_text(path: Path) -> str | None:
    """Unmasked, with LF line ends; None when it cannot be read."""
    try:
        return decode(read_bytes(path)).text.replace("\r\n", "\n").replace("\r", "\n")
    except UnreadableError:
        return None


def loaded_texts(files: Iterable[WorkspaceFile]) -> dict[WorkspaceFile, str]:
    """A file that cannot be read is left to the host."""
    return {file: text for file in files if file.loaded and (text := read_text(file.path)) is not None}


def digest_of(texts: Mapping[WorkspaceFile, str]) -> str:
    facts = [(f.name, f.host, f.private, f.limit and vars(f.limit), text) for f, text in texts.items()]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def stamp_of(*paths: str | Path) -> str:
    return hashlib.sha256(",".join(map(system.file_stamp, paths)).encode()).hexdigest()


def journal_stamp(workspace: Workspace) -> str:
    return stamp_of(workspace.state_dir / "journal.jsonl")


def load_plan(workspace: Workspace) -> Plan | None:
    """None when there is none, or it is damaged."""
    try:
        checksum, _, data = (workspace.cache_dir / _NAME).read_bytes().partition(b"\n")
        return Plan(**json.loads(data)) if checksum == _checksum(data) else None
    except (OSError, TypeError, ValueError):
        return None


def save_plan(workspace: Workspace, plan: Plan) -> None:
    data = json.dumps(plan._asdict()).encode()
    system.save_in_cache(workspace.cache_dir / _NAME, b"%b\n%b" % (_checksum(data), data))


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
