"""Which files count, judged by name."""

import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

ARCHIVE_NAME = "curator-archive.md"
MOVED_FROM = "moved_from"
"""The front matter key of a topic file that we split off. Its text is memory, and so no evidence."""

_COPY_WORDS = frozenset(
    {
        "bak",
        "backup",
        "backups",
        "copy",
        "old",
        "orig",
        "original",
        "prev",
        "previous",
        "snapshot",
        "snapshots",
    }
    | {"archive", "archived", "archives", "before", "pre", "tmp", "conflict", "conflicted", "副本", "备份"}
)
_DREAM_WORDS = frozenset({"dreams", "dreaming", "autodream", "dreamdiary"})
_DREAM_RECORDS = frozenset({"diary", "diaries", "log", "journal"})
_PROJECT_NOTES = frozenset(
    {"notes", "todo", "todos", "decisions", "status", "progress", "journal", "handoff"}
)
_DIARY_WORDS = frozenset(
    {"daily", "dailies", "journal", "journals", "diary", "diaries", "notes", "memories", "log", "logs"}
    | {"devlog", "worklog", "logbook", "dailynotes"}
    | {"dagboek", "tagebuch", "diario", "дневник", "日记", "日志"}
)
_DIARY_QUALIFIERS = frozenset({"my", "work", "dev", "personal", "session", "weekly", "note", "memory"})
_FOREIGN_FOLDERS = frozenset(
    {"vendor", "vendored", "third_party", "third-party", "thirdparty", "node_modules", "site-packages"}
    | {"fixtures", "fixture", "__fixtures__", "test-fixtures", "testdata", "test_data", "test-data"}
    | {"__snapshots__", "templates", "template", ".venv", "venv"}
)


def is_foreign(name: str) -> bool:
    """It lies among other projects' code, test inputs or templates, and says nothing of this project."""
    return not _FOREIGN_FOLDERS.isdisjoint(name.lower().split("/")[:-1])


def is_excluded(name: str, globs: Collection[str]) -> bool:
    """As in .gitignore, a glob without an inner slash matches at any depth, and a folder takes its files."""
    parts = name.split("/")
    paths = ["/".join(parts[: at + 1]) for at in range(len(parts))]
    for glob in globs:
        pattern = glob.removeprefix("./").strip("/")
        anchored = "/" in glob.rstrip("/")
        forms = {pattern, pattern.replace("**/", "")}
        if any(fnmatchcase(each, form) for each in (paths if anchored else parts) for form in forms):
            return True
    return False


def is_own_archive(name: str) -> bool:
    return "curator-archive" in PurePosixPath(name).name


def is_generated(name: str) -> bool:
    """A host's dreaming output. A diary about a dream job or a dream holiday is not."""
    path = PurePosixPath(name)
    for part in (*path.parent.parts, path.stem):
        words = _words(part)
        if words and words[0] in _DREAM_WORDS and len(words) == 1:
            return True
        if words[:1] == ["dream"] and _DREAM_RECORDS.issuperset(words[1:]):
            return True
    return False


def is_copy(name: str, originals: Collection[str]) -> bool:
    """A backup of a static file would confirm every entry in it. `originals` are their stems."""
    path = PurePosixPath(name)
    words = _words(path.stem)
    stems = {stem.lower() for stem in originals}
    if stems.isdisjoint(words):
        return False
    rest = {word for word in words if word not in stems and word != "v"}
    shouted = any(path.stem.startswith(stem) for stem in originals)
    if not rest:
        # memory/2026-03-01-memory.md and memory/tools.md are notes; MEMORY-2026-03-01.md is a copy.
        shouted = shouted or any(stem in path.stem for stem in originals)
    shelved = not _COPY_WORDS.isdisjoint(_words(str(path.parent)))
    if shouted:
        return not rest or shelved or not rest.isdisjoint(_COPY_WORDS)
    return _COPY_WORDS.issuperset(rest) and (bool(rest) or (shelved and path.stem[0].isalpha()))


def is_project_note(name: str) -> bool:
    """In a code project most Markdown is documentation, not a record of what happened."""
    return not _PROJECT_NOTES.isdisjoint(_words(PurePosixPath(name).stem))


def is_diary_folder(name: str) -> bool:
    """`Daily Notes` and `01-journal` are; `release-notes` and `daily-reports` are not."""
    words = set(_words(name)) - _DIARY_QUALIFIERS
    return bool(words) and words <= _DIARY_WORDS


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())
