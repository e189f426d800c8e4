"""Read a workspace and judge it. Nothing here writes inside the workspace."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from difflib import get_close_matches
from pathlib import Path

from curator.checks.check import Check
from curator.checks.registry import CHECKS
from curator.checks.scan import scanner as scanning
from curator.corvin.finding import Finding
from curator.corvin.report import Assessment, Report
from curator.errors import CuratorError, Problem
from curator.hosts.common.reach import home_path, is_present, real
from curator.retrieval.passage import Citation
from curator.workspace import Workspace, find_workspace
from curator.workspace.journal.problems import journal_problems

Folder = str | Path | None
Paths = str | Path | Iterable[str | Path]
Progress = Callable[[str, int, int], None]


def scan(
    workspace: Folder = None,
    *,
    as_of: date | None = None,
    progress: Progress | None = None,
    transcripts: Paths = (),
) -> Report:
    """Check every entry of the workspace, by default the one that the current folder is in.

    `progress` is called with the step's label, the work done and the total. `transcripts` adds files
    or folders to the record, for this call only. Raises CuratorError.
    """
    return scan_opened(open_workspace(workspace, transcripts), as_of or date.today(), progress)


def scan_opened(
    workspace: Workspace, as_of: date, progress: Progress | None = None, *, findings_only: bool = False
) -> Report:
    report = scanning.scan(workspace, as_of, progress, findings_only=findings_only)
    return replace(report, problems=[*report.problems, *journal_problems(workspace)])


def show(
    file: str | Path,
    line: int,
    workspace: Folder = None,
    *,
    as_of: date | None = None,
    transcripts: Paths = (),
) -> tuple[Assessment, list[Finding]]:
    """The entry at a line of any file, with its findings.

    `file` is a name as reports give it, or a path from the current folder.
    """
    found = open_workspace(workspace, transcripts)
    return scanning.inspect(found, as_of or date.today(), _name_in(found, Path(file)), line)


def search(
    text: str,
    workspace: Folder = None,
    *,
    as_of: date | None = None,
    limit: int = 10,
    progress: Progress | None = None,
    transcripts: Paths = (),
) -> list[Citation]:
    """The passages of the diaries, notes and transcripts that best match `text`, best first."""
    return scanning.search(
        open_workspace(workspace, transcripts), as_of or date.today(), text, limit, progress
    )


def problems(
    workspace: Folder = None, *, as_of: date | None = None, transcripts: Paths = ()
) -> list[Problem]:
    """The sources that could not be read in full."""
    found = open_workspace(workspace, transcripts)
    return scanning.with_index(found, as_of or date.today(), lambda index: index.problems())


def open_workspace(folder: Folder, transcripts: Paths = ()) -> Workspace:
    found = find_workspace(None if folder is None else Path(folder).expanduser())
    paths = [transcripts] if isinstance(transcripts, str | Path) else list(transcripts)
    given = tuple(real(home_path(str(path))) for path in paths)
    for path, target in zip(paths, given, strict=True):
        if not path or not is_present(target):
            raise CuratorError(f"there is no transcript or folder at {str(path)!r}")
    return Workspace(found.root, found.settings, given) if given else found


def _name_in(workspace: Workspace, file: Path) -> str:
    path = file.expanduser()
    if path.is_absolute() or (path.exists() and not (workspace.root / path).exists()):
        return workspace.name_of(path.parent.resolve() / path.name)
    return file.as_posix()


def find_check(name: str) -> Check:
    """The check with the name that a person typed."""
    if name in CHECKS:
        return CHECKS[name]
    near = get_close_matches(name.lower(), CHECKS, n=1)
    hint = f"Did you mean {near[0]}?" if near else f"The checks are {', '.join(CHECKS)}."
    raise CuratorError(f"There is no check called {name!r}. {hint}")
