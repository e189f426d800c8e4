"""The paths that an entry names, and what became of each."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import unquote

from curator.checks._mentions import said
from curator.checks._trees import tree_leaves
from curator.text.terms import UNSPACED
from curator.workspace.entry import Entry
from curator.workspace.history import History, Removal

_DELIMITED = re.compile(r"`([^`\n]{1,300})`|\]\(<?([^()<>\n#]{1,300})(?:#[^()\s]{0,100})?>?\)")
_TOKEN = re.compile(rf"(?:[^\W{UNSPACED}]|[-.~$%<>{{}}@:\\/+]|(?<=[/_-])\*)+")
_LINE_NUMBER = re.compile(r":\d{1,6}(?:[-:]\d{1,6})?$")
_ROOTED = re.compile(r"/|~/|[A-Za-z]:/|\$\{?\w+\}?/|%\w+%/")
_SPACED_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/][^:]*[\\/][^ :\\/]*")
_PERSONAL = re.compile(r"~|/(?:home|Users|root)/|[A-Za-z]:/|\$|%")
_TEMPLATE = re.compile(r"[<>{}*]|YYYY|\.\.\.")
_FILE_NAME = re.compile(r"[^/]\.[A-Za-z]\w{0,7}$")
_MAX_PATH = 300


class Mention(NamedTuple):
    text: str
    start: int
    """Its offset in the entry's text."""
    path: str
    """With forward slashes."""
    form: Literal["link", "code", "plain", "tree"]
    top: str = ""
    """A tree's first line, with which `path` starts. It may stand for the root, whatever it is called."""


class Loss(NamedTuple):
    mention: Mention
    removal: Removal
    match: Literal["exact", "rooted", "name"]
    """How the mention was tied to the path that git held."""
    new_text: str
    """What to write in its place; empty when it has no successor."""


def find_mentions(entry: Entry) -> list[Mention]:
    text = said(entry)
    leaves = tree_leaves(text) if entry.form == "code" else ()
    found = {leaf.start: Mention(leaf.text, leaf.start, leaf.path, "tree", leaf.top) for leaf in leaves}
    for match in _DELIMITED.finditer(text):
        group = 1 if match[1] else 2
        # With a space it may be a command, whose words are taken one by one below.
        if group == 2 or " " not in match[1] or _SPACED_WINDOWS_PATH.fullmatch(match[1]):
            path = _normal(match[1] or unquote(match[2]))
            written = _LINE_NUMBER.sub("", match[group])
            start = match.start(group)
            found.setdefault(start, Mention(written, start, path, "code" if group == 1 else "link"))
    taken = {at for each in found.values() for at in range(each.start, each.start + len(each.text))}
    for match in _TOKEN.finditer(text):
        word = _LINE_NUMBER.sub("", match[0].rstrip(".:").removeprefix("@"))
        if match.start() not in taken and ("/" in _normal(word) or _FILE_NAME.search(word)):
            start = match.start() + match[0].startswith("@")
            found[start] = Mention(word, start, _normal(word), "plain")
    return [m for _, m in sorted(found.items()) if _is_local(m.path.removeprefix(m.top and f"{m.top}/"))]


def _normal(path: str) -> str:
    return _LINE_NUMBER.sub("", path).replace("\\\\", "\\").replace("\\", "/")


def _is_local(path: str) -> bool:
    """Not a template, a URL or `host:path`."""
    rest = path[root.end() :] if (root := _ROOTED.match(path)) else path
    return 0 < len(rest) <= _MAX_PATH and ":" not in rest and "\0" not in rest and not _TEMPLATE.search(rest)


class Locator:
    """Ties mentions to the paths that git held in the workspace."""

    def __init__(self, root: Path, history: History) -> None:
        self._root, self._history = root, history

    def loss(self, mention: Mention, folder: str) -> Loss | None:
        """`folder` holds the file that the mention stands in, and is empty for the root."""
        if mention.top and not self._is_known(mention.top, folder):
            mention = mention._replace(path=mention.path.removeprefix(f"{mention.top}/"))
        if _ROOTED.match(mention.path):
            return self._rooted(mention)
        bases = [folder] if mention.form == "link" else ["", folder]
        paths = [posixpath.normpath(posixpath.join(base, mention.path)) for base in bases]
        if any(map(self._exists, paths)):
            return None
        is_bare = "/" not in mention.path and mention.form not in ("link", "tree")
        if is_bare and not _FILE_NAME.search(mention.path) and not {"-", "_"} & set(mention.path):
            return None
        for base, path in zip(bases, paths, strict=True):
            if removal := self._history.removal_of(path):
                target = posixpath.relpath(f"/{removal.moved_to}", f"/{base}") if removal.moved_to else ""
                lead = "./" if mention.path.startswith("./") else ""
                new_text = _styled(mention, lead + target) if target else ""
                return Loss(mention, removal, "name" if is_bare else "exact", new_text)
        return None if mention.form == "link" else self._by_ending(mention, paths[0])

    def _is_known(self, name: str, folder: str) -> bool:
        """Whether the workspace has, or had, such a folder."""
        name = posixpath.normpath(name)
        return not _ROOTED.match(name) and (
            self._exists(posixpath.join(folder, name)) or bool(self._history.paths_ending_in(name))
        )

    def _by_ending(self, mention: Mention, tail: str) -> Loss | None:
        removals = [self._history.removal_of(path) for path in self._history.paths_ending_in(tail)]
        # Any project may have a `config.json` or a `src/main.py`.
        if not removals or None in removals or not {"-", "_"} & set(tail):
            return None
        removal = max(filter(None, removals), key=lambda removal: removal.day)
        return Loss(mention, removal, "name", _styled(mention, removal.moved_to) if removal.moved_to else "")

    def _rooted(self, mention: Mention) -> Loss | None:
        for head, tail in _splits(mention.path):
            if self._exists(tail):
                return None
            if not (removal := self._history.removal_of(tail)):
                continue
            is_root = head.endswith((f"/{self._root.name}/", "/workspace/"))
            if not is_root and not ("/" in tail and _PERSONAL.match(head)):
                return None
            if os.path.lexists(os.path.expanduser(mention.path)):  # noqa: PTH111 (Path's version can raise)
                return None
            new_text = _styled(mention, head + removal.moved_to) if removal.moved_to else ""
            return Loss(mention, removal, "exact" if head == f"{self._root}/" else "rooted", new_text)
        return None

    def _exists(self, path: str) -> bool:
        return os.path.lexists(self._root / path)


def _splits(path: str) -> Iterator[tuple[str, str]]:
    """Each way to read the path as a root and a path within it, the longest such path first."""
    path = path.rstrip("/")
    cuts = (at + 1 for at, char in enumerate(path) if char == "/" and path[at + 1] != "/")
    return ((path[:cut], path[cut:]) for cut in cuts)


def _styled(mention: Mention, path: str) -> str:
    """In the mention's own spelling."""
    path += "/" * mention.path.endswith("/")
    if mention.form == "link":
        return path.replace(" ", "%20")
    slash = next((slash for slash in ("\\\\", "\\") if slash in mention.text), "/")
    return path.replace("/", slash)
