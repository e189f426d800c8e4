"""Claude Code's settings, as far as they decide what it loads."""

import json
import os
import re
from pathlib import Path

from curator.hosts.common.json_values import Data, list_in, table_in
from curator.hosts.common.reach import Reach, home_path, host_home, is_file, is_present, peek, real

MEMORY_KEY = "autoMemoryDirectory"
_MEMORY_SWITCH = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
_MOST_ALTERNATIVES = 256


def home() -> Path:
    return host_home("CLAUDE_CONFIG_DIR", "~/.claude")


class Settings:
    """The project's two files and the user's, of which the first to name a key decides."""

    def __init__(self, reach: Reach) -> None:
        self.unreadable: list[Path] = []
        self._user = home() / "settings.json"
        own = (reach.root / ".claude" / name for name in ("settings.local.json", "settings.json"))
        paths = [*(path for path in own if is_present(path) and reach.admits(path)), self._user]
        self._tables = {path: self._read(path) for path in paths}
        self._excludes = [
            form.split("/")
            for table in self._tables.values()
            for glob in list_in(table, "claudeMdExcludes")
            if isinstance(glob, str)
            for form in _alternatives(glob)
        ]

    @property
    def has_auto_memory(self) -> bool:
        variables = [*(table_in(table, "env") for table in self._tables.values()), os.environ]
        switch = next((str(each[_MEMORY_SWITCH]) for each in variables if _MEMORY_SWITCH in each), "")
        switch = switch.strip().lower()
        if switch in ("1", "true", "yes", "on"):
            return False
        chosen = (table.get("autoMemoryEnabled") for table in self._tables.values())
        is_enabled = next((value for value in chosen if isinstance(value, bool)), True)
        return is_enabled or switch in ("0", "false", "no", "off")

    @property
    def users_memory_folder(self) -> Path | None:
        return _folder_in(self._tables[self._user], Path.home())

    def projects_memory_folders(self, root: Path) -> list[tuple[Path, Path]]:
        """Each with the file that names it."""
        named = ((path, _folder_in(table, root)) for path, table in self._tables.items())
        return [(path, folder) for path, folder in named if folder and path != self._user]

    def excludes(self, path: Path) -> bool:
        return any(
            _matches(glob, str(each).split("/")) for glob in self._excludes for each in {path, real(path)}
        )

    def _read(self, path: Path) -> Data:
        if not is_present(path):
            return {}
        try:
            table = json.loads(peek(path).strip() or "{}")
        except (ValueError, RecursionError):
            table = None
        if isinstance(table, dict) and is_file(path) and os.access(path, os.R_OK):
            return table
        self.unreadable.append(path)
        return {}


def _folder_in(table: Data, base: Path) -> Path | None:
    value = table.get(MEMORY_KEY)
    return real(base / home_path(value)) if isinstance(value, str) and value and value.isprintable() else None


def _alternatives(glob: str) -> list[str]:
    """With `{a,b}` spelled out. Hooks come through here, so no library does it."""
    pending, done = [glob], list[str]()
    while pending and len(pending) + len(done) < _MOST_ALTERNATIVES:
        if braces := re.search(r"\{([^{},]*,[^{}]*)\}", each := pending.pop()):
            pending += [each[: braces.start()] + one + each[braces.end() :] for one in braces[1].split(",")]
        else:
            done.append(each)
    return done


def _matches(glob: list[str], names: list[str]) -> bool:
    """Against the whole absolute path, in which `**` stands for any number of names."""
    from fnmatch import fnmatchcase

    reached = {0}
    for part in glob:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return len(names) in reached
