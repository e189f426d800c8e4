"""Find and read the manifests that git tracks, today's and earlier ones. Each is read when first needed."""

import json
import os
import posixpath
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import cache, cached_property
from typing import Any, NamedTuple

import yaml

from curator.checks.check import CheckInput
from curator.retrieval.passage import Citation, quote_of
from curator.text.credentials import mask
from curator.text.plain import split_lines
from curator.workspace.git import GitFailedError

_MOST_REVISIONS = 300


class Change(NamedTuple):
    """A commit to a manifest. For an edit that is not committed yet, it has no commit and no day."""

    commit: str
    day: date | None
    before: str
    after: str

    @property
    def when(self) -> str:
        return f"on {self.day} (commit {self.commit})" if self.commit else "since the last commit"


class Manifests:
    def __init__(self, given: CheckInput) -> None:
        self.tracked, self._known = given.tracked, given.index.known_credentials
        self.text = cache(given.tracked.text)
        self._changes = cache(self._read_changes)

    def named(self, names: Iterable[str]) -> list[str]:
        """All files with one of these names, in any folder."""
        return sorted(path for name in names for path in self._by_name.get(name, ()))

    def above(self, folder: str, names: Iterable[str]) -> list[str]:
        """Those in the folder or above it, nearest first."""
        parts = folder.split("/") if folder else []
        paths = ("/".join([*parts[:depth], name]) for depth in range(len(parts), -1, -1) for name in names)
        return [path for path in paths if path in self.tracked.names]

    def ending(self, path: str, word: str, held: Callable[[str], bool]) -> Change | None:
        """The latest change to a line with this word, before which the manifest's text passed the test."""
        lines = re.compile(rf"^.*{re.escape(word)}.*", re.MULTILINE).findall
        touching = (c for c in self._changes(path) if word in c.before and lines(c.before) != lines(c.after))
        return next((change for change in touching if held(change.before)), None)

    def cite(self, path: str, *patterns: str, day: date | None = None) -> tuple[Citation, ...]:
        """The first line that fits the first pattern that any line fits."""
        lines = split_lines(self.text(path))
        for pattern in map(re.compile, patterns):
            for number, line in enumerate(lines, 1):
                if match := pattern.search(line):
                    quote = quote_of(" ".join(mask(line, self._known).split()), match.start())
                    return (Citation(path, (number, number), quote, day),)
        return ()

    def git(self, *arguments: str, given: str = "") -> str:
        """Empty where git has no answer."""
        try:
            return self.tracked.git(*arguments, given=given)
        except GitFailedError:
            return ""

    @cached_property
    def is_shallow(self) -> bool:
        return self.git("rev-parse", "--is-shallow-repository").strip() == "true"

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self.tracked.names:
            paths[path.rpartition("/")[2]].append(path)
        return paths

    def _read_changes(self, path: str) -> list[Change]:
        """Newest first."""
        if not (after := self.text(path)):
            return []
        log = self.git(
            "log", "--first-parent", f"-n{_MOST_REVISIONS}", "--format=%h %cs", "--", f":(literal){path}"
        )
        commits = [line.split() for line in log.splitlines()]
        blobs = self.git("cat-file", "--batch", given="".join(f"{each}:./{path}\n" for each, _ in commits))
        changes, commit, day = [], "", None
        for (older, older_day), before in zip(commits, _texts(os.fsencode(blobs)), strict=False):
            changes.append(Change(commit, day, before, after))
            commit, day, after = older, date.fromisoformat(older_day), before
        return changes


def _texts(batch: bytes) -> Iterator[str]:
    at = 0
    while (end := batch.find(b"\n", at)) >= 0:
        size = batch[at:end].rpartition(b" ")[2]
        if size.isdigit():
            at = end + int(size) + 2
            yield batch[end + 1 : at - 1].decode("utf-8-sig", "replace")
        else:
            at = end + 1
            yield ""


def data_of(path: str, text: str) -> dict[str, Any]:
    """Of JSON, TOML or YAML. Empty if it does not parse."""
    return _parsed(path, text) or {}


def is_broken(path: str, text: str) -> bool:
    """Only a data format can be. A Makefile is searched, and not parsed."""
    is_data = path.endswith((".json", ".toml", ".yml", ".yaml"))
    return is_data and bool(text.strip()) and _parsed(path, text) is None


def _parsed(path: str, text: str) -> dict[str, Any] | None:
    load: Callable[[str], Any] = yaml.safe_load
    if path.endswith((".json", ".toml")):
        load = json.loads if path.endswith(".json") else tomllib.loads
    try:
        return table(load(text))
    except (ValueError, RecursionError, yaml.YAMLError):
        return None


def table(data: Any, *keys: str) -> dict[str, Any]:
    """The table under these keys; empty if anything else is there."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return {str(key): value for key, value in data.items()} if isinstance(data, dict) else {}


def strings(value: Any) -> list[str]:
    """Of a field that holds one string or several."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def joined(*parts: str) -> str:
    """A path from the root, which is itself empty."""
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path
