"""A memory is filed under its project's path, so it stays behind when that folder is renamed or moved."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from curator.hosts.claude_code.layout import memory_folder
from curator.hosts.claude_code.settings import Settings
from curator.hosts.claude_code.stores import LONGEST_SLUG, slug, stores
from curator.hosts.common.reach import Reach, children_of, is_file, is_folder, is_present, peek, project_of
from curator.hosts.common.stranded import Stranded
from curator.hosts.common.transcripts.events import parsed
from curator.hosts.common.transcripts.finding import paths_in, session_folder

_SESSIONS_READ = 3
_STRING = r'("(?:[^"\\]|\\.){1,4096}")'
_FOLDER = re.compile(rf'"cwd": ?{_STRING}')
_OPENED = re.compile(rf'"file_path": ?{_STRING}')
_HEAD = re.compile(r"\\nRecent commits:\\n([0-9a-f]{7,64}) ")
_NAMED = re.compile(r"(?<![\w/.~:@-])(?:[\w-][\w.-]{0,80}/){1,12}[\w.-]{1,80}\.[A-Za-z]\w{0,7}\b")


def find(reach: Reach, has_commit: Callable[[str], bool]) -> Iterator[Stranded]:
    project = project_of(reach.root)
    own = stores() / slug(project) / "memory"
    if memory_folder(reach, Settings(reach)) != own:
        return
    for store in sorted(paths_in(stores())):
        is_candidate = store.name.startswith("-") and store != own.parent and _notes(store / "memory")
        if not is_candidate or _is_in_use(store.name, Path("/")):
            continue
        past = _Past(store)
        if past.folder and is_folder(past.folder) and not past.folder.is_symlink():
            continue
        if past.head:
            # A repository moves with its folder, so this settles it either way.
            signs, is_sure = ["its last session began on a commit of this repository"], True
            signs *= has_commit(past.head)
        else:
            signs = past.signs_of(project)
            is_sure = len(signs) > 1
        if signs and (is_sure or (not _notes(own) and _is_older(project, store / "memory"))):
            yield Stranded(store / "memory", past.folder, signs, is_sure, _command(store / "memory", own))


class _Past:
    """What a store tells of the folder that it served. Its sessions are deleted after a month."""

    def __init__(self, store: Path) -> None:
        self._store = store
        sessions = sorted((path for path in paths_in(store) if path.suffix == ".jsonl"), key=_saved)
        self._sessions = "\n".join(map(peek, reversed(sessions[-_SESSIONS_READ:])))
        folders = (each for folder in self._paths(_FOLDER) for each in (folder, *folder.parents))
        self.folder = next((each for each in folders if slug(each) == store.name), None)
        self.head = found[1] if (found := _HEAD.search(self._sessions)) else ""

    def signs_of(self, project: Path) -> list[str]:
        """Another project could show any one of them. None count if most of its files are missing here."""
        files = self._files()
        here = sum(is_file(project / name) for name in files)
        if here * 2 < len(files):
            return []
        is_namesake = (
            self.folder.name == project.name
            if self.folder
            else self._store.name.endswith(slug(Path("/", project.name)))
        )
        signs = {
            "it had the same name": is_namesake,
            "it had the same CLAUDE.md": self._had_instructions_of(project),
            f"{here} of the {len(files)} files that it names are here": here > 1,
        }
        return [sign for sign, holds in signs.items() if holds]

    def _files(self) -> set[str]:
        """Only those in subfolders, since every project has a README."""
        notes = self._store / "memory"
        named = {name for path in _notes(notes) for name in _NAMED.findall(peek(path))}
        if folder := self.folder:
            opened = (path for path in self._paths(_OPENED) if folder in path.parents[1:])
            named |= {path.relative_to(folder).as_posix() for path in opened}
        return {name for name in named if not is_present(notes / name)}

    def _had_instructions_of(self, project: Path) -> bool:
        text = peek(project / "CLAUDE.md").strip()
        neighbours = (Path(each) for each in children_of(project.parent) if each.name != project.name)
        recorded = re.escape(json.dumps(text, ensure_ascii=False)[:-1])
        if not text or not re.search(rf'"content":{recorded}(?:\\[rn])*"', self._sessions):
            return False
        # Some people copy one file into every project.
        return all(peek(each / "CLAUDE.md").strip() != text for each in neighbours)

    def _paths(self, pattern: re.Pattern[str]) -> list[Path]:
        names = (str(parsed(text)) for text in dict.fromkeys(pattern.findall(self._sessions)))
        return [Path(name) for name in names if session_folder(name)]


def _is_in_use(name: str, folder: Path) -> bool:
    """Whether this folder, or one below it, has that slug. One that cannot be listed may hold it."""
    if slug(folder) == name:
        return True
    try:
        with os.scandir(folder) as children:
            below = [Path(child) for child in children if child.is_dir(follow_symlinks=False)]
    except OSError:
        return True
    on_the_way = (each for each in below if f"{name}-".startswith(f"{slug(each)}-"[:LONGEST_SLUG]))
    return any(_is_in_use(name, each) for each in on_the_way)


def _notes(folder: Path) -> list[Path]:
    return [Path(child) for child in children_of(folder) if child.name.endswith(".md")]


def _saved(path: Path) -> float:
    with suppress(OSError):
        return path.lstat().st_mtime
    return 0


def _is_older(project: Path, memory: Path) -> bool:
    """Moving keeps the times of files, so a project that is all newer than the memory is another one."""
    last_note = max(map(_saved, _notes(memory)))
    return any(_saved(path) <= last_note for path in paths_in(project))


def _command(old: Path, own: Path) -> str:
    """Beside a memory that has begun anew it becomes a subfolder, to which the index points."""
    if not paths_in(own) and not own.is_symlink():
        prepare = ["rmdir", str(own)] if is_folder(own) else ["mkdir", "-p", str(own.parent)]
        return f"{shlex.join(prepare)} && {shlex.join(['mv', '-n', str(old), f'{own.parent}/'])}"
    name = next(name for at in count(1) if not is_present(own / (name := f"before-move-{at}")))
    target = f"{name}/MEMORY.md" if is_file(old / "MEMORY.md") else f"{name}/"
    pointer = f"- [Earlier memory]({target}) - what was learned before the project folder moved"
    move, write = (
        shlex.join(["mv", "-n", str(old), str(own / name)]),
        shlex.join(["printf", r"\n%s\n", pointer]),
    )
    return f"{move} && {write} >> {shlex.quote(str(own / 'MEMORY.md'))}"
