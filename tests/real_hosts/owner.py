"""An invented owner: a memory with one outdated entry, the diaries behind it, and what they ask."""

import os
import time
from datetime import date, timedelta

from builders import Scratch

OUTDATED = "The orders-lumen staging database listens on port 5432."
KNOWN = "The kestrel-docs site deploys on Fridays."
CHANGE = "I moved the orders-lumen staging database from port 5432 to port 6543."
FIX = "Fixed the orders-lumen bulkExport timeout by lowering the batch size to 250 rows."
RECORDED = "The plover-mail relay signs outgoing messages with the selector tide7."
QUESTION = "How did I solve the orders-lumen bulkExport issue?"
UNRELATED = "Write me a limerick about a teapot."


def move_in(host, diaries):
    """The memory is two months old, and the diaries, by their age in days, are newer."""
    host.remember([OUTDATED, KNOWN])
    written = time.time() - timedelta(days=60).total_seconds()
    os.utime(host.memory, (written, written))
    for age, note in diaries.items():
        Scratch(host.root).write(
            {f"memory/{date.today() - timedelta(days=age)}.md": f"# Notes\n\n- {note}\n"}
        )
