"""A workspace and its files."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from curator import system
from curator.hosts import Limit, find_layouts, find_transcripts, host_named
from curator.hosts.common.layout import HostFile, Role, Syntax
from curator.hosts.common.reach import Reach, children_of, is_folder, is_present, real
from curator.settings import FILE_NAME, Settings
from curator.workspace import selection

if TYPE_CHECKING:
    from curator.hosts.common.transcripts.finding import Transcript

ONE_OFF_PREFIX = "one-off-"
STATE_FOLDER = ".curator"


class WorkspaceFile(NamedTuple):
    name: str
    path: Path
    """With links resolved."""
    role: Role
    syntax: Syntax = "markdown"
    host: str = ""
    loaded: bool = False
    """The host puts it in every prompt."""
    private: bool = False
    """It is kept from group chats and from a team's repository."""
    limit: Limit | None = None
    is_index: bool = False
    """Its entries point to topic files that lie beside it."""
    scope: str = ""
    """The folder, from the root, for which it holds; a scoped rule's is its own name. Empty for all."""
    is_loaded_in_scope: bool = False
    """The host loads it once the agent touches a file in that folder."""
    is_for_other_hosts: bool = False
    """An AGENTS.md beside a CLAUDE.md that does not import it."""
    is_host_maintained: bool = False
    """The host rewrites it by itself, so a fix is kept as an overlay, which the hooks tell the agent."""
    limited_by: str = ""
    """The host whose limit it is, if that is not `host`."""


def _digest(*paths: Path) -> str:
    import hashlib

    return hashlib.sha256(b"\0".join(map(os.fsencode, paths))).hexdigest()[:16]


def _is_private(folder: Path) -> bool:
    """One that came with a clone is open to others or tracked, and could publish private memory."""
    from curator.workspace.git import is_tracked

    return not folder.lstat().st_mode & 0o077 and not is_tracked(folder)


def _shared(kept: WorkspaceFile, other: WorkspaceFile) -> WorkspaceFile:
    """One file, as two hosts see it."""
    if not other.loaded:
        return kept._replace(is_for_other_hosts=kept.is_for_other_hosts or other.is_for_other_hosts)
    if other.limit and not kept.limit:
        return kept._replace(limit=other.limit, limited_by=other.host)
    return kept


