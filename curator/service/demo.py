"""Replay the example workspace into a git repository, and scan it."""

import os
import re
import subprocess
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from curator import system
from curator.corvin.report import Report
from curator.errors import CuratorError
from curator.service.scan import scan

HISTORY = "history.toml"

Files = dict[str, str]

_DIARY = re.compile(r"memory/(\d{4}-\d\d-\d\d)")
# Whatever would lead git or a host to the user's own settings, hooks or memory.
_PERSONAL = ("GIT_", "XDG_", "CLAUDE_", "HERMES_", "OPENCLAW_")


def scan_example(keep: Path | None = None, as_of: date | None = None) -> Report:
    with example_workspace(keep) as (folder, last_day):
        return scan(folder, as_of=as_of or last_day)


@contextmanager
def example_workspace(keep: Path | None = None) -> Iterator[tuple[Path, date]]:
    """Changes the process's environment while it lasts, so that the user's settings and cache stay out."""
    with TemporaryDirectory(prefix="curator-demo-") as scratch, _as_stranger(Path(scratch) / "home"):
        folder = keep or Path(scratch) / "workspace"
        yield folder.resolve(), replay_example(folder)


def replay_example(folder: Path) -> date:
    """Build the example, with its history, in a new or empty folder. Returns the story's last day."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CuratorError(f"{folder} is in use. Give a new or empty folder.")
    system.make_folder(folder)
    days = _files_by_day()
    _git(folder, "init", "--quiet", "--template=", "--initial-branch=main")
    _git(folder, "fast-import", "--quiet", stdin=b"".join(_commit(*day) for day in sorted(days.items())))
    _git(folder, "reset", "--quiet", "--hard")
    for path in folder.rglob("*"):
        system.give_to_owner(path)
    return max(days)


def example_folder() -> Path:
    package = Path(__file__).resolve().parents[1]
    # A wheel holds it inside the package; a checkout, beside it.
    return package / "example" if (package / "example").is_dir() else package.parent / "workspace_example"


def _files_by_day() -> dict[date, Files]:
    """Start from the files as they stand, and undo each day's changes in turn."""
    root = example_folder()
    history = tomllib.loads((root / HISTORY).read_text("utf-8"))
    paths = [path for pattern in history["files"] for path in sorted(root.glob(pattern))]
    files = {path.relative_to(root).as_posix(): path.read_text("utf-8") for path in paths}
    diaries = {name: date.fromisoformat(dated[1]) for name in files if (dated := _DIARY.match(name))}
    days = {}
    for day in sorted({*diaries.values(), *(change["day"] for change in history["change"])}, reverse=True):
        days[day] = {name: text for name, text in files.items() if diaries.get(name, day) <= day}
        for change in history["change"]:
            if change["day"] == day:
                _undo(change, files)
    return days


def _undo(change: dict[str, Any], files: Files) -> None:
    name = change["file"]
    lines = files.pop(name).splitlines(keepends=True)
    for words in change.get("added", []):
        (line,) = (line for line in lines if words in line)
        lines.remove(line)
    text = "".join(lines)
    for old, new in change.get("edited", []):
        before, after = text.split(new)
        text = before + old + after
    files[change.get("renamed_from", name)] = text


def _commit(day: date, files: Files) -> bytes:
    """One commit, in the format of `git fast-import`."""
    noon = int(datetime.combine(day, time(12), UTC).timestamp())
    parts = [f"commit refs/heads/main\ncommitter Example Agent <agent@example.com> {noon} +0000\n"]
    parts += [_data(f"Notes of {day}"), "deleteall\n"]
    parts += [f"M 644 inline {name}\n{_data(text)}" for name, text in files.items()]
    return "".join(parts).encode()


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"


def _git(folder: Path, *arguments: str, stdin: bytes = b"") -> None:
    # Not through GitPython, which always passes on GIT_DIR and the like, and could reset another repository.
    environment = _impersonal(Path(os.devnull))
    try:
        subprocess.run(
            ["git", *arguments], cwd=folder, env=environment, input=stdin, capture_output=True, check=True
        )
    except FileNotFoundError:
        raise CuratorError("The demo needs git, which is not on the PATH.") from None
    except subprocess.CalledProcessError as error:
        raise CuratorError(f"git {arguments[0]}: {error.stderr.decode(errors='replace').strip()}") from None


def _impersonal(home: Path) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_PERSONAL)}
    return kept | {"HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}


@contextmanager
def _as_stranger(home: Path) -> Iterator[None]:
    usual, impersonal = dict(os.environ), _impersonal(home)
    os.environ.clear()
    os.environ.update(impersonal)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(usual)
