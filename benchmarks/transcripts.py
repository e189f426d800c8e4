"""Index 50,000 passages in 500 MB of invented transcripts. Usage: python benchmarks/transcripts.py

It works in a scratch home under TMPDIR, and exits with 1 if a figure is over its target. Linux only: the
bytes read come from /proc.
"""

import argparse
import json
import random
import subprocess
import sys
import time
import uuid
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path

from hooks import TARGETS, timed
from scratch import scratch_folder

# First, because this file has the same name as the builders.
sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
from transcripts import HOSTS, agent, owner, shell

SESSIONS, ROUNDS, OUTPUT_BYTES = 250, 50, 40_000
MOST_MEGABYTES, MOST_SHARE_READ = 500, 0.02
FIX = "Cured the quillpad spellcheck crash by pinning hunspell."
QUESTION = "Why did quillpad spellcheck crash?"
INDEXING = """
import json, sys, time
from datetime import date
from pathlib import Path
from curator.service.scan import open_workspace
from curator.checks.scan.scanner import with_index

def figure(file, name):
    return int(Path("/proc/self", file).read_text().partition(name + ":")[2].split()[0])

started, before = time.perf_counter(), figure("io", "rchar")
size = with_index(open_workspace(sys.argv[1]), date.today(), lambda index: index.size)
seconds, read = time.perf_counter() - started, figure("io", "rchar") - before
print(json.dumps([size, seconds, read, figure("status", "VmHWM") * 1024]))
"""


def converse(host) -> str:
    """Words are drawn by Zipf's law. As in real transcripts, nearly all the bytes are tool output."""
    chance = random.Random(1)
    words = ["".join(chance.choices("abdefgiklmnoprstu", k=chance.randint(3, 9))) for _ in range(30_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def sentence(length: int) -> str:
        return " ".join(chance.choices(words, cum_weights=weights, k=length)).capitalize() + "."

    def output() -> str:
        return f"{sentence(28)} {sentence(40)}\n{chance.randbytes(OUTPUT_BYTES // 2).hex(' ', 16)}"

    for number in range(SESSIONS):
        steps = [
            step
            for _ in range(ROUNDS)
            for step in (
                owner(sentence(14)),
                shell(f"make {chance.choice(words)}", output()),
                agent(sentence(24)),
            )
        ]
        session = host.talk(str(date.today() - timedelta(days=SESSIONS - number)), *steps)
    host.talk(str(date.today()), agent(FIX), session=session)
    return session


def index(root: Path) -> list[float]:
    return json.loads(subprocess.check_output([sys.executable, "-c", INDEXING, root]))


def recall_event(host) -> dict[str, object]:
    session = uuid.uuid4().hex
    return {
        "claude-code": {"hook_event_name": "UserPromptSubmit", "prompt": QUESTION},
        "openclaw": {"hook_event_name": "before_prompt_build", "prompt": QUESTION},
        "hermes": {"hook_event_name": "pre_llm_call", "extra": {"user_message": QUESTION}},
    }[host.name] | {
        "session_id": session,
        "sessionKey": f"agent:main:explicit:{session}",
        "cwd": str(host.root),
    }


def time_recall(host, growing: str, runs: int) -> tuple[float, float]:
    """In sessions that have begun, while the transcript that holds the answer grows."""
    from curator.service.prompt import refresh

    refresh(host.root)
    command, events = ["-m", "curator", "hook", host.name], [recall_event(host) for _ in range(runs)]
    for event in events:
        timed(command, event | {"prompt": "Hello.", "extra": {"user_message": "Hello."}})
    host.talk(str(date.today()), owner("Thanks."), session=growing)
    hook, bare = [], []
    for event in events:
        seconds, output = timed(command, event)
        if output < len(FIX):
            sys.exit("The hook recalled nothing.")
        hook.append(seconds)
        bare.append(timed(["-c", "pass"], {})[0])
    return min(hook), min(bare)


def measure(name: str, home: Path, runs: int) -> bool:
    host = HOSTS[name](home).remember("Answer briefly.")
    started = time.perf_counter()
    session = converse(host)
    total = sum(path.stat().st_size for path in home.rglob("*") if path.is_file())
    print(f"{name}: {total / 1e6:,.0f} MB written in {time.perf_counter() - started:.0f} s")
    passages, seconds, _, peak = index(host.root)
    print(f"first index  {passages:,} passages, {seconds:.1f} s, peak {peak / 1e6:.0f} MB of memory")
    idle = index(host.root)[2]
    host.talk(str(date.today()), owner("One more thing."), session=session)
    after, seconds, read, _ = index(host.root)
    print(f"append       {seconds:.2f} s, {read / 1e6:.1f} MB read ({idle / 1e6:.1f} MB with nothing new)")
    hook, bare = time_recall(host, session, runs)
    print(f"recall hook  {hook * 1000:.0f} ms, {hook / bare:.1f}× python -c pass ({bare * 1000:.0f} ms)")
    is_incremental = after == passages + 1 and read - idle < MOST_SHARE_READ * total
    return peak < MOST_MEGABYTES * 1e6 and is_incremental and hook / bare <= TARGETS["recall"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", choices=HOSTS, default="claude-code")
    parser.add_argument("--runs", type=int, default=15)
    options = parser.parse_args()
    with scratch_folder() as scratch:
        sys.exit(not measure(options.host, scratch / "home", options.runs))


if __name__ == "__main__":
    main()
