"""Time a first scan and rescans against the floor: markdown-it-py block-parsing every Markdown file.

python benchmarks/scan.py [WORKSPACE...]

Without a workspace it invents one. JSON also has a verdict for each entry of the recent diaries.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from synthetic import USUAL_SIZE, build

RUNS = 3
FLOOR = """
import sys
from pathlib import Path
from markdown_it import MarkdownIt
parser = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
for path in Path(sys.argv[1]).rglob("*.md"):
    parser.parse(path.read_text("utf-8", "replace"))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(command: list[str], home: Path, worst_status: int = 0) -> Cost:
    """Processor time, with that of git, so that other work on the machine matters little."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home)}
    child = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if not 0 <= os.waitstatus_to_exitcode(status) <= worst_status:
        sys.exit(f"{command[:4]} failed")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def scan_command(root: Path, form: str = "json") -> list[str]:
    day = subprocess.check_output(["git", "-C", root, "log", "-1", "--format=%cs"], text=True).strip()
    return [
        sys.executable,
        "-m",
        "curator",
        "scan",
        "--workspace",
        str(root),
        "--as-of",
        day,
        "--format",
        form,
    ]


def measure(root: Path, scratch: Path, form: str) -> str:
    scan, diary = scan_command(root, form), max((root / "memory").glob("2*.md"))
    floors, firsts, repeats, rescans = [], [], [], []
    for run in range(RUNS):
        home = scratch / f"home-{form}-{run}"
        floors.append(cost_of([sys.executable, "-c", FLOOR, str(root)], home))
        firsts.append(cost_of(scan, home))
        repeats.append(cost_of(scan, home))
        with diary.open("a") as file:
            file.write(f"- Moved the weekly report to the shared drive, and told the team ({run}).\n")
        rescans.append(cost_of(scan, home))
    floor, first, rescan = min(floors).seconds, min(firsts), min(rescans).seconds
    repeat = min(repeats).seconds
    return (
        f"floor {floor:.2f} s; first scan {first.seconds:.2f} s ({first.seconds / floor:.2f}×), "
        f"{first.megabytes:.0f} MB; after a new diary line {rescan:.2f} s ({rescan / floor:.2f}×); "
        f"with no new note {repeat:.2f} s ({repeat / floor:.2f}×)"
    )


if __name__ == "__main__":
    for workspace in list(map(Path, sys.argv[1:])) or [None]:
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "copy")
            if workspace:
                shutil.copytree(workspace, copy, symlinks=True)
            else:
                build(copy, USUAL_SIZE)
            for form in ("text", "json"):
                name = workspace.name if workspace else "invented"
                print(f"{name}, {form}: {measure(copy, Path(folder), form)}", flush=True)
