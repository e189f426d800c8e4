"""What a correction rests on, and whether that still stands. Hooks come through here.

A hook cannot scan, so it withholds a correction whose grounds have moved until the refresh has looked.
"""

import os
import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from curator import system
from curator.context.prompt.plan import Plan, read_text
from curator.hosts.common.reach import children_of
from curator.workspace import Workspace

_SECONDS_FOR_GIT = 0.8
_WORDS_OF_A_SUBJECT = 2


class Grounds(NamedTuple):
    cited: list[tuple[str, str, list[int]]]
    """For each cited file: its path, its stamp, and the checksums of the cited lines."""
    paths: dict[str, bool]
    """Whether each exists."""
    symbols: dict[str, int]
    """How often the code names each."""
    subject: list[str]
    """Words by which a newer note on the same thing is known."""


def checksums(lines: Iterable[str]) -> list[int]:
    """Too short to give away a credential on the line."""
    return [zlib.crc32(line.strip().encode("utf-8", "replace")) >> 8 for line in lines]


def mentions(root: Path, symbols: Collection[str], seconds: float = _SECONDS_FOR_GIT) -> dict[str, int]:
    """Empty if git does not answer in time."""
    if not symbols:
        return {}
    from curator.workspace.git import GitFailedError, ask_git, find_top

    if not (top := find_top(root)):
        return dict.fromkeys(symbols, 0)
    asked = ["grep", "--no-color", "-hIwF", *(f"-e{name}" for name in symbols), "--", ":!*.md"]
    try:
        found = os.fsdecode(ask_git(top, *asked, inside=root, seconds=seconds))
    except GitFailedError:
        return {}
    return {name: len(re.findall(rf"(?a)(?<!\w){re.escape(name)}(?!\w)", found)) for name in symbols}


def shaken(workspace: Workspace, plan: Plan, saved: Mapping[str, Any], is_behind: bool) -> set[str]:
    """The ids of the findings, among those `saved`, that may have stopped being true."""
    grounds = {finding: Grounds(*each) for finding, each in saved.items()}
    counts = mentions(workspace.root, {name for each in grounds.values() for name in each.symbols})
    has_subjects = is_behind and any(each.subject for each in grounds.values())
    news = list(_newer_lines(workspace, plan)) if has_subjects else []
    return {
        finding
        for finding, each in grounds.items()
        if any(counts.get(name) != count for name, count in each.symbols.items())
        or any(os.path.lexists(path) != existed for path, existed in each.paths.items())
        or not all(_still_says(*cited) for cited in each.cited)
        or _is_taken_up(each, news)
    }


def _still_says(path: str, stamp: str, lines: list[int]) -> bool:
    if stamp == system.file_stamp(path):
        return True
    return set(lines) <= set(checksums((read_text(Path(path)) or "").split("\n")))


def _is_taken_up(grounds: Grounds, news: list[str]) -> bool:
    cited = {line for _, _, lines in grounds.cited for line in lines}
    enough = min(_WORDS_OF_A_SUBJECT, len(grounds.subject))
    on_it = (line for line in news if sum(word in line.lower() for word in grounds.subject) >= enough)
    return bool(enough) and not cited.issuperset(checksums(on_it))


def _newer_lines(workspace: Workspace, plan: Plan) -> Iterator[str]:
    """Of the notes that were saved since the scan began."""
    memory = {str(file.path) for file in workspace.at_hand}
    for folder in plan.note_folders:
        for child in children_of(Path(folder)):
            with suppress(OSError):
                is_note = child.name.lower().endswith(".md") and child.path not in memory
                if is_note and child.stat().st_ctime_ns > plan.began:
                    yield from (read_text(Path(child.path)) or "").split("\n")
