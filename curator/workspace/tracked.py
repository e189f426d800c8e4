"""The files that git tracks in a workspace, as they are on disk. Nothing else of a project is read."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from posixpath import basename

from curator.hosts.common.reach import real
from curator.text.decoding import UnreadableError, decode, read_bytes
from curator.workspace import Workspace, selection
from curator.workspace.git import GitFailedError, ask_git, find_top

_PLAIN_FILE_MODES = ("100644", "100755")
_HOLDS_SECRETS = re.compile(
    r"\.env(?:rc|[._-].*)?|.*\.env|\.dev\.vars.*|id_(?:rsa|dsa|ecdsa|ed25519).*|\.(?:netrc|npmrc|pypirc|pgpass)"
    r"|.*\.(?:pem|key|p8|p12|pfx|jks|keystore|ppk|gpg|asc|age|kdbx|tfvars|tfstate)"
    r"|\.?(?:.*[._-])?(?:secrets?|credentials?|service.?account)(?:\.(?:json|ya?ml|toml|ini|txt|enc))*",
    re.IGNORECASE,
)


class TrackedFiles:
    """Names are relative to the workspace's root. Without a repository there are none."""

    def __init__(self, workspace: Workspace) -> None:
        self.root = workspace.root
        self._exclude = workspace.settings.exclude
        self._top = find_top(self.root)

    @cached_property
    def names(self) -> frozenset[str]:
        """Links and submodules too."""
        return frozenset(self._modes)

    @cached_property
    def readable(self) -> frozenset[str]:
        """Those that may be quoted: not `.env` or key files, nor what git filters or the owner excludes."""
        return self.quotable(name for name, mode in self._modes.items() if mode in _PLAIN_FILE_MODES)

    def quotable(self, names: Iterable[str]) -> frozenset[str]:
        """The same choice among any names, such as those of deleted files."""
        plain = [
            name
            for name in names
            if not _HOLDS_SECRETS.fullmatch(basename(name)) and not selection.is_excluded(name, self._exclude)
        ]
        if not plain:
            return frozenset()
        try:
            answer = self.git("check-attr", "-z", "--stdin", "filter", given="\0".join(plain)).split("\0")
        except GitFailedError:
            return frozenset()
        unfiltered = ("unspecified", "unset")
        return frozenset(
            name for name, value in zip(answer[::3], answer[2::3], strict=False) if value in unfiltered
        )

    def text(self, name: str) -> str:
        """Not masked yet. Empty for a file that is not readable, or lies behind a link."""
        path = self.root / name
        if name not in self.readable or real(path) != path:
            return ""
        try:
            return decode(read_bytes(path)).text
        except UnreadableError:
            return ""

    def ignored(self, names: Iterable[str]) -> set[str]:
        """Those that git would ignore. Raises GitFailedError."""
        # Git refuses the whole list for one path that lies behind a link.
        given = "\0".join(f"./{name}" for name in names if real(self.root / name) == self.root / name)
        answer = self.git("check-ignore", "-z", "--stdin", "--no-index", given=given) if given else ""
        return {name.removeprefix("./") for name in answer.split("\0")[:-1]}

    def git(self, *arguments: str, given: str = "") -> str:
        """What a command that only reads prints, in the root. Raises GitFailedError."""
        if not self._top:
            raise GitFailedError
        return os.fsdecode(ask_git(self._top, *arguments, given=os.fsencode(given), inside=self.root))

    @cached_property
    def _modes(self) -> dict[str, str]:
        try:
            rows = self.git("ls-files", "-z", "--stage").split("\0")[:-1]
        except GitFailedError:
            return {}
        return {row.partition("\t")[2]: row.partition(" ")[0] for row in rows}
