"""The overrides that Codex loads when it is started in a subfolder."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from curator.hosts.codex.files import OVERRIDE
from curator.hosts.codex.layout import home
from curator.hosts.common.layout import HostFile
from curator.hosts.common.reach import Reach


def find(reach: Reach, limits: Mapping[str, int], search: Callable[..., list[Path]]) -> Iterator[HostFile]:
    for path in search(f"**/{OVERRIDE}") if reach.root != home() else ():
        if path.parent != reach.root:
            scope = reach.name_of(path.parent)
            yield HostFile(
                path, "instructions", False, scope=scope, is_loaded_in_scope=True, is_for_other_hosts=True
            )
