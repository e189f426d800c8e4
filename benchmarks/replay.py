"""The characters that a judge gets on each of a workspace's last days with a commit, after a first audit.

python benchmarks/replay.py [--days N] WORKSPACE...

The judge is a stand-in that finds no fault, and is asked once a day.
"""

import argparse
import json
import re
import statistics
import subprocess
from datetime import date
from pathlib import Path

from scratch import scratch_folder

import curator
from curator.service import verify


def git(root: Path, *args: str) -> str:
    return subprocess.check_output(["git", "-C", root, *args], text=True)


def all_hold(packet: str) -> str:
    name, check = packet.split()[1].rstrip("."), " ".join(re.findall(r"(?m)^CHECK \d: (\w+)", packet))
    return f"{json.dumps({'packet': name, 'check': check})}\n{json.dumps({'done': name})}\n"


def sent_on(root: Path, day: str, commit: str) -> int:
    git(root, "reset", "-q", "--hard", commit)
    report = curator.scan(root, as_of=date.fromisoformat(day))
    due = verify.plan(report)
    verify.keep_keys(report, due)
    verify.take_answers(report, "".join(all_hold(packet.text) for packet in due.packets), "stand-in")
    return due.characters


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspaces", nargs="+", type=Path)
    parser.add_argument("--days", type=int, default=14)
    args = parser.parse_args()
    for workspace in args.workspaces:
        last_of_day = dict(map(str.split, git(workspace, "log", "--reverse", "--format=%cs %H").splitlines()))
        with scratch_folder() as scratch:
            git(scratch, "clone", "-q", str(workspace.resolve()), "copy")
            days = sorted(last_of_day.items())[-args.days - 1 :]
            first, *later = (sent_on(scratch / "copy", day, commit) for day, commit in days)
        print(
            f"{workspace.name}: first {first:,}, median {statistics.median(later):,.0f}, days {later}",
            flush=True,
        )


if __name__ == "__main__":
    main()
