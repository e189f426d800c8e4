"""The index as a hook may use it: read only, never waited for, and checked against the files."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from curator.evidence.reader import IndexReader, file_stamp, index_path
from curator.hooks.turn import Turn
from curator.workspace import Workspace

_WAIT_SECONDS = 0.1


@contextmanager
def open_index(turn: Turn) -> Iterator[IndexReader | None]:
    """None while there is none. A damaged one ends the block early, and the refresh rebuilds it."""
    address = f"{index_path(turn.workspace.cache_dir).as_uri()}?mode=rw"
    try:
        database = sqlite3.connect(address, timeout=_WAIT_SECONDS, uri=True)
        database.executescript("PRAGMA query_only=ON; BEGIN")
        index = IndexReader(database)
        stamps = index.stamps()
    except sqlite3.DatabaseError:
        turn.found_cache("cold")
        yield None
        return
    with closing(database):
        if stamps != _stamps(turn.workspace):
            turn.found_cache("behind" if stamps else "cold")
        try:
            yield index
        except sqlite3.DatabaseError:
            turn.found_cache("damaged")


def stamp_now(workspace: Workspace, name: str) -> str:
    """Empty for a file that is gone, or has been excluded."""
    file = workspace.file(name)
    return file_stamp(file.path) if file else ""


def is_current(workspace: Workspace, index: IndexReader, name: str) -> bool:
    return index.stamps().get(name) == stamp_now(workspace, name)


def _stamps(workspace: Workspace) -> dict[str, str]:
    return {file.name: file_stamp(file.path) for file in (*workspace.static, *workspace.sources)}
