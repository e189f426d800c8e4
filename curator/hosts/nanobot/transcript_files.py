"""Where nanobot keeps a workspace's sessions."""

from collections.abc import Iterator

from curator.hosts.common.layout import Layout
from curator.hosts.common.reach import Reach, is_folder, peek
from curator.hosts.common.transcripts.finding import Transcript, files_in, paths_in, session_folder
from curator.hosts.nanobot.layout import default_place


def find(reach: Reach, layout: Layout | None) -> Iterator[Transcript]:
    if not layout:
        return
    stores = paths_in(default_place().parent / "sessions")
    own = [store for store in stores if session_folder(peek(store / ".workspace").strip()) == reach.root]
    older = [folder for folder in [reach.root / "sessions"] if is_folder(folder) and reach.admits(folder)]
    for path in (path for store in (*own, *older) for path in files_in(store)):
        # These keys name the sessions that nobody speaks in.
        if not path.name.startswith(("cron", "heartbeat", "dream")):
            yield Transcript(path)
