"""OpenClaw's record of the memory files that its own tools wrote. It is a safeguard, so we only read it."""

import hashlib
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from curator.hosts.common.layout import Trust
from curator.hosts.common.reach import is_file, is_present, json_value, real
from curator.hosts.openclaw import HOST
from curator.hosts.openclaw.profiles import profiles

_QUERY = "SELECT value_json FROM plugin_state_entries WHERE plugin_id = 'core:memory-artifact-provenance'"


def trust_of(root: Path, name: str, content: bytes) -> Trust | None:
    """None when the record does not cover the file, so that anyone may edit it."""
    if name.lower() not in HOST.guarded_files:
        return None
    known = profiles()
    homes = [each.home for each in known if each.serves(root) or each.error] + [known[0].home]
    verdicts = (_trust_in(home / "state" / "openclaw.sqlite", root, name, content) for home in homes)
    return next(filter(None, verdicts), None)


def _trust_in(database: Path, root: Path, name: str, content: bytes) -> Trust | None:
    if not is_file(database):
        return None
    try:
        rows = _rows(database)
    except sqlite3.Error as error:
        return None if "no such table" in str(error) else "unreadable"
    key = hashlib.sha256(os.fsencode(real(root))).hexdigest()
    for row in rows:
        if json_value(row, "workspaceKey") == key and json_value(row, "relativePath") == name:
            if json_value(row, "originClass") == "untrusted":
                return "untrusted"
            return (
                "trusted" if json_value(row, "fileHash") == hashlib.sha256(content).hexdigest() else "edited"
            )
    return None


def _rows(database: Path) -> list[str]:
    # Even a reader would create the -wal and -shm files of a database that nobody has open.
    mode = "mode=ro" if is_present(Path(f"{database}-wal")) else "immutable=1"
    with closing(sqlite3.connect(f"{database.as_uri()}?{mode}", uri=True, timeout=2)) as connection:
        return [value for (value,) in connection.execute(_QUERY) if isinstance(value, str)]
