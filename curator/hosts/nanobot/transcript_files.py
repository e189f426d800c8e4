"""Where nanobot keeps a workspace's sessions."""

from collections.abc import Iterator

from curator.hosts.common.layout import Layout
from curator.hosts.common.reach import Reach, is_file, is_folder, peek
from curator.hosts.common.transcripts.finding import Transcript, files_in, paths_in, session_folder
from curator.hosts.nanobot.layout import home

UNATTENDED = ("cron", "heartbeat", "dream")
"""The keys of the sessions that nobody speaks in begin so."""
_DATABASE = "sessions.sqlite3"


def find(reach: Reach, layout: Layout | None) -> Iterator[Transcript]:
    if not layout:
        return
    # An instance that was started with a home of its own keeps them beside its workspace.
    folders = dict.fromkeys([home() / "sessions", reach.root.parent / "sessions"])
    stores = (store for folder in folders for store in paths_in(folder))
    own = [store for store in stores if session_folder(peek(store / ".workspace").strip()) == reach.root]
    if databases := [store / _DATABASE for store in own if is_file(store / _DATABASE)]:
        # It has taken in the older files.
        yield from map(Transcript, databases)
        return
    older = [folder for folder in [reach.root / "sessions"] if is_folder(folder) and reach.admits(folder)]
    for path in (path for store in (*own, *older) for path in files_in(store)):
        if not path.name.startswith(UNATTENDED):
            yield Transcript(path)
