"""Hermes Agent: two small files of `§` records in its home, shared by every project."""

import re
from collections.abc import Mapping
from pathlib import Path

from curator.hosts.common.layout import RECORD_SEPARATOR, HostFile, Layout
from curator.hosts.common.limits import Limit
from curator.hosts.common.reach import Reach, host_home, is_present
from curator.hosts.hermes import HOST

NAME = HOST.name
MEMORY_CHARS = 2_200
USER_CHARS = 1_375
# The last is a summary merged into a kept message, where the roles would not alternate otherwise.
SUMMARY_OPENINGS = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]", "[PRIOR CONTEXT")
_PROJECT_FILES = (".hermes.md", "HERMES.md", "AGENTS.md")


class WriteLimit(Limit):
    """Hermes refuses a write that would pass the limit, and cuts nothing from the prompt."""

    def size(self, text: str) -> int:
        records = (record.strip() for record in text.split(RECORD_SEPARATOR))
        return len(RECORD_SEPARATOR.join(filter(None, records)))


def default_place() -> Path:
    return host_home("HERMES_HOME", "~/.hermes")


def memory_tool_file(target: object) -> Path:
    return default_place() / "memories" / ("USER.md" if target == "user" else "MEMORY.md")


def find(reach: Reach, limits: Mapping[str, int]) -> Layout | None:
    """The root is Hermes's home, a copy of it, or its memory folder."""
    root, home = reach.root, default_place()
    if root == home or (_has_memory(root / "memories") and not is_present(root / "MEMORY.md")):
        return _layout(reach, limits, root, root / "memories", root / "AGENTS.md")
    if root == home / "memories":
        reach.allow(home)
        return _layout(reach, limits, home, root, root / "AGENTS.md")
    memory = root / "MEMORY.md"
    if reach.holds(memory) and RECORD_SEPARATOR in reach.text(memory):
        return _layout(reach, limits, root, root, root / "AGENTS.md")
    return None


def find_project(reach: Reach, limits: Mapping[str, int], owner: Layout | None) -> Layout | None:
    """The root is a project with instructions that Hermes loads next to its own memory."""
    if owner:
        return None
    home = default_place()
    instructions = next((reach.root / name for name in _PROJECT_FILES if is_present(reach.root / name)), None)
    if not instructions or (instructions.name == "AGENTS.md" and not _has_memory(home / "memories")):
        return None
    reach.allow(home)
    reach.allow(home / "memories")
    return _layout(reach, limits, home, home / "memories", instructions)


def _has_memory(folder: Path) -> bool:
    return is_present(folder / "MEMORY.md") or is_present(folder / "USER.md")


def _layout(
    reach: Reach, limits: Mapping[str, int], home: Path, memories: Path, instructions: Path
) -> Layout:
    config = reach.text(home / "config.yaml")

    def limit(name: str, default: int) -> WriteLimit:
        # A YAML parser takes longer to import than a hook may run, and these keys are unique.
        found = re.search(rf"(?m)^[^#\n]{{0,200}}\b{name}_char_limit: {{1,9}}([1-9]\d{{0,8}})\b", config)
        return WriteLimit(limits.get(f"hermes.{name}_chars", int(found[1]) if found else default))

    static = [
        HostFile(home / "SOUL.md", "identity", private=home != reach.root),
        HostFile(memories / "MEMORY.md", "memory", True, True, limit("memory", MEMORY_CHARS), "records"),
        HostFile(memories / "USER.md", "user", True, True, limit("user", USER_CHARS), "records"),
        HostFile(instructions, "instructions"),
    ]
    return Layout(NAME, static, memories if _has_memory(memories) else None)
