"""Where Codex keeps the sessions of every project."""

from collections.abc import Iterator

from curator.hosts.common.layout import Layout
from curator.hosts.common.reach import Reach, host_home
from curator.hosts.common.transcripts.finding import Transcript, files_in, within


def find(reach: Reach, layout: Layout | None) -> Iterator[Transcript]:
    home, owns = host_home("CODEX_HOME", "~/.codex"), within(reach.root)
    for name in ("sessions", "archived_sessions"):
        yield from (Transcript(path, owns) for path in files_in(home / name))
