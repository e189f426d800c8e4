"""Where text that leaves a memory file goes: the archive, or a topic file."""

import json
import os
from datetime import date
from pathlib import Path
from textwrap import dedent

from curator.edits.request import FileChange, Reader, RefusedError
from curator.history.repository import ignored_paths
from curator.hosts import claude_code
from curator.hosts.reach import is_folder, real
from curator.workspace import Workspace, WorkspaceFile
from curator.workspace.entry import Entry
from curator.workspace.selection import ARCHIVE_NAME, MOVED_FROM

_ARCHIVE_HEAD = (
    b"# Archived memory\n\nThese entries were taken out of the prompt. They may no longer be true.\n"
)


def archive_path(workspace: Workspace, file: WorkspaceFile) -> Path:
    """Where the host's own search looks, unless git would then publish what it has been keeping private."""
    folder = workspace.state_dir.parent
    if folder == workspace.root and file.private and not workspace.is_own(file):
        # The journal was begun in a project, whose repository must not get the user's own memory.
        homes = (home for home in workspace.memory_folders if file.path.is_relative_to(real(home)))
        folder = next(homes, workspace.state_dir)
    is_team_folder = (
        folder == workspace.root and workspace.hosts[0] == claude_code.NAME and file.role != "memory"
    )
    if is_team_folder and file.role != "topic":
        return (workspace.state_dir if file.private else folder) / ARCHIVE_NAME
    has_diaries = folder == workspace.root and (is_folder(folder / "memory") or workspace.diary_days)
    path = (folder / "memory" if has_diaries else folder) / ARCHIVE_NAME
    return workspace.state_dir / ARCHIVE_NAME if _would_publish(file, path) else path


def archived(
    workspace: Workspace,
    file: WorkspaceFile,
    entry: Entry,
    lines: list[str],
    note: tuple[date, str],
    read: Reader,
) -> FileChange:
    path = _confined(workspace, archive_path(workspace, file))
    before = read(path)
    today, reason = note
    title = " › ".join((file.name, *entry.context))
    parts = [f"## {today} · {title}", " ".join(reason.split()), dedent("\n".join(lines))]
    addition = "".join(f"\n{part}\n" for part in parts if part)
    head = before or _ARCHIVE_HEAD
    return FileChange(
        workspace.name_of(path), path, before, head + b"\n" * (not head.endswith(b"\n")) + _encoded(addition)
    )


def topic_file(
    workspace: Workspace, file: WorkspaceFile, name: str, title: str, lines: list[str], read: Reader
) -> FileChange:
    path = _confined(workspace, Path(name).expanduser() if name.startswith("~/") else workspace.root / name)
    if read(path) is not None:
        raise RefusedError(f"{name} exists already")
    if _would_publish(file, path):
        raise RefusedError(f"git ignores {file.name} and would publish {name}")
    head = f"---\n{MOVED_FROM}: {json.dumps(file.name)}\n---\n\n" + (f"# {title}\n\n" if title else "")
    return FileChange(name, path, None, _encoded(head + "\n".join(lines) + "\n"))


def _would_publish(file: WorkspaceFile, destination: Path) -> bool:
    return ignored_paths([file.path, destination]) == {file.path}


def _confined(workspace: Workspace, path: Path) -> Path:
    """A link in a cloned workspace must not lead our writes elsewhere."""
    homes = [workspace.root, *map(real, [*workspace.memory_folders, *workspace.settings.allow_folders])]
    target = real(path)
    if os.path.islink(path) or not any(target.is_relative_to(home) for home in homes):  # noqa: PTH114
        raise RefusedError(f"{workspace.name_of(path)} is a link, or lies outside the workspace")
    return target


def _encoded(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeError:
        return text.encode("utf-8", "surrogatepass")
