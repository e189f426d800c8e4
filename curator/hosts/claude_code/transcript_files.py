"""Where Claude Code keeps a project's sessions."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from curator.hosts.claude_code.stores import LONGEST_SLUG, slug, store_of
from curator.hosts.common.layout import Layout
from curator.hosts.common.reach import Reach, is_present, peek, project_of
from curator.hosts.common.transcripts.finding import Transcript, files_in, paths_in, session_folder


def find(reach: Reach, layout: Layout | None) -> Iterator[Transcript]:
    """Each folder that it was started in has a store, and different folders can have the same slug."""
    if not layout:
        return
    root = reach.root
    is_memory = root.name == "memory" and root.parent.parent.name == "projects"
    project = None if is_memory else project_of(root)
    main = store_of(project) if project else root.parent
    own = slug(project) if project else main.name

    @cache
    def owns(folder: str) -> bool:
        found = (path := session_folder(folder)) and project_of(path)
        return found is not None and (found == project if project else slug(found) == own)

    def owns_in_main_store(folder: str) -> bool:
        return owns(folder) or slug(Path(folder)) != own

    slugs = tuple(each[:LONGEST_SLUG] for each in (own, *map(slug, _worktrees(project) if project else ())))
    for store in paths_in(main.parent):
        if store == main or store.name.startswith(slugs):
            yield from (
                Transcript(p, owns_in_main_store if store.name == own else owns) for p in files_in(store)
            )


def _worktrees(project: Path) -> Iterator[Path]:
    # A bare repository is its own git folder.
    for record in paths_in((project / ".git" if is_present(project / ".git") else project) / "worktrees"):
        if pointer := session_folder(peek(record / "gitdir").strip()):
            yield pointer.parent
