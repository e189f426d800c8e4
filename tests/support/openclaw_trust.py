"""OpenClaw's record of the memory files that its agent wrote."""

import hashlib
import json
import sqlite3
from contextlib import closing

from builders import Scratch


def record_trust(home, scratch, **changes):
    """As OpenClaw does when its agent writes MEMORY.md."""
    row = {
        "relativePath": "MEMORY.md",
        "fileHash": hashlib.sha256((scratch.root / "MEMORY.md").read_bytes()).hexdigest(),
        "originClass": "agent",
        "workspaceKey": hashlib.sha256(bytes(scratch.root.resolve())).hexdigest(),
    }
    state = Scratch(home / ".openclaw" / "state")
    with closing(sqlite3.connect(state.root / "openclaw.sqlite")) as database, database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("CREATE TABLE plugin_state_entries (plugin_id, value_json)")
        values = ("core:memory-artifact-provenance", json.dumps(row | changes))
        database.execute("INSERT INTO plugin_state_entries VALUES (?, ?)", values)
    return state
