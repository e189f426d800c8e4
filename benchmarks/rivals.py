"""Time a first scan beside ctxlint and sleepsweet, each with a scratch home. Install those yourself.

unshare -n python benchmarks/rivals.py WORKSPACE --ctxlint PROGRAM --sleepsweet PROGRAM

Neither reads an OpenClaw workspace unaided, so each is given the memory and the diaries in its own way.
"""

import argparse
import json
import re
import shutil
import tempfile
from pathlib import Path

from scan import RUNS, cost_of, scan_command

MEMORY_AND_DIARIES = ["MEMORY.md", "memory/*.md"]


def ctxlint(program: Path, root: Path, home: Path, files: list[str]) -> list[str]:
    settings = home / "ctxlint.json"
    settings.write_text(json.dumps({"contextFiles": files}))
    return [str(program), str(root), "--config", str(settings)]


def sleepsweet(program: Path, root: Path, home: Path) -> list[str]:
    memory = home / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9-]", "-", str(root)) / "memory"
    memory.mkdir(parents=True)
    for path in (path for pattern in MEMORY_AND_DIARIES for path in root.glob(pattern)):
        shutil.copy(path, memory)
    return [
        str(program),
        "run",
        "--local",
        "--json",
        "--project",
        str(root),
        "--db",
        str(home / "journal.db"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("workspace", "--ctxlint", "--sleepsweet"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--runs", type=int, default=RUNS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = shutil.copytree(options.workspace, Path(folder, "copy").resolve(), symlinks=True)
        tools = {
            f"curator, {form}": lambda home, form=form: scan_command(root, form) for form in ("text", "json")
        }
        if options.ctxlint:
            tools["ctxlint, its own files"] = lambda home: ctxlint(options.ctxlint, root, home, [])
            tools["ctxlint"] = lambda home: ctxlint(options.ctxlint, root, home, MEMORY_AND_DIARIES)
        if options.sleepsweet:
            tools["sleepsweet"] = lambda home: sleepsweet(options.sleepsweet, root, home)
        for name, command in tools.items():
            homes = [Path(tempfile.mkdtemp(dir=folder)) for _ in range(options.runs)]
            # A linter exits with 1 when it has findings.
            cost = min(cost_of(command(home), home, worst_status=1) for home in homes)
            print(f"{name}: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
