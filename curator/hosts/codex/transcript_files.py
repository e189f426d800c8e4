"""Where Codex keeps the sessions of every project."""

from collections.abc import Iterator

from curator.hosts.codex.layout import default_place
from curator.hosts.common.layout import Layout
from curator.hosts.common.reach import Reach
from curator.hosts.common.transcripts.finding import Transcript, files_in, within


def find(reach: Reach, layout: Layout | None) -> Iterator[Transcript]:
    if not (home := default_place()):
        return
    # Its memory is made from all its sessions, so they are all evidence for it.
    is_memory = layout is not None and any(file.is_host_maintained for file in layout.static)
    owns = None if is_memory else within(reach.root)
    for name in ("sessions", "archived_sessions"):
        yield from (Transcript(path, owns) for path in files_in(home / name))
