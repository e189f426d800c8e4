"""The command line."""

import os
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    # NumPy would start a thread for each core, each with its buffer, for algebra that we hardly do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imported here, because a hook has no time for click, and must not exit with 2 at a wrong flag.
    if sys.argv[1:2] == ["hook"] and sys.argv[2:] not in (["--help"], ["-h"]):
        from curator import hooks

        hooks.main(sys.argv[2:])
    import atexit
    import gc

    from curator.cli.group import curator

    # Imports and scans make many objects that last, and the last collection would visit them all.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    curator(prog_name="curator")
