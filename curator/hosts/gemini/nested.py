"""The instructions of subfolders, which Gemini CLI loads once a tool uses a file there."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from curator.hosts.common.layout import HostFile
from curator.hosts.common.reach import Reach, is_folder
from curator.hosts.gemini.files import instructions_in
from curator.hosts.gemini.layout import home
from curator.hosts.gemini.settings import context_names


def find(reach: Reach, limits: Mapping[str, int], search: Callable[..., list[Path]]) -> Iterator[HostFile]:
    at_root = context_names(reach, home())
    if not is_folder(home()):
        # Without the program, the layout names only GEMINI.md itself.
        yield from instructions_in(reach, reach.root, at_root)
    names = [name for name in at_root if "/" not in name]
    for folder in sorted({path.parent for path in search(*(f"**/{name}" for name in names))} - {reach.root}):
        for file in instructions_in(reach, folder, names):
            yield file._replace(loaded=False, scope=reach.name_of(folder), is_loaded_in_scope=True)
