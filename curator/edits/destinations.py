"""Where text that leaves a memory file goes: the archive, or a topic file."""

import json
import os
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from textwrap import dedent

from curator.edits.request import FileChange, Reader, RefusedError, Request
from curator.hosts import host_named
from curator.hosts.common.reach import is_folder, real
from curator.workspace import Workspace, WorkspaceFile
from curator.workspace.entry import Entry
from curator.workspace.exposure import git_would_publish, why_more_public
from curator.workspace.git import is_tracked
from curator.workspace.selection import ARCHIVE_NAME, MOVED_FROM

_ARCHIVE_HEAD = (
    b"# Archived memory\n\nThese entries were taken out of the prompt. They may no longer be true.\n"
)


def archive_path(workspace: Workspace, file: WorkspaceFile) -> Path:
    """Where the host's own search looks, unless that is more public than the file. Raises RefusedError."""
    usual, private = _usual_archive(workspace, file), workspace.state_dir / ARCHIVE_NAME
    if usual != private and not why_more_public(file.path, _confined(workspace, usual)):
        return usual
    # The journal's folder is closed to other users, and git ignores whatever it does not track already.
    if is_tracked(private) and git_would_publish(file.path, private):
        raise RefusedError(f"git tracks {workspace.name_of(private)}; untrack it with `git rm --cached`")
    return private


def _usual_archive(workspace: Workspace, file: WorkspaceFile) -> Path:
    folder = workspace.state_dir.parent
    if folder == workspace.root and file.private and not workspace.is_own(file):
        # The journal was begun in a project, whose repository must not get the user's own memory.
        homes = (home for home in workspace.memory_folders if file.path.is_relative_to(real(home)))
        folder = next(homes, workspace.state_dir)
    is_team_folder = (
        folder == workspace.root and host_named(workspace.hosts[0]).has_team_root and file.role != "memory"
    )
    if is_team_folder and file.role != "topic":
        return (workspace.state_dir if file.private else folder) / ARCHIVE_NAME
    has_diaries = folder == workspace.root and (is_folder(folder / "memory") or workspace.diary_days)
    return (folder / "memory" if has_diaries else folder) / ARCHIVE_NAME


def archived(
    workspace: Workspace,
    file: WorkspaceFile,
    entry: Entry,
    lines: list[str],
    note: tuple[date, Request],
    read: Reader,
) -> FileChange:
    path = _confined(workspace, archive_path(workspace, file))
    before = read(path)
    today, request = note
    reason = request.reason if _may_quote(workspace, request.cites, file, path) else ""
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
    if why := why_more_public(file.path, path):
        raise RefusedError(f"{why} {name}, unlike {file.name}")
    head = f"---\n{MOVED_FROM}: {json.dumps(file.name)}\n---\n\n" + (f"# {title}\n\n" if title else "")
    return FileChange(name, path, None, _encoded(head + "\n".join(lines) + "\n"))


def _may_quote(workspace: Workspace, names: Iterable[str], origin: WorkspaceFile, archive: Path) -> bool:
    """The reason for archiving can repeat words of the files that it rests on."""
    if archive.parent == real(workspace.state_dir):
        return True
    files = map(workspace.file, set(names) - {origin.name})
    return all(file and not why_more_public(file.path, archive) for file in files)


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
