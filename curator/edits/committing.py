"""Commit the files that a batch changed, and nothing else, without running what the repository configures."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from curator import system
from curator.edits.transaction import Ledger, Step
from curator.hosts.common.reach import real
from curator.workspace.git import find_top
from curator.workspace.history.repository import GitError, Repository
from curator.workspace.journal.decisions import field, read_decisions, standing

_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_WRITTEN = ("HEAD", "index", "objects", "refs", "logs", "reftable")
_FALLBACK_IDENTITY = {
    f"GIT_{who}_{key}": value
    for who in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "curator"), ("EMAIL", "curator@localhost"))
}


def commit_batch(ledger: Ledger, operations: list[str]) -> list[str]:
    """One commit in each repository. What is left out is said in the ledger's notes."""
    edits = standing(read_decisions(ledger.journal), "edit", "overlay")
    origins: dict[str, set[str]] = defaultdict(set)
    steps: dict[Path | None, dict[Path, Step]] = defaultdict(dict)
    lines = []
    for edit in edits:
        for file in field(edit.record, "files", []):
            if isinstance(file, dict):
                origins[field(file, "name", "")].add(edit.file)
        if edit.id in operations:
            lines.append((edit.file, f"{edit.file}:{edit.record['line']}: {edit.record['summary']}"))
            for step in ledger.steps_of(edit.record):
                steps[find_top(step.path.parent)][step.path] = step
    ledger.notes += [f"{s.name} is in no git repository, so was not committed." for s in steps[None].values()]
    commits = []
    for top, changed in steps.items():
        if top is None:
            continue
        try:
            with closing(_Committer(top)) as repository:
                chosen = []
                for step in changed.values():
                    sources = [ledger.workspace.file(name) for name in origins[step.name]]
                    if why := repository.obstacle(step.path, [file and file.path for file in sources]):
                        ledger.notes.append(f"{step.name} was not committed: {why}.")
                    else:
                        chosen.append(step)
                names = {step.name for step in chosen}
                body = "\n".join(line.partition(";")[0] for name, line in lines if name in names)
                if chosen:
                    commits.append(repository.commit([s.path for s in chosen], f"Curate memory\n\n{body}"))
        except GitError as error:
            ledger.notes.append(f"The fixes are applied, but not committed: {error}.")
    return commits


class _Committer(Repository):
    """Plumbing only, which runs no hook, editor or signing program."""

    def __init__(self, top: Path) -> None:
        super().__init__(top)
        # Writing the index can run the filter of any file in it.
        keys = [key for key in self._run("config", "--list", "--name-only", "-z").split("\0") if key]
        filters = {key for key in keys if key.startswith("filter.")}
        settings = {"GIT_CONFIG_COUNT": str(len(filters))}
        for at, key in enumerate(filters):
            settings |= {f"GIT_CONFIG_KEY_{at}": key, f"GIT_CONFIG_VALUE_{at}": ""}
        self._git.update_environment(**settings)
        self._tracked = {top / name for name in self._run("ls_files", "-z").split("\0")}

    def obstacle(self, path: Path, sources: list[Path | None]) -> str:
        """`sources` are the files whose text this one has ever been given, or the file itself."""
        name = path.relative_to(self.top).as_posix()
        if not self._tracked.issuperset(sources):
            return "git does not track it" if path in sources else "it holds text that git does not track"
        if self._run("check_attr", "-z", "filter", "--", name).split("\0")[2] not in ("unspecified", "unset"):
            return "it goes through a git filter, which curator does not run"
        if path not in self._tracked and self._succeeds("check_ignore", "--quiet", "--", f"./{name}"):
            return "git ignores it"
        return ""

    def commit(self, paths: list[Path], message: str) -> str:
        folder = Path(self._run("rev_parse", "--absolute-git-dir").strip())
        if any((folder / name).exists() for name in _UNFINISHED):
            raise GitError("a merge or rebase is under way")
        if (folder / "index.lock").exists():
            raise GitError("another git command is running")
        self._require_no_way_out()
        try:
            return self._commit(paths, message)
        finally:
            for path in self._written_paths():
                system.give_to_owner(path)

    def _commit(self, paths: list[Path], message: str) -> str:
        head, additions, staged = self.head(), [], []
        for path in paths:
            blob = self._run("hash_object", "-w", "--", str(path)).strip()
            name = path.relative_to(self.top).as_posix()
            # Git's own record of the mode, since some file systems call every file executable, or none.
            indexed = self._run("ls_files", "--stage", "--", f":(literal){name}")[:6] or "100644"
            committed = self._run("ls_tree", head, "--", f":(literal){name}")[:6] or indexed
            additions += ["--cacheinfo", f"{committed},{blob},{name}"]
            staged += ["--cacheinfo", f"{indexed},{blob},{name}"]
        # An index of our own leaves out whatever else is staged.
        with (
            tempfile.TemporaryDirectory() as scratch,
            self._git.custom_environment(GIT_INDEX_FILE=os.fspath(Path(scratch, "index"))),
        ):
            self._run("read_tree", head)
            self._run("update_index", "--add", *additions)
            tree = self._run("write_tree").strip()
        if not self._succeeds("var", "GIT_COMMITTER_IDENT"):
            self._git.update_environment(**_FALLBACK_IDENTITY)
        commit = self._run("commit_tree", "--no-gpg-sign", "-p", head, "-m", message, tree).strip()
        self._run("update_ref", "-m", "commit: Curate memory", "HEAD", commit, head)
        self._run("update_index", "--add", *staged)
        return commit

    def _require_no_way_out(self) -> None:
        """Git writes through links. It is common to link hooks, which a commit of ours never touches."""
        for path in self._written_paths():
            if path.is_symlink() and not any(real(path).is_relative_to(own) for own in self.folders):
                raise GitError(f"{path} is a link that leads outside the repository")

    def _written_paths(self) -> Iterator[Path]:
        """A folder comes before what it holds."""
        for folder in self.folders:
            tops = [*(folder / name for name in _WRITTEN), *folder.glob("sharedindex.*")]
            yield from chain(tops, *(top.rglob("*") for top in tops))

    def _succeeds(self, command: str, *arguments: str) -> bool:
        try:
            self._run(command, *arguments)
        except GitError:
            return False
        return True
