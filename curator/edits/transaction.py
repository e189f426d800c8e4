"""One operation on several files: announced in the journal, carried out, and then settled or taken back."""

import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import reduce
from itertools import takewhile
from operator import and_
from pathlib import Path
from typing import NamedTuple

from curator.edits.merging import is_nearer
from curator.edits.request import RefusedError
from curator.edits.writing import Target, change, host_locks, read_current
from curator.hosts.common.reach import is_present, real
from curator.workspace import Workspace
from curator.workspace.journal import Journal, Record
from curator.workspace.journal.decisions import KINDS, field
from curator.workspace.selection import is_own_archive


class Step(NamedTuple):
    """None stands for no file."""

    name: str
    path: Path
    before: bytes | None
    after: bytes | None
    folders: int = 0
    """How many of the folders above the file exist only for its sake."""


class Ledger:
    """A workspace's journal, for the length of one command."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.journal = Journal(workspace)
        self.notes: list[str] = []

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Take the lock, and first settle whatever a killed process left half done."""
        with self.journal.locked():
            for record in self._unsettled():
                self._recover(record)
            yield

    def note_finished(self) -> None:
        """For a command that only looks: an edit that lacks nothing but its last record gets that."""
        if any(map(self._is_finished, self._unsettled())):
            with suppress(OSError), self.journal.locked():
                for record in filter(self._is_finished, self._unsettled()):
                    self.journal.append("settled", of=record["id"], outcome="done")

    def perform(self, kind: str, steps: Sequence[Step], **fields: object) -> str:
        """Change all the files in order, or none. Returns the record's id; raises RefusedError or OSError."""
        if not steps:
            return str(self.journal.append(kind, **fields)["id"])
        steps = [step._replace(folders=step.folders or _missing_folders(step.path)) for step in steps]
        files = [
            {"name": s.name, "before": self._put(s.before), "after": self._put(s.after), "folders": s.folders}
            for s in steps
        ]
        key: str = self.journal.append(kind, **fields, files=files, inode=self._inode())["id"]
        # An archive is no more open to others than the file that its text came from.
        modes = [stat.S_IMODE(step.path.stat().st_mode) for step in steps if is_present(step.path)]
        mode = reduce(and_, modes or [0o600], 0o666)
        try:
            for step in steps:
                self._change(step, key, step.before, step.after, mode)
        except (RefusedError, OSError):
            # What cannot be taken back now stays unsettled, for the next command.
            with suppress(RefusedError, OSError):
                self._take_back(steps, key)
            raise
        # The edit is made. If the disk is too full to say so, the next command will see it in the files.
        with suppress(OSError):
            self.journal.append("settled", of=key, outcome="done")
        return key

    def steps_of(self, record: Record) -> list[Step]:
        """Raises RefusedError if the record names a file that is not ours, or its contents are lost."""
        steps = []
        for file in field(record, "files", []):
            known = file if isinstance(file, dict) else {}
            name = field(known, "name", "")
            path = self._path_of(name, record)
            before, after = (self._get(known.get(side), name) for side in ("before", "after"))
            steps.append(Step(name, path, before, after, max(0, field(known, "folders", 0))))
        return steps

    def folders_made_for(self, name: str) -> int:
        files = (file for record in self.journal.records(*KINDS) for file in field(record, "files", []))
        counts = (
            field(file, "folders", 0) for file in files if isinstance(file, dict) and file.get("name") == name
        )
        return max([0, *counts])

    def target(self, step: Step, key: str = "", mode: int = 0o600) -> Target:
        file = self.workspace.file(step.name)
        draft = step.path.with_name(f".curator-{''.join(filter(str.isalnum, key[:20]))}.tmp")
        return Target(step.name, step.path, draft, bool(file and file.syntax == "records"), mode)

    def _unsettled(self) -> list[Record]:
        settled = {field(record, "of", "") for record in self.journal.records("settled")}
        waiting = (r for r in self.journal.records(*KINDS) if r.get("files") and r["id"] not in settled)
        return list(filter(self.journal.was_begun_here, waiting))

    def _is_finished(self, record: Record) -> bool:
        try:
            steps = self.steps_of(record)
            has_drafts = any(is_present(self.target(step, record["id"]).draft) for step in steps)
            made = (folder for step in steps for folder in step.path.parents[: step.folders])
            has_empty_folders = any(is_present(folder) and not any(folder.iterdir()) for folder in made)
            return not has_drafts and not has_empty_folders and all(map(_has_landed, steps))
        except (RefusedError, OSError):
            return False

    def _recover(self, record: Record) -> None:
        key = record["id"]
        try:
            steps = self.steps_of(record)
        except RefusedError as error:
            self.journal.append("settled", of=key, outcome="abandoned")
            self.notes.append(f"An edit that was cut short was left as it is: {error}.")
            return
        try:
            with host_locks(self.workspace, [step.name for step in steps]):
                self._clear_drafts(steps, key)
                if all(map(_has_landed, steps)):
                    for step in steps:
                        self._prune(step)
                    self.journal.append("settled", of=key, outcome="done")
                else:
                    self._take_back(steps, key)
                    self.notes.append(f"An edit of {steps[-1].name} that was cut short was taken back.")
        except RefusedError as error:
            self.notes.append(f"An edit that was cut short cannot be settled yet: {error}.")

    def _clear_drafts(self, steps: list[Step], key: str) -> None:
        """A draft holds our own bytes, unless the kill came just as it took the place of someone else's."""
        ours = [version or b"" for step in steps for version in (step.before, step.after)]
        for draft in {self.target(step, key).draft for step in steps}:
            if draft.is_symlink() or (data := read_current(draft)) is None:
                continue
            if not any(version.startswith(data) for version in ours):
                self.notes.append(f"A version of {steps[-1].name} is kept in {self._rescue(data)}.")
            draft.unlink()

    def _take_back(self, steps: Sequence[Step], key: str) -> None:
        for step in reversed(steps):
            if _has_landed(step):
                self._change(step, key, step.after, step.before, 0o600)
            self._prune(step)
        self.journal.append("settled", of=key, outcome="abandoned")

    def _change(self, step: Step, key: str, base: bytes | None, wanted: bytes | None, mode: int) -> None:
        change(self.target(step, key, mode), base, wanted, self._rescue)
        self._prune(step)

    def _prune(self, step: Step) -> None:
        with suppress(OSError):
            for folder in step.path.parents[: step.folders]:
                if folder != self.workspace.root and self.workspace.holds(folder):
                    folder.rmdir()

    def _rescue(self, data: bytes) -> str:
        key = self.journal.put(data)
        return self.workspace.name_of(self.journal.write_file(f"rescued-{key[:12]}.md", data))

    def _path_of(self, name: str, record: Record) -> Path:
        workspace = self.workspace
        file = workspace.file(name)
        path = file.path if file else self._destination(name)
        # A journal that came with a clone must not reach the user's own files, which lie outside the clone.
        is_foreign = self.journal.folder.is_relative_to(workspace.root) and (
            record.get("inode") != self._inode() or not self.journal.is_own(record)
        )
        if path is None or (is_foreign and not path.is_relative_to(workspace.root)):
            raise RefusedError(f"{name} is not a file of this workspace")
        return path

    def _destination(self, name: str) -> Path | None:
        """An archive or topic file, which the workspace need not list."""
        if not name.endswith(".md") or not name.isprintable():
            return None
        path = real(Path.home() / name[2:] if name.startswith("~/") else self.workspace.root / name)
        if path.parent == real(self.journal.folder) and is_own_archive(path.name):
            return path
        for home in (
            *map(real, self.workspace.memory_folders),
            self.workspace.root,
            *self._allowed_folders(),
        ):
            if path.is_relative_to(home) and path.suffix == ".md":
                return None if any(part[0] == "." for part in path.relative_to(home).parts) else path
        return None

    def _allowed_folders(self) -> list[Path]:
        return [real(folder) for folder in self.workspace.settings.allow_folders]

    def _inode(self) -> int:
        return self.journal.folder.stat().st_ino

    def _put(self, data: bytes | None) -> str | None:
        return None if data is None else self.journal.put(data)

    def _get(self, key: object, name: str) -> bytes | None:
        data = self.journal.get(key)
        if key is not None and data is None:
            raise RefusedError(f"the journal's copy of {name} is missing or damaged")
        return data


def why_failed(error: RefusedError | OSError) -> str:
    return str(error) if isinstance(error, RefusedError) else f"writing failed: {error.strerror or error}"


def _missing_folders(path: Path) -> int:
    return len(list(takewhile(lambda folder: not is_present(folder), path.parents)))


def _has_landed(step: Step) -> bool:
    current = read_current(step.path)
    if current is None or current in (step.before, step.after):
        return current == step.after
    return is_nearer(current, step.after or b"", step.before or b"")
