"""How a scan's time grows with awkward text: python benchmarks/growth.py [SHAPE ...]

Each shape is put in MEMORY.md and in a diary, at one size and at four times that size. Linear work takes
four times as long, and quadratic work sixteen. Exits 1 if a shape that takes a while grows over eightfold.
"""

import signal
import sys
import tempfile
import time
import traceback
from datetime import date
from pathlib import Path

from scratch import scratch_folder

import curator
from curator.service import prompt

MOST_SECONDS = 120
RUNS = (
    "a",
    "1",
    " ",
    "[",
    "(",
    "*",
    "_",
    "`",
    "<!--",
    "[a](",
    '"',
    "a.",
    "a/",
    "1,",
    "1-",
    "a=",
    "中",
    "\u200b",
)
RUNS += (
    "|",
    "Ab ",
    "port 80 ",
    "password: ",
    "login a/",
    "pin ",
    "2026-03-01 ",
    "not ",
    "http://",
    "~~a ",
    "\\",
    "aB3",
    "a@",
    "; ",
)
LINES = {
    "same": "- The relay listens on port 2525.\n",
    "alike": "- The relay listens on port {n}.\n",
    "changes": "- Moved the relay from port {n} to port {n}1.\n",
    "headings": "## Relay {n}\n- Status: running\n",
    "same headings": "## Relay\n- Port: {n}\n",
    "tasks": "- [ ] Renew the relay certificate {n} by 2026-03-02\n",
    "paths": "- See `tools/relay{n}.py`.\n",
    "rows": "| relay | {n} |\n|---|---|\n",
    "paragraph": "and the relay {n} goes on\n",
    "children": "  - relay {n} is done\n",
    "credentials": "- password: Zq7Lm{n}Xc9!b\n",
    "password headings": "## Passwords\n- Relay {n}: ida / Zq7Lm{n}Xc\n",
    "password titles": "- Relay password:\n  - Zq7Lm{n}Xc\n",
    "password changes": "the password went from Zq7Lm{n}Xc to Zq7Lm{n}Yd, ",
    "comments": "<!-- relay {n}\n",
    "fences": "```\nrelay {n}\n",
    "imports": "@notes/relay{n}.md\n",
}
SHAPES = {repr(run): lambda size, run=run: f"- The relay {run * (size * 20 // len(run))}x\n" for run in RUNS}
SHAPES |= {
    name: lambda size, line=line: "- Relay\n" + "".join(line.format(n=1000 + n) for n in range(size // 5))
    for name, line in LINES.items()
}


def give_up(_, frame):
    places = [each for each in traceback.extract_stack(frame) if "/curator/" in each.filename]
    raise SystemExit(" < ".join(f"{Path(each.filename).name}:{each.lineno}" for each in places[:-6:-1]))


def seconds(text):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "memory").mkdir()
        (root / "MEMORY.md").write_text(text)
        (root / "CLAUDE.md").write_text("Be brief.\n@MEMORY.md\n")
        (root / "memory/2026-03-09.md").write_text(text.replace("relay", "new relay"))
        started = time.process_time()
        signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
        try:
            curator.scan(root, as_of=date(2026, 3, 20))
            prompt.refresh(root)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return time.process_time() - started


def main(names):
    signal.signal(signal.SIGVTALRM, give_up)
    seconds("- Imports take time only once.\n")
    failed = False
    for name in names or SHAPES:
        try:
            small, large = seconds(SHAPES[name](1000)), seconds(SHAPES[name](4000))
        except SystemExit as place:
            print(f"{name:16} over {MOST_SECONDS} s, at {place}", flush=True)
            failed = True
            continue
        is_steep = large > max(0.5, 8 * small)
        print(f"{name:16} {small:6.2f} s {large:6.2f} s{'  too steep' * is_steep}", flush=True)
        failed |= is_steep
    return failed


if __name__ == "__main__":
    with scratch_folder():
        sys.exit(main(sys.argv[1:]))
