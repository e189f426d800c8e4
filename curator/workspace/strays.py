"""Memory and diaries that are kept where the host does not look."""

from collections.abc import Iterator
from pathlib import Path

from curator.errors import Problem
from curator.hosts.common.reach import children_of, is_present, real, spelled_otherwise
from curator.text.dated_names import is_only_a_date, named_day
from curator.workspace import selection
from curator.workspace.files import Workspace

_DEEPEST_FOLDER = 3
_MOST_FOLDERS = 2_000
_WELL_KNOWN = ("MEMORY.md", "CLAUDE.md", "AGENTS.md")


def misnamed_files(workspace: Workspace) -> Iterator[Problem]:
    """Hosts ask for a file by its exact name."""
    static = {file.path: file for file in workspace.static}
    for wanted in dict.fromkeys([*(workspace.root / name for name in _WELL_KNOWN), *workspace.sought]):
        for path in () if is_present(wanted) else spelled_otherwise(wanted):
            name, file = workspace.name_of(path), static.get(real(path))
            if (file and file.loaded) or selection.is_excluded(name, workspace.settings.exclude):
                continue
            state = "is checked, but" if file else "is not checked as memory, and"
            remedy = f"a host that looks for {wanted.name} does not load it; rename it if it is meant as that"
            yield Problem(name, f"{state} {remedy}")


def unread_diaries(workspace: Workspace) -> Iterator[Problem]:
    """They may be reports or another agent's diaries, so only the owner can make them evidence."""
    if not workspace.keeps_notes:
        return
    read = {file.path for file in workspace.sources}
    first, *others = [*_folders_of_days(workspace, read)] or [""]
    if first:
        also = f" (as in {', '.join(f'{name}/' for name in others)})" if others else ""
        remedy = "if they are diaries, link their folder into memory/; if not, list it in `exclude`"
        yield Problem(f"{first}/", f"notes named by date are not read here{also}; {remedy}")


def _folders_of_days(workspace: Workspace, read: set[Path]) -> Iterator[str]:
    """One for each top-level folder."""
    pending, named = [workspace.root], set()
    for count, folder in enumerate(pending):
        parts = folder.relative_to(workspace.root).parts
        if count > _MOST_FOLDERS or parts[:1] in named or (parts and is_present(folder / ".git")):
            continue
        for child in children_of(folder):
            path = folder / child.name
            is_folder = child.is_dir(follow_symlinks=False)
            if path in read or not (is_folder or (parts and child.name.lower().endswith(".md"))):
                continue
            name = workspace.name_of(path)
            if selection.is_generated(name) or selection.is_excluded(name, workspace.settings.exclude):
                continue
            if is_folder:
                pending += [path] if len(parts) < _DEEPEST_FOLDER and name.lower() != "memory" else []
            elif is_only_a_date(child.name) and _is_a_day(name) and real(path) not in read:
                named.add(parts[:1])
                yield workspace.name_of(folder)
                break


def _is_a_day(name: str) -> bool:
    found = named_day(name)
    return bool(found.day or found.earliest)
