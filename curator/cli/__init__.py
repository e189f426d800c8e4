"""The command line."""

import sys


def main() -> None:
    # Imported here, because a hook has no time for click, and must not exit with 2 at a wrong flag.
    if sys.argv[1:2] == ["hook"] and sys.argv[2:] not in (["--help"], ["-h"]):
        from curator.hooks import running

        running.main(sys.argv[2:])
    from curator.cli.group import curator

    curator(prog_name="curator")
