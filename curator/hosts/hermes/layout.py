"""Hermes Agent: two small files of `§` records in its home, shared by every project."""

import re
from collections.abc import Mapping
from pathlib import Path

from curator.hosts.common.layout import RECORD_SEPARATOR, HostFile, Layout
from curator.hosts.common.limits import Limit
from curator.hosts.common.reach import Reach, children_of, is_present
from curator.hosts.hermes import HOST
from curator.hosts.hermes.profiles import CONFIG, active_home, config_error, homes

NAME = HOST.name
MEMORY_CHARS = 2_200
USER_CHARS = 1_375
# The last is a summary merged into a kept message, where the roles would not alternate otherwise.
SUMMARY_OPENINGS = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]", "[PRIOR CONTEXT")
_OWN_FILES = (".hermes.md", "HERMES.md")
_OTHERS_FILES = ("AGENTS.md", "agents.md", "CLAUDE.md", "claude.md")


class WriteLimit(Limit):
    """Hermes refuses a write that would pass the limit, and cuts nothing from the prompt."""

    def size(self, text: str) -> int:
        records = (record.strip() for record in text.split(RECORD_SEPARATOR))
        return len(RECORD_SEPARATOR.join(filter(None, records)))


def default_place() -> Path:
    return active_home()


def memory_tool_file(target: object) -> Path:
    return default_place() / "memories" / ("USER.md" if target == "user" else "MEMORY.md")


def find(reach: Reach, limits: Mapping[str, int]) -> Layout | None:
    """The root is Hermes's home, a copy of it, or its memory folder."""
    root = reach.root
    if root in homes() or (_has_memory(root / "memories") and not is_present(root / "MEMORY.md")):
        return _layout(reach, limits, root, root / "memories", root / "AGENTS.md")
    if root.name == "memories" and root.parent in homes():
        reach.allow(root.parent)
        return _layout(reach, limits, root.parent, root, root / "AGENTS.md")
    memory = root / "MEMORY.md"
    if reach.holds(memory) and RECORD_SEPARATOR in reach.text(memory):
        return _layout(reach, limits, root, root, root / "AGENTS.md")
    return None


def find_project(reach: Reach, limits: Mapping[str, int], owner: Layout | None) -> Layout | None:
    """The root is a project with instructions that Hermes loads next to its own memory."""
    if owner:
        return None
    home = default_place()
    is_in_use = _has_memory(home / "memories")
    if not is_in_use and not any(is_present(reach.root / name) for name in _OWN_FILES):
        return None
    if not (instructions := _instructions(reach)):
        return None
    reach.allow(home)
    reach.allow(home / "memories")
    is_visitor = not any(is_present(reach.root / name) for name in (*_OWN_FILES, "AGENTS.md"))
    return _layout(reach, limits, home, home / "memories", *instructions)._replace(is_visitor=is_visitor)


def _instructions(reach: Reach) -> list[Path]:
    """Only the first file that has any text, or failing that, all of Cursor's rules."""
    root = reach.root
    present = [root / name for name in (*_OWN_FILES, *_OTHERS_FILES) if is_present(root / name)]
    if first := next((path for path in present if reach.text(path).strip()), None):
        return [first]
    rules = (Path(child) for child in children_of(root / ".cursor/rules") if child.name.endswith(".mdc"))
    return [*filter(is_present, [root / ".cursorrules"]), *rules] or present[:1]


def _has_memory(folder: Path) -> bool:
    return is_present(folder / "MEMORY.md") or is_present(folder / "USER.md")


def _layout(
    reach: Reach, limits: Mapping[str, int], home: Path, memories: Path, *instructions: Path
) -> Layout:
    config = reach.text(home / CONFIG)
    if error := "" if config else config_error(home):
        reach.report_settings(home / CONFIG, HOST.title, error)

    def limit(name: str, default: int) -> WriteLimit | None:
        # A YAML parser takes longer to import than a hook may run, and these keys are unique.
        found = re.search(rf"(?m)^[^#\n]{{0,200}}\b{name}_char_limit: {{1,9}}([1-9]\d{{0,8}})\b", config)
        chars = limits.get(f"hermes.{name}_chars", int(found[1]) if found else 0 if error else default)
        return WriteLimit(chars) if chars else None

    static = [
        HostFile(home / "SOUL.md", "identity", private=home != reach.root),
        HostFile(memories / "MEMORY.md", "memory", True, True, limit("memory", MEMORY_CHARS), "records"),
        HostFile(memories / "USER.md", "user", True, True, limit("user", USER_CHARS), "records"),
        *(HostFile(path, "instructions") for path in instructions),
    ]
    return Layout(NAME, static, memories if _has_memory(memories) else None)
