"""A repository as evidence: lines of its files, folders' listings, commits, and names that it lacks.

It is read afresh each time. Nothing of it goes into the index or the cache.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import cached_property
from posixpath import dirname, splitext

from curator.retrieval.code_names import names_in
from curator.retrieval.passage import Citation, Passage, quote_of
from curator.text.credentials import mask
from curator.text.plain import shorten
from curator.text.plurals import counted
from curator.workspace import Workspace, selection
from curator.workspace.git import GitFailedError
from curator.workspace.history.store import digest
from curator.workspace.tracked import TrackedFiles

LINES, LISTING, COMMIT, ABSENCE = FORMS = ("lines", "listing", "commit", "absence")
LONGEST_LINE = 180
_ROOT, _COMMIT = "./", "commit "
_LONGEST_LISTING, _LATEST_COMMITS = 900, 2000
_MARK = re.compile(rf"({'|'.join(FORMS)}):(\d+):\w+")


def is_code(source: object) -> bool:
    return isinstance(source, Passage) and source.form in FORMS


def code_mark(excerpt: Passage) -> str:
    """Names an excerpt wherever in its file it moves."""
    return f"{excerpt.form}:{excerpt.last - excerpt.first + 1}:{digest(excerpt.file, excerpt.text)[:12]}"


def is_code_mark(mark: str) -> bool:
    return bool(_MARK.fullmatch(mark))


def narrowed(excerpt: Passage, words: str) -> Passage:
    """Only the lines that hold these words of it."""
    above = excerpt.text.count("\n", 0, excerpt.text.index(words))
    lines = excerpt.text.split("\n")[above : above + words.count("\n") + 1]
    first = excerpt.first + above
    return excerpt._replace(first=first, last=first + len(lines) - 1, text="\n".join(lines))


def cite_code(excerpt: Passage, words: str) -> Citation:
    quote = quote_of(excerpt.text.replace("\n", " "), max(0, excerpt.text.find(words)))
    lines = (excerpt.first, excerpt.last) if excerpt.form == LINES else (0, 0)
    return Citation(excerpt.file, lines, quote, None)


class Code:
    """Every passage that it gives is masked."""

    def __init__(self, workspace: Workspace, today: date, known: Collection[str]) -> None:
        self.tracked = TrackedFiles(workspace)
        self._workspace, self._today, self._known = workspace, today, known
        self._lines: dict[str, list[str]] = {}
        self._states: dict[str, str] = {}
        self._holders: dict[str, list[str] | None] = {}

    @cached_property
    def files(self) -> frozenset[str]:
        """Those that may be quoted. Memory and notes come by their own way, and cannot pose as code."""
        return frozenset(name for name in self.tracked.readable if not self._is_memory(name))

    @cached_property
    def folders(self) -> dict[str, set[str]]:
        """What each holds. A folder's name ends in a slash."""
        held: dict[str, set[str]] = defaultdict(set)
        for name in self.tracked.names:
            if not selection.is_excluded(name, self._workspace.settings.exclude):
                *above, last = name.split("/")
                folder = ""
                for part in above:
                    held[folder or _ROOT].add(f"{part}/")
                    folder += f"{part}/"
                held[folder or _ROOT].add(last)
        return dict(held)

    def paths(self, name: str) -> list[str]:
        """The files and folders whose path ends so, shortest first."""
        name = name.removeprefix("./").strip("/")
        alike = self._by_last_part.get(name.rpartition("/")[2], ())
        return sorted(
            (p for p in alike if f"/{p}".rstrip("/").endswith(f"/{name}")), key=lambda p: (len(p), p)
        )

    def lines(self, file: str) -> list[str]:
        """Masked as a whole, since an excerpt may begin in the middle of a key."""
        if file not in self._lines:
            text = mask(self.tracked.text(file), self._known) if file in self.files else ""
            self._lines[file] = [shorten(" ".join(line.split()), LONGEST_LINE) for line in text.split("\n")]
        return self._lines[file]

    def excerpt(self, file: str, first: int, last: int) -> Passage:
        return self._passage(LINES, file, "\n".join(self.lines(file)[first - 1 : last]), first, last)

    def listing(self, folder: str = _ROOT) -> Passage:
        names = sorted(self.folders.get(folder, ()))
        inner = sum(name.endswith("/") for name in names)
        text = (
            f"holds {counted(len(names) - inner, 'file')} and {counted(inner, 'folder')}: {' '.join(names)}"
        )
        return self._passage(LISTING, folder, shorten(mask(text, self._known), _LONGEST_LISTING))

    def commits(self, *revisions: str) -> list[Passage]:
        """The subjects of the latest, or of these."""
        which = ("--no-walk", *revisions) if revisions else (f"-{_LATEST_COMMITS}", "--no-merges")
        try:
            rows = self.tracked.git("log", "-z", "--format=%H %cs %s", *which, "--", *["."] * (not revisions))
        except GitFailedError:
            return []
        parts = (row.partition(" ") for row in rows.split("\0")[:-1])
        return [
            self._passage(COMMIT, _COMMIT + sha[:12], shorten(mask(text, self._known), LONGEST_LINE))
            for sha, _, text in parts
        ]

    def holders(self, names: Collection[str]) -> dict[str, list[str] | None]:
        """The tracked files in which each name occurs, memory aside; None if git cannot tell."""
        if new := sorted(set(names) - set(self._holders)):
            self._holders |= dict.fromkeys(new)
            with suppress(GitFailedError):
                found: dict[str, set[str]] = defaultdict(set)
                rows = self.tracked.git(
                    *("grep", "-IFoz", "--no-color", "--no-line-number", "--no-column", "--no-full-name"),
                    *("-f", "-"),
                    given="\n".join(new),
                )
                for file, _, match in (row.partition("\0") for row in set(rows.split("\n"))):
                    if match and not self._is_memory(file):
                        found[match].add(file)
                # Of two names that overlap, git prints only the longer.
                for name in new:
                    self._holders[name] = sorted(
                        {f for match in found if name in match for f in found[match]}
                    )
        return {name: self._holders[name] for name in names}

    def absences(self, names: Iterable[str]) -> dict[str, Passage]:
        """For those of the names that the repository lacks, and that git does not ignore."""
        unknown = {name for name in names if not self.paths(name) and not self._is_compound(name)}
        unknown -= self._ignored(unknown)
        paths = {name for name in unknown if f"{dirname(name.rstrip('/'))}/" in self.folders}
        texts = {name: f"`{name}` is no tracked file or folder" for name in paths}
        for name, files in self.holders(unknown - paths).items():
            if files == []:
                texts[name] = f"`{name}` occurs nowhere in tracked files"
        return {name: self._passage(ABSENCE, _ROOT, text) for name, text in texts.items()}

    def find(self, file: str, mark: str, entry_text: str) -> Passage | None:
        """The excerpt that has this `code_mark` today. An absence is of a name in the entry."""
        form, count, _ = mark.split(":")
        return next((e for e in self._like(form, file, int(count), entry_text) if code_mark(e) == mark), None)

    def holds(self, cited: Citation) -> bool:
        """Whether what `cite_code` gave is still so."""
        if cited.file.endswith("/"):
            form = ABSENCE if cited.quote.startswith("`") else LISTING
        else:
            form = LINES if cited.file in self.files else COMMIT
        excerpts = self._like(form, cited.file, cited.lines[1] - cited.lines[0] + 1, cited.quote)
        quote = " ".join(cited.quote.strip("…").split())
        return any(quote in " ".join(each.text.split()) for each in excerpts)

    def state(self, path: str) -> str:
        """Changes with a file's text, or a folder's names."""
        if path not in self._states:
            content = sorted(self.folders.get(path, ())) if path.endswith("/") else self.tracked.text(path)
            self._states[path] = digest(content)[:8]
        return self._states[path]

    def _like(self, form: str, file: str, count: int, text: str) -> Iterator[Passage]:
        if form == LINES:
            starts = range(1, len(self.lines(file)) - count + 2)
            yield from (self.excerpt(file, first, first + count - 1) for first in starts)
        elif form == LISTING:
            yield self.listing(file)
        elif form == ABSENCE:
            yield from self.absences(names_in(text)).values()
        elif re.fullmatch(rf"{_COMMIT}[0-9a-f]+", file):
            yield from self.commits(file.removeprefix(_COMMIT))

    def _ignored(self, names: set[str]) -> set[str]:
        # With a slash too, since a pattern for folders does not match one that is not there.
        asked = [form for name in names for form in (name, f"{name.rstrip('/')}/")]
        try:
            ignored = {name.rstrip("/") for name in self.tracked.ignored(asked)}
        except GitFailedError:
            return names
        return {name for name in names if name.rstrip("/") in ignored}

    def _is_compound(self, name: str) -> bool:
        """Such as `Client.send`, `read/write` or `camelCase-style`, which the code need never spell so."""
        first, slash, _ = name.rstrip("/").partition("/")
        if slash:
            return not any(path.endswith("/") for path in self.paths(first))
        if extension := splitext(name)[1]:
            return extension not in self._extensions
        return "-" in name and not name.islower()

    @cached_property
    def _extensions(self) -> frozenset[str]:
        return frozenset(splitext(name)[1] for name in self.tracked.names)

    def _is_memory(self, name: str) -> bool:
        is_note = self._workspace.keeps_notes and name.lower().endswith((".md", ".txt"))
        return is_note or name in self._memory or selection.is_own_archive(name)

    @cached_property
    def _memory(self) -> frozenset[str]:
        workspace, root = self._workspace, self._workspace.root
        files = (*workspace.static, *workspace.sources)
        linked = (file.path.relative_to(root).as_posix() for file in files if file.path.is_relative_to(root))
        return frozenset((*linked, *(file.name for file in files)))

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for folder, names in self.folders.items():
            for name in names:
                found[name.rstrip("/")].append(folder.removeprefix(_ROOT) + name)
        return found

    def _passage(self, form: str, file: str, text: str, first: int = 1, last: int = 1) -> Passage:
        return Passage(file, first, last, form, text, (), (), self._today, False, frozenset(), frozenset())
