"""Claude Code: instructions in the project, and auto-memory in a folder outside it."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from curator.hosts.claude_code import HOST
from curator.hosts.claude_code.loaded_text import IndexLimit, imports_in, is_scoped_rule
from curator.hosts.claude_code.settings import MEMORY_KEY, Settings, home
from curator.hosts.claude_code.stores import store_of, stores
from curator.hosts.common.layout import HostFile, Layout
from curator.hosts.common.reach import (
    Reach,
    children_of,
    home_path,
    is_file,
    is_folder,
    is_present,
    peek,
    project_of,
    real,
)

NAME = HOST.name
INDEX_LINES = 200
INDEX_CHARS = 25_000
PROJECT_MEMORY = ".claude/memory"
_IMPORT_HOPS = 4
_OWN_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_COMMON_NAMES = ("AGENTS.md", ".claude/AGENTS.md")
_PROSE_SUFFIXES = (".md", ".markdown", ".mdx", ".txt")


def user_folder() -> Path:
    return home()


def memory_store() -> Path:
    return stores()


def find(reach: Reach, limits: Mapping[str, int]) -> Layout | None:
    """The root is an auto-memory folder."""
    root, settings = reach.root, Settings(reach)
    if (root.name == "memory" and _is_project_store(root.parent)) or root == settings.users_memory_folder:
        return Layout(NAME, _auto_memory(reach, limits, settings, root), root)
    return None


def find_project(reach: Reach, limits: Mapping[str, int], owner: Layout | None) -> Layout | None:
    """The root has instructions or auto-memory, whichever other host keeps its memory there."""
    if owner and owner.host == NAME:
        return None
    settings = Settings(reach)
    folder = memory_folder(reach, settings)
    memory = [file for file in _auto_memory(reach, limits, settings, folder) if is_present(file.path)]
    static = [*instructions_in(reach, settings, reach.root), *memory, *project_indexes(reach)]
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


def _auto_memory(reach: Reach, limits: Mapping[str, int], settings: Settings, folder: Path) -> list[HostFile]:
    index, *topics = memory_files(reach, limits, folder)
    is_loaded = settings.has_auto_memory
    is_limited = is_loaded and not settings.unreadable
    return [index._replace(loaded=is_loaded, limit=index.limit if is_limited else None), *topics]


def memory_folder(reach: Reach, settings: Settings) -> Path:
    own = settings.users_memory_folder or store_of(project_of(reach.root)) / "memory"
    reach.allow(own)
    for path, chosen in settings.projects_memory_folders(reach.root):
        if reach.holds(chosen):
            return chosen
        reach.refuse(path, f"sets {MEMORY_KEY} to a folder")
    return own


def instructions_in(reach: Reach, settings: Settings, root: Path) -> list[HostFile]:
    *shared, local = (root / name for name in _OWN_NAMES)
    rules = reach.markdown_in((root if root == home() else root / ".claude") / "rules")
    named = [
        *(HostFile(path, "instructions") for path in shared),
        *(_rule(reach, path) for path in rules),
        HostFile(local, "instructions", private=True),
    ]
    if common := [root / name for name in _COMMON_NAMES if is_present(root / name)]:
        is_beside = _has_own_instructions(settings, root)
        is_below = root == reach.root and any(_has_own_instructions(settings, up) for up in root.parents)
        is_loaded = not (is_beside or is_below)
        named += [HostFile(path, "instructions", is_loaded, is_for_other_hosts=is_beside) for path in common]
    seen: set[Path] = set()
    present = (file for file in named if is_present(file.path))
    return [each for file in present for each in _with_imports(reach, settings, file, seen)]


def _has_own_instructions(settings: Settings, folder: Path) -> bool:
    """Then the host passes over AGENTS.md. The user's own file does not count."""
    paths = (folder / name for name in _OWN_NAMES)
    return any(peek(path).strip() and path.parent != home() and not settings.excludes(path) for path in paths)


def _rule(reach: Reach, path: Path) -> HostFile:
    if path.suffix != ".md":
        return HostFile(path, "instructions", loaded=False)
    is_scoped = is_scoped_rule(reach.text(path))
    return HostFile(path, "instructions", loaded=not is_scoped, scope=reach.name_of(path) * is_scoped)


def _with_imports(
    reach: Reach, settings: Settings, file: HostFile, seen: set[Path], hops: int = 0
) -> Iterator[HostFile]:
    if settings.excludes(file.path):
        file = file._replace(loaded=False)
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
            yield from _with_imports(reach, settings, file._replace(path=real(path)), seen, hops + 1)
