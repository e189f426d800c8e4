"""The index as a hook may use it: read only, never waited for, and checked against the files."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

from curator.context.prompt.plan import load_plan, stamp_of
from curator.hosts.common.reach import home_path
from curator.hosts.common.transcripts.finding import Transcript, transcript_stamp
from curator.integrity import is_tampered_with
from curator.retrieval.reader import IndexReader, index_path
from curator.service.hooks.request import HookRequest
from curator.system import file_stamp
from curator.workspace import Workspace
from curator.workspace.selection import is_excluded

_WAIT_SECONDS = 0.1


@contextmanager
def open_index(request: HookRequest) -> Iterator[IndexReader | None]:
    """None while there is none. A damaged one ends the block early, and the refresh rebuilds it."""
    path = index_path(request.workspace.cache_dir)
    if is_tampered_with(path):
        request.found_cache("damaged")
        yield None
        return
    try:
        database = sqlite3.connect(f"{path.as_uri()}?mode=rw", timeout=_WAIT_SECONDS, uri=True)
        database.execute("BEGIN")
        index = IndexReader(database)
        database.execute("PRAGMA query_only=ON")
        # The agent has its own conversation already.
        index.leave_out_sessions([request.event.session, request.event.conversation])
    except sqlite3.DatabaseError:
        request.found_cache("cold")
        yield None
        return
    with closing(database):
        plan = load_plan(request.workspace)
        if not plan or plan.stamps != stamp_of(*plan.watched):
            request.found_cache("behind" if plan else "cold")
        try:
            yield index
        except sqlite3.DatabaseError:
            request.found_cache("damaged")


def stamp_now(workspace: Workspace, name: str) -> str:
    """Empty for a file that has been excluded since."""
    is_left_out = is_excluded(name, workspace.settings.exclude)
    return "" if is_left_out else file_stamp(workspace.root / home_path(name))


def is_current(workspace: Workspace, index: IndexReader, name: str, session: str = "") -> bool:
    """A transcript may have grown, as long as what was indexed is still in it."""
    if not session:
        return index.stamps().get(name) == stamp_now(workspace, name)
    if is_excluded(name, workspace.settings.exclude) or not (indexed := index.place_in(name, session)):
        return False
    path, stamp, place = indexed
    if stamp and stamp.partition("|")[0] == transcript_stamp(path):
        return True

    from curator.hosts import open_transcript
    from curator.hosts.common.transcripts.events import Place, TranscriptError

    try:
        with open_transcript(path) as store:
            return store.holds(session, Place(**place))
    except TranscriptError:
        return False


def has_unread_turns(request: HookRequest, found: Mapping[str, Transcript]) -> bool:
    with open_index(request) as index:
        return not index or index.transcript_stamps() != {name: each.stamp() for name, each in found.items()}
    return True
