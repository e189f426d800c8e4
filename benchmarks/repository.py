"""Time a first scan of a large repository against the floor: one `git grep` for all the names.

python benchmarks/repository.py [FILES COMMITS]

The repository is invented. Some of the functions that its CLAUDE.md names were renamed, some files were
deleted, and some names are a library's, which makes the search of history go all the way back.
"""

import json
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from scan import cost_of, scan_command
from scratch import scratch_folder

MOST_TIMES_THE_FLOOR, MOST_MEGABYTES = 10, 400
NAMED, RENAMED, DELETED, FOREIGN = 200, 10, 10, 10
FIRST_SECOND = 1_600_000_000


def path_of(file: int) -> str:
    return f"packages/p{file // 1000}/m{file // 25 % 40}/unit_{file}.py"


def source_of(file: int, version: int, verb: str = "load") -> str:
    helpers = "".join(
        f"def step_{file}_{at}(rows, limit={version}):\n    return [r for r in rows if r.size > limit]\n\n"
        for at in range(20)
    )
    return f"def {verb}_table_{file}(rows, limit):\n    return rows[:limit]\n\n{helpers}"


def stream(files: int, commits: int, named: list[int]) -> Iterator[str]:
    def write(path: str, text: str) -> str:
        return f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"

    lines = [f"- `load_table_{file}` reads part {file}. See `{path_of(file)}`.\n" for file in named]
    lines += [f"- Call `library_call_{at}` for job {at}.\n" for at in range(FOREIGN)]
    faulty = {commits * (at + 1) // (RENAMED + DELETED + 1): at for at in range(RENAMED + DELETED)}
    others, chance = sorted(set(range(files)) - set(named)), random.Random(2)
    for commit in range(commits):
        yield f"commit refs/heads/main\ncommitter A <a@example.com> {FIRST_SECOND + commit * 3600} +0000\n"
        yield "data 6\nChange\n"
        if not commit:
            yield write("CLAUDE.md", "# Project\n\n" + "".join(lines))
            yield from (write(path_of(file), source_of(file, 0)) for file in range(files))
        elif commit not in faulty:
            file = chance.choice(others)
            yield write(path_of(file), source_of(file, commit))
        elif faulty[commit] < RENAMED:
            file = named[faulty[commit]]
            yield write(path_of(file), source_of(file, 0, "fetch"))
        else:
            yield f"D {path_of(named[faulty[commit]])}\n"


def build(root: Path, files: int, commits: int) -> list[str]:
    """Returns the names in its CLAUDE.md."""
    named = random.Random(1).sample(range(files), NAMED)
    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    with subprocess.Popen(
        ["git", "fast-import", "--quiet"], cwd=root, stdin=subprocess.PIPE, text=True
    ) as git:
        assert git.stdin
        git.stdin.writelines(stream(files, commits, named))
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=root, check=True)
    return [*(f"load_table_{file}" for file in named), *(f"library_call_{at}" for at in range(FOREIGN))]


def main(files: int = 50_000, commits: int = 20_000) -> int:
    with scratch_folder() as folder:
        root, tiny, home = folder / "large", folder / "tiny", folder / "home"
        names = build(root, files, commits)
        build(tiny, NAMED, 1)
        start_up = min(cost_of(scan_command(tiny), home, 1).seconds for _ in range(2))
        grep = ["git", "-C", str(root), "grep", "-I", "-w", "-F", *(f"-e{name}" for name in names)]
        floor = min(cost_of(grep, home).seconds for _ in range(2))
        shutil.rmtree(home / ".cache", ignore_errors=True)
        first, again = (cost_of(scan_command(root), home, 1) for _ in range(2))
        report = json.loads(subprocess.run(scan_command(root), capture_output=True, check=False).stdout)
    found = sum(each["check"] == "dead-ref" and each["confidence"] != "low" for each in report["findings"])
    ratio = (first.seconds - start_up) / floor
    print(f"{files:,} files, {commits:,} commits: git grep {floor:.2f} s, start-up {start_up:.2f} s")
    print(f"first scan {first.seconds:.2f} s ({ratio:.1f}x), {first.megabytes:.0f} MB")
    print(f"rescan {again.seconds:.2f} s")
    print(f"{found} of {RENAMED + DELETED} faulty lines found; problems: {report['problems']}")
    return int(ratio > MOST_TIMES_THE_FLOOR or first.megabytes > MOST_MEGABYTES or found != RENAMED + DELETED)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
