"""On a copy of each workspace: apply every fix, scan again, undo everything, and compare the bytes.

python benchmarks/round_trip.py WORKSPACE...
"""

import shutil
import subprocess
import sys
from collections import Counter
from datetime import date
from pathlib import Path

from scratch import scratch_folder

import curator
from curator.service import review


def contents(root: Path) -> dict[Path, bytes]:
    paths = (path for path in root.rglob("*") if not {".git", ".curator"} & set(path.relative_to(root).parts))
    return {path: path.read_bytes() if path.is_file() else b"" for path in paths}


def round_trip(root: Path) -> Counter[str]:
    last_commit = subprocess.check_output(["git", "-C", root, "log", "-1", "--format=%cs"], text=True)
    day, before = date.fromisoformat(last_commit.strip()), contents(root)
    report = curator.scan(root, as_of=day)
    ids = [finding.id for finding in report.findings if finding.fix and finding.confidence != "low"]
    outcomes = review.apply(report, ids).outcomes
    counts: Counter[str] = Counter(outcome.status for outcome in outcomes)
    applied = {outcome.id for outcome in outcomes if outcome.status == "applied"}
    counts["proposed again"] = sum(
        finding.id in applied for finding in curator.scan(root, as_of=day).findings
    )
    review.undo(root)
    counts["identical after undo"] = contents(root) == before
    return counts


def main() -> None:
    total: Counter[str] = Counter()
    for workspace in map(Path, sys.argv[1:]):
        with scratch_folder() as scratch:
            counts = round_trip(shutil.copytree(workspace, scratch / "copy", symlinks=True))
        print(workspace.name, dict(counts), flush=True)
        total.update(counts)
    print("total", dict(total))


if __name__ == "__main__":
    main()