class Workspace:
    """A root folder, plus the folders where its hosts keep memory for it."""

    def __init__(self, root: Path, settings: Settings, given_transcripts: tuple[Path, ...] = ()) -> None:
        self.root = root
        self.settings = settings
        self.given_transcripts = given_transcripts
        """For this run only."""
        self._reach = Reach(root, settings.allow_folders)
        self.problems = self._reach.problems
        """Grows when `sources` is first read."""
        self.unread_settings = self._reach.unread_settings
        """Those of the problems that leave a host's limits unknown."""
        self._reach.admits(root / FILE_NAME)
        self._layouts = find_layouts(self._reach, settings.limits)
        self.hosts = tuple(layout.host for layout in self._layouts)
        self.diary_days = max((layout.diary_days for layout in self._layouts), default=0)
        self.keeps_notes = any(layout.keeps_notes for layout in self._layouts)
        self.at_hand = self._merged((layout.host, file) for layout in self._layouts for file in layout.static)
        """The static files that take no search, among them all that are loaded. Hooks use only these."""

    def __repr__(self) -> str:
        return f"Workspace({str(self.root)!r}, hosts={self.hosts})"

    @cached_property
    def static(self) -> tuple[WorkspaceFile, ...]:
        """Every file that is checked."""
        nested = [
            (name, file)
            for name in self.hosts
            if "nested" in (host := host_named(name)).parts
            for file in host.load("nested").find(self._reach, self.settings.limits, self._search)
        ]
        return self._merged(nested, self.at_hand)

    @cached_property
    def sources(self) -> tuple[WorkspaceFile, ...]:
        originals = {"MEMORY", *(Path(file.name).stem for file in self.at_hand if file.role != "topic")}
        taken = {file.path for file in self.static}
        found = []
        # A file goes by its own name rather than that of a link to it.
        for path, role in sorted(self._source_paths(), key=lambda source: os.path.islink(source[0])):  # noqa: PTH114
            name = self.name_of(path)
            if selection.is_generated(name) or selection.is_copy(name, originals):
                continue
            if (target := self._admit(path, name)) and target not in taken:
                taken.add(target)
                found.append(WorkspaceFile(name, target, role, host=self.hosts[0], private=True))
        return tuple(sorted(found, key=lambda file: file.name))

    def transcripts(self) -> dict[str, "Transcript"]:
        """By name, as they are now."""
        asked = (*self.settings.transcripts, *self.given_transcripts)
        found = (
            (self.name_of(each.path), each) for each in find_transcripts(self._reach, self._layouts, asked)
        )
        return {name: each for name, each in found if not selection.is_excluded(name, self.settings.exclude)}

    @cached_property
    def usual_cache_dir(self) -> Path:
        return system.cache_home() / _digest(self.root)

    @cached_property
    def cache_dir(self) -> Path:
        """A run with transcripts of its own keeps apart, so that no hook or later run sees them."""
        if not self.given_transcripts:
            return self.usual_cache_dir
        return self.usual_cache_dir / f"{ONE_OFF_PREFIX}{_digest(*sorted(self.given_transcripts))}"

    @property
    def sought(self) -> list[Path]:
        """The files that a host loads if they exist."""
        return [file.path for layout in self._layouts for file in layout.static if file.loaded]

    def paths_loaded_by(self, host: str) -> set[Path]:
        """With links resolved. A file that several hosts load names only the first as its own."""
        files = (file for layout in self._layouts if layout.host == host for file in layout.static)
        return {real(file.path) for file in files if file.loaded}

    @property
    def memory_folders(self) -> list[Path]:
        return [layout.memory_folder for layout in self._layouts if layout.memory_folder]

    @cached_property
    def state_dir(self) -> Path:
        """Beside the memory, unless one was begun in the root before there was any memory."""
        homes = (layout.memory_folder for layout in self._layouts if not layout.is_visitor)
        choices = [folder / STATE_FOLDER for folder in (*homes, self.root) if folder]
        begun = (each for each in choices if is_folder(each))
        return next((each for each in begun if each == choices[0] or _is_private(each)), choices[0])

    @property
    def archives(self) -> list[WorkspaceFile]:
        """The files that hold archived entries."""
        beside = self.state_dir.parent
        folders = dict.fromkeys([beside, beside / "memory", self.state_dir, *self.memory_folders])
        paths = (folder / selection.ARCHIVE_NAME for folder in folders)
        found = (path for path in paths if is_present(path) and self._reach.admits(path))
        return [WorkspaceFile(self.name_of(path), path, "note", private=True) for path in found]

    def name_of(self, path: Path) -> str:
        """Relative to the root; outside it, from `~/`, or else absolute."""
        return self._reach.name_of(path)

    def holds(self, path: Path) -> bool:
        """Whether the path, with links resolved, lies in a folder that may be read for this workspace."""
        return self._reach.holds(path)

    def is_own(self, file: WorkspaceFile) -> bool:
        """Whether it lies in the root, and not in a host's home."""
        return not file.name.startswith(("~/", "/"))

    def file(self, name: str) -> WorkspaceFile | None:
        return self._static_by_name.get(name) or self._sources_by_name.get(name)

    @cached_property
    def _static_by_name(self) -> dict[str, WorkspaceFile]:
        return {file.name: file for file in reversed(self.static)}

    @cached_property
    def _sources_by_name(self) -> dict[str, WorkspaceFile]:
        return {file.name: file for file in self.sources}

    def _search(self, *globs: str) -> list[Path]:
        from curator.workspace.git import kept_files

        names = kept_files(self.root, globs)
        return [self.root / name for name in names if not selection.is_foreign(name)]

    def _merged(
        self, wanted: Iterable[tuple[str, HostFile]], known: Iterable[WorkspaceFile] = ()
    ) -> tuple[WorkspaceFile, ...]:
        """A file, the links to it and its imports are one file, which is loaded as early as any of them."""
        found = {file.path: file for file in known}
        for host, each in wanted:
            if file := self._static_file(each, host):
                earlier = found.get(file.path, file)
                kept = max(earlier, file, key=lambda one: (one.loaded, one.is_loaded_in_scope))
                is_index = file.is_index or earlier.is_index
                if earlier.host != file.host:
                    kept = _shared(kept, earlier if kept is file else file)
                found[file.path] = kept._replace(
                    name=file.name if each.path == file.path else earlier.name,
                    private=file.private or earlier.private,
                    limit=kept.limit or (file.limit if is_index and not kept.loaded else None),
                    is_index=is_index,
                    is_host_maintained=file.is_host_maintained or earlier.is_host_maintained,
                )
        return tuple(found.values())

    def _static_file(self, file: HostFile, host: str) -> WorkspaceFile | None:
        name = self.name_of(file.path)
        if not is_present(file.path) or not (target := self._admit(file.path, name)):
            return None
        if file.role == "topic" and not file.is_index and selection.is_copy(file.path.name, ["MEMORY"]):
            return None
        return WorkspaceFile(name=name, host=host, **file._replace(path=target)._asdict())

    def _admit(self, path: Path, name: str) -> Path | None:
        if selection.is_own_archive(name) or selection.is_excluded(name, self.settings.exclude):
            return None
        return real(path) if self._reach.admits(path) else None

    def _dated_in(self, folder: Path) -> Iterator[Path]:
        # Imported here, because most hooks have no use for its patterns.
        from curator.text.dated_names import named_day

        return (path for path in self._reach.markdown_in(folder) if any(named_day(self.name_of(path))))

    def _source_paths(self) -> Iterator[tuple[Path, Role]]:
        for child in children_of(self.root):
            if selection.is_excluded(child.name, self.settings.exclude):
                continue
            if child.name.lower() == "memory":
                yield from ((path, "diary") for path in self._reach.markdown_in(self.root / child.name))
            elif selection.is_diary_folder(child.name):
                yield from ((path, "diary") for path in self._dated_in(self.root / child.name))
        for path in self._reach.markdown_in(self.root, deep=False):
            if self.keeps_notes or selection.is_project_note(path.name):
                yield path, "note"
