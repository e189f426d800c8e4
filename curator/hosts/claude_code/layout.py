"""Claude Code: instructions in the project, and auto-memory in a folder outside it."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from curator.hosts.claude_code import HOST
from curator.hosts.claude_code.loaded_text import IndexLimit, imports_in, is_scoped_rule
from curator.hosts.common.layout import HostFile, Layout
from curator.hosts.common.reach import (
    Reach,
    children_of,
    home_path,
    host_home,
    is_file,
    is_folder,
    is_present,
    json_value,
    peek,
    project_of,
    real,
)

NAME = HOST.name
INDEX_LINES = 200
INDEX_CHARS = 25_000
PROJECT_MEMORY = ".claude/memory"
_IMPORT_HOPS = 4
_MEMORY_KEY = "autoMemoryDirectory"
_PROSE_SUFFIXES = (".md", ".markdown", ".mdx", ".txt")


def home() -> Path:
    return host_home("CLAUDE_CONFIG_DIR", "~/.claude")


def user_folder() -> Path:
    return home()


def memory_store() -> Path:
    return home() / "projects"


def slug(project: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", str(project))


def find(reach: Reach, limits: Mapping[str, int]) -> Layout | None:
    """The root is an auto-memory folder."""
    root = reach.root
    if (root.name == "memory" and _is_project_store(root.parent)) or root == _users_memory_folder():
        return Layout(NAME, memory_files(reach, limits, root), root)
    return None


def find_project(reach: Reach, limits: Mapping[str, int], owner: Layout | None) -> Layout | None:
    """The root has instructions or auto-memory, whichever other host keeps its memory there."""
    if owner and owner.host == NAME:
        return None
    folder = _memory_folder(reach)
    memory = [file for file in memory_files(reach, limits, folder) if is_present(file.path)]
    static = [*instructions_in(reach, reach.root), *memory, *project_indexes(reach)]
    return Layout(NAME, static, folder if memory else None) if static else None


def project_indexes(reach: Reach) -> list[HostFile]:
    """Of the memory that a team keeps in the project, and of each subagent's."""
    stores = [reach.root / ".claude" / name for name in ("agent-memory", "agent-memory-local")]
    folders = [store / child.name for store in stores for child in children_of(store)]
    return [
        HostFile(
            folder / "MEMORY.md",
            "topic",
            loaded=False,
            private=folder.parent == stores[1],
            is_index=True,
            scope=reach.name_of(folder) if folder in folders else "",
        )
        for folder in (reach.root / PROJECT_MEMORY, *folders)
        if is_file(folder / "MEMORY.md")
    ]


def _is_project_store(folder: Path) -> bool:
    return folder.parent.name == "projects" and (
        folder.name.startswith("-") or folder.parent.parent == home()
    )


def memory_files(reach: Reach, limits: Mapping[str, int], folder: Path) -> list[HostFile]:
    limit = IndexLimit(
        limits.get("claude-code.index_chars", INDEX_CHARS),
        lines=limits.get("claude-code.index_lines", INDEX_LINES),
    )
    index = folder / "MEMORY.md"
    topics = [path for path in reach.markdown_in(folder) if path != index]
    return [
        HostFile(index, "memory", private=True, limit=limit, is_index=True),
        *(HostFile(path, "topic", loaded=False, private=True) for path in topics),
    ]


def _memory_folder(reach: Reach) -> Path:
    own = _users_memory_folder()
    if not own:
        own = memory_store() / slug(project_of(reach.root)) / "memory"
    reach.allow(own)
    for name in ("settings.local.json", "settings.json"):
        path = reach.root / ".claude" / name
        if chosen := _folder_set_in(reach.text(path), reach.root):
            if reach.holds(chosen):
                return chosen
            reach.refuse(path, f"sets {_MEMORY_KEY} to a folder")
    return own


def _users_memory_folder() -> Path | None:
    return _folder_set_in(peek(home() / "settings.json"), Path.home())


def _folder_set_in(settings_json: str, base: Path) -> Path | None:
    value = json_value(settings_json, _MEMORY_KEY)
    return real(base / home_path(value)) if isinstance(value, str) and value and value.isprintable() else None


def instructions_in(reach: Reach, root: Path) -> list[HostFile]:
    shared = [path for path in (root / "CLAUDE.md", root / ".claude" / "CLAUDE.md") if is_present(path)]
    rules = reach.markdown_in((root if root == home() else root / ".claude") / "rules")
    named = [
        *(HostFile(path, "instructions") for path in shared),
        *(_rule(reach, path) for path in rules),
        HostFile(root / "CLAUDE.local.md", "instructions", private=True),
        HostFile(root / "AGENTS.md", "instructions", loaded=not shared, is_for_other_hosts=bool(shared)),
    ]
    seen: set[Path] = set()
    return [each for file in named if is_present(file.path) for each in _with_imports(reach, file, seen)]


def _rule(reach: Reach, path: Path) -> HostFile:
    is_scoped = is_scoped_rule(reach.text(path))
    return HostFile(path, "instructions", loaded=not is_scoped, scope=reach.name_of(path) * is_scoped)


def _with_imports(reach: Reach, file: HostFile, seen: set[Path], hops: int = 0) -> Iterator[HostFile]:
    yield file
    if hops == _IMPORT_HOPS or not file.loaded or real(file.path) in seen:
        return
    seen.add(real(file.path))
    for name in imports_in(reach.text(file.path)):
        path = file.path.parent / home_path(name)
        # Code and data can be imported too, but hold no entries.
        if path.suffix.lower() not in _PROSE_SUFFIXES or is_folder(path):
            continue
        if not reach.holds(path):
            reach.refuse(file.path, f"imports {name} from")
        elif is_file(path):
            yield from _with_imports(reach, file._replace(path=real(path)), seen, hops + 1)
