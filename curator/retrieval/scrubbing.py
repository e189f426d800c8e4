"""Rid the cache of what it took in before that was known to be a credential."""

import json
import os
import re
import shutil
import sqlite3
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from curator import system
from curator.integrity import drop_database
from curator.retrieval.reader import index_path
from curator.workspace import Workspace
from curator.workspace.files import ONE_OFF_PREFIX

_LOCK_SECONDS = 1


def scrub_index(database: sqlite3.Connection) -> bool:
    """Deleted text lingers in full-text segments, gaps of pages and the log. Says whether it is gone."""
    try:
        with database:
            database.execute("INSERT INTO terms (terms) VALUES ('optimize')")
        database.execute("VACUUM")
        # A long reader must not hold up this scan. The last to close the index empties the log.
        (patience,) = database.execute("PRAGMA busy_timeout").fetchone()
        database.execute("PRAGMA busy_timeout = 500")
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        database.execute(f"PRAGMA busy_timeout = {patience}")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_BUSY):
            raise
        return False
    return True


def drop_other_databases(workspace: Workspace) -> None:
    """The vectors stay, as they hold no text."""
    folder = workspace.usual_cache_dir
    for one_off in folder.glob(f"{ONE_OFF_PREFIX}*"):
        if one_off != workspace.cache_dir:
            shutil.rmtree(one_off, ignore_errors=True)
    for path in (*folder.rglob("history-*.sqlite"), index_path(folder)):
        if path != index_path(workspace.cache_dir):
            drop_database(path)


def scrub_other_files(workspace: Workspace, values: Collection[str]) -> None:
    folder, home = workspace.usual_cache_dir, system.cache_home()
    forms = {form for value in values for form in (value, json.dumps(value)[1:-1])}
    spellings = sorted((form.encode("utf-8", "replace") for form in forms), key=len, reverse=True)
    pattern = re.compile(b"|".join(map(re.escape, spellings)), re.IGNORECASE)
    for path in (*folder.rglob("*"), *home.glob("*"), *home.glob("sessions-*/*")):
        if ".sqlite" not in path.name:
            with suppress(OSError):
                _blot_out(path, pattern)


def _blot_out(path: Path, pattern: re.Pattern[bytes]) -> None:
    """In place, since a log or a session may be open. A file with a checksum is then made again."""
    if not path.is_file() or not pattern.search(path.read_bytes()):
        return
    with path.open("r+b") as file:
        system.take_lock(file.fileno(), _LOCK_SECONDS)
        for found in pattern.finditer(file.read()):
            os.pwrite(file.fileno(), b"*" * len(found[0]), found.start())
