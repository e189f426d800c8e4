"""The files that Gemini CLI loads at the start. It cuts none of them."""

import re
from collections.abc import Iterator
from pathlib import Path

from curator.hosts.common.json_values import Data, text_in
from curator.hosts.common.layout import HostFile, Layout
from curator.hosts.common.reach import (
    Reach,
    is_file,
    is_folder,
    is_present,
    json_value,
    peek,
    real,
    repository_of,
)
from curator.hosts.gemini import HOST
from curator.hosts.gemini.settings import context_names, report_unreadable

_IMPORT_HOPS = 5
_PROSE_SUFFIXES = (".md", ".markdown", ".mdx", ".txt")


def project_layout(reach: Reach, home: Path) -> Layout | None:
    names = context_names(reach, home)
    static, folder = instructions_in(reach, reach.root, names), None
    if reach.root == real(home):
        static = [file._replace(private=True) for file in static]
    if store := store_of(str(reach.root), home, stores(home)):
        reach.allow(store / "memory")
        memory = [file for file in memory_files(reach, store / "memory", names) if is_present(file.path)]
        static, folder = static + memory, real(store / "memory") if memory else None
    if not static:
        return None
    report_unreadable(reach, home)
    return Layout(HOST.name, static, folder)


def stores(home: Path) -> Data:
    """The name of its store, for each folder that it has been started in."""
    listed = json_value(peek(home / "projects.json"), "projects")
    return listed if isinstance(listed, dict) else {}


def store_of(project: str, home: Path, names: Data) -> Path | None:
    """Where it keeps a project's memory and chats. Like the host, this has the store confirm whose it is."""
    if not (name := text_in(names, project)).replace("-", "").isalnum():
        return None
    store = home / "tmp" / name
    return store if peek(store / ".project_root").strip() in (project, "") else None


def instructions_in(reach: Reach, folder: Path, names: list[str]) -> list[HostFile]:
    return _with_imports(reach, [HostFile(folder / name, "instructions") for name in names])


def memory_files(reach: Reach, folder: Path, names: list[str]) -> list[HostFile]:
    """Without an index, it loads what earlier releases kept there."""
    index = HostFile(folder / "MEMORY.md", "memory", private=True, is_index=True)
    earlier = [HostFile(folder / name, "memory", private=True) for name in names]
    loaded = _with_imports(reach, [index] if is_present(index.path) else earlier) or [index]
    taken = {file.path for file in loaded}
    # Its subfolders hold drafts of skills.
    topics = (path for path in reach.markdown_in(folder, deep=False) if path not in taken)
    return [*loaded, *(HostFile(path, "topic", loaded=False, private=True) for path in topics)]


def _with_imports(reach: Reach, files: list[HostFile]) -> list[HostFile]:
    seen: set[Path] = set()
    present = (file for file in files if is_present(file.path) and not is_folder(file.path))
    return [each for file in present for each in _followed(reach, file, file.path.parent, seen, 0)]


def _followed(reach: Reach, file: HostFile, base: Path, seen: set[Path], hops: int) -> Iterator[HostFile]:
    """No import may leave the first file's repository or, without one, its folder."""
    if real(file.path) in seen:
        return
    seen.add(real(file.path))
    yield file
    for name in _imports_in(reach.text(file.path)) if hops < _IMPORT_HOPS else ():
        path = real(file.path.parent / name)
        # Code and data can be imported too, but hold no entries.
        is_prose = path.suffix.lower() in _PROSE_SUFFIXES and is_file(path)
        if not is_prose or not path.is_relative_to(real(repository_of(base) or base)):
            continue
        if reach.holds(path):
            yield from _followed(reach, file._replace(path=path, is_index=False), base, seen, hops + 1)
        else:
            reach.refuse(file.path, f"imports {name} from")


def _imports_in(text: str) -> list[str]:
    """As the host finds them: between blanks and outside backticks, even in a comment."""
    if "@" not in text:
        return []
    prose = re.sub(r"(?s)(`{1,20}).*?\1", "`", text)
    return re.findall(r"(?<![^ \t\r\n])@([./A-Za-z][^ \t\r\n]{0,1000})", prose)
