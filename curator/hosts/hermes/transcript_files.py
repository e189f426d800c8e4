"""Where Hermes keeps its sessions."""

from collections.abc import Iterator

from curator.hosts.common.layout import Layout
from curator.hosts.common.reach import Reach, is_file, real
from curator.hosts.common.transcripts.finding import Transcript, within


def find(reach: Reach, layout: Layout | None) -> Iterator[Transcript]:
    """Its memory is shared, so its home has every session for a record, and a project has only its own."""
    if not layout:
        return
    home = layout.static[0].path.parent
    if is_file(database := home / "state.db") and reach.admits(database):
        yield Transcript(
            real(database), None if reach.root in (home, home / "memories") else within(reach.root)
        )
