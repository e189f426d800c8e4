"""What Claude Code loads only later: the instructions of subfolders, and memory kept in the project."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from curator.hosts.claude_code.layout import (
    PROJECT_MEMORY,
    instructions_in,
    memory_files,
    project_indexes,
)
from curator.hosts.claude_code.settings import Settings
from curator.hosts.common.layout import HostFile
from curator.hosts.common.reach import Reach

_SIGNS = ("**/CLAUDE.md", "**/CLAUDE.local.md", "**/AGENTS.md", "**/.claude/rules/**/*.md")
_UNREADABLE = "cannot be read as JSON, so what Claude Code loads is uncertain, and nothing is cut for size"


def find(reach: Reach, limits: Mapping[str, int], search: Callable[..., list[Path]]) -> Iterator[HostFile]:
    settings = Settings(reach)
    # Not said by the layout, since a problem there would make every folder a workspace.
    for path in settings.unreadable:
        reach.report(path, _UNREADABLE)
    for folder in sorted({_folder_of(path, reach.root) for path in search(*_SIGNS)} - {reach.root}):
        for file in instructions_in(reach, settings, folder):
            scope = file.scope or reach.name_of(folder)
            yield file._replace(loaded=False, scope=scope, is_loaded_in_scope=file.loaded)
    for index in project_indexes(reach):
        own, *topics = memory_files(reach, limits, index.path.parent)
        # A subagent's index is cut like the main one. The other is loaded only if the owner links it in.
        yield index._replace(limit=None if index.path.parent == reach.root / PROJECT_MEMORY else own.limit)
        yield from (index._replace(path=topic.path, is_index=False) for topic in topics)


def _folder_of(path: Path, root: Path) -> Path:
    parts = path.parent.relative_to(root).parts
    return root.joinpath(*parts[: parts.index(".claude")]) if ".claude" in parts else path.parent
