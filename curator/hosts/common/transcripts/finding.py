"""Which transcripts are a workspace's own. Another project's are never taken unasked."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from curator.hosts.claude_code import layout as claude_code
from curator.hosts.common.layout import Layout
from curator.hosts.common.reach import Reach, host_home, is_file, is_folder, is_present, peek, real
from curator.hosts.hermes import layout as hermes
from curator.hosts.nanobot import layout as nanobot
from curator.hosts.openclaw import layout as openclaw

if TYPE_CHECKING:
    from curator.hosts.common.transcripts.events import Owns

_DATABASES = (".sqlite", ".sqlite3", ".db", ".vscdb")
# What OpenClaw has deleted, and its copies of a session.
_NOT_THE_RECORD = (".deleted.", ".trajectory.", ".checkpoint.", ".bak", ".lock", ".tmp", ".sqlite.")
_NO_TRANSCRIPTS = (".curator", ".git", "node_modules")


class Transcript(NamedTuple):
    path: Path
    owns: "Owns | None" = None
    """None takes every session in it."""

    def stamp(self) -> str:
        return f"{transcript_stamp(self.path)}|{not self.owns}"


def find_transcripts(reach: Reach, layouts: Iterable[Layout], asked: Iterable[Path]) -> list[Transcript]:
    """Databases first, so that a session which a host has moved into one is read from there."""
    root, by_host = reach.root, {layout.host: layout for layout in layouts}
    found = [*_openclaw(root), *_codex(root), *_cursor(root)]
    if claude_code.NAME in by_host:
        found += _claude_code(root)
    if hermes.NAME in by_host:
        found += _hermes(reach, by_host[hermes.NAME])
    if nanobot.NAME in by_host:
        found += _nanobot(reach)
    for path in map(real, asked):
        files = _files_in(path, _DATABASES) if is_folder(path) else [path]
        found += map(Transcript, files)
    unique = {each.path: each for each in found}.values()
    return sorted(unique, key=lambda each: (not each.path.name.endswith(_DATABASES), str(each.path)))


def transcript_stamp(path: Path) -> str:
    """A database's new rows are in its log, and leave the file itself as it was."""
    parts = []
    for name in (path, f"{path}-wal"):
        with suppress(OSError):
            status = os.stat(name)  # noqa: PTH116
            parts.append(f"{status.st_size} {status.st_mtime_ns} {status.st_ino}")
    return " ".join(parts)


def _openclaw(root: Path) -> Iterator[Transcript]:
    for agent in _children(openclaw.home() / "agents"):
        usual = (
            openclaw.default_place() if agent.name == "main" else openclaw.home() / f"workspace-{agent.name}"
        )
        owns = _of_agent(root, real(usual) == root)
        database = agent / "agent" / "openclaw-agent.sqlite"
        for path in (*filter(is_file, [database]), *_files_in(agent / "sessions")):
            yield Transcript(path, owns)


def _of_agent(root: Path, is_usual: bool) -> "Owns":
    """An agent's old sessions stay its own when its workspace has been moved."""

    @cache
    def owns(folder: str) -> bool:
        path = _folder(folder)
        is_elsewhere = path and any(is_present(path / name) for name in ("AGENTS.md", "MEMORY.md"))
        return path == root or (is_usual and not is_elsewhere)

    return owns


def _claude_code(root: Path) -> Iterator[Transcript]:
    """Each folder that it was started in has a store, and different folders can have the same slug."""
    is_memory = root.name == "memory" and root.parent.parent.name == "projects"
    project = None if is_memory else claude_code.project_of(root)
    stores = root.parent.parent if is_memory else claude_code.home() / "projects"
    slug = claude_code.slug(project) if project else root.parent.name

    @cache
    def owns(folder: str) -> bool:
        found = (path := _folder(folder)) and claude_code.project_of(path)
        return found is not None and (found == project if project else claude_code.slug(found) == slug)

    def owns_in_main_store(folder: str) -> bool:
        return owns(folder) or claude_code.slug(Path(folder)) != slug

    slugs = (slug, *map(claude_code.slug, _worktrees(project) if project else ()))
    for store in _children(stores):
        if store.name.startswith(slugs):
            yield from (
                Transcript(p, owns_in_main_store if store.name == slug else owns) for p in _files_in(store)
            )


def _hermes(reach: Reach, layout: Layout) -> Iterator[Transcript]:
    """Its memory is shared, so its home has every session for a record, and a project has only its own."""
    home = layout.static[0].path.parent
    if is_file(database := home / "state.db") and reach.admits(database):
        yield Transcript(
            real(database), None if reach.root in (home, home / "memories") else _within(reach.root)
        )


def _nanobot(reach: Reach) -> Iterator[Transcript]:
    stores = _children(nanobot.default_place().parent / "sessions")
    own = [store for store in stores if _folder(peek(store / ".workspace").strip()) == reach.root]
    older = [folder for folder in [reach.root / "sessions"] if is_folder(folder) and reach.admits(folder)]
    for path in (path for store in (*own, *older) for path in _files_in(store)):
        # These keys name the sessions that nobody speaks in.
        if not path.name.startswith(("cron", "heartbeat", "dream")):
            yield Transcript(path)


def _codex(root: Path) -> Iterator[Transcript]:
    home, owns = host_home("CODEX_HOME", "~/.codex"), _within(root)
    for name in ("sessions", "archived_sessions"):
        yield from (Transcript(path, owns) for path in _files_in(home / name))


def _cursor(root: Path) -> Iterator[Transcript]:
    store = Path.home() / ".cursor" / "projects" / claude_code.slug(root).lstrip("-")
    return map(Transcript, _files_in(store / "agent-transcripts"))


def _within(root: Path) -> "Owns":
    """In the root, or below it in the same repository."""

    @cache
    def owns(folder: str) -> bool:
        path = _folder(folder)
        if not path or not path.is_relative_to(root):
            return False
        return claude_code.project_of(path) == claude_code.project_of(root)

    return owns


def _folder(name: str) -> Path | None:
    return real(Path(name)) if name.startswith("/") and name.isprintable() else None


def _worktrees(project: Path) -> Iterator[Path]:
    for record in _children(project / ".git" / "worktrees"):
        if pointer := _folder(peek(record / "gitdir").strip()):
            yield pointer.parent


def _children(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []


def _files_in(folder: Path, suffixes: tuple[str, ...] = ()) -> Iterator[Path]:
    """At any depth. No link is followed, since it could lead to another project's."""
    for parent, folders, names in os.walk(real(folder)):
        folders[:] = [name for name in folders if name not in _NO_TRANSCRIPTS]
        for name in names:
            is_wanted = ".jsonl" in name or name.endswith(suffixes)
            if is_wanted and not any(mark in name for mark in _NOT_THE_RECORD):
                path = Path(parent, name)
                if not os.path.islink(path):  # noqa: PTH114
                    yield path
