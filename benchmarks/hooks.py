"""Time the warm hooks against `python -c pass`. Usage: python benchmarks/hooks.py [WORKSPACE...]

It works on a copy or an invented workspace, in a scratch home.
Each figure is the least of several interleaved runs, which is what a busy machine disturbs least.
It exits with 1 if a hook is over its target.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from pathlib import Path

from scratch import scratch_folder
from synthetic import USUAL_SIZE, build

TARGETS = {"start": 5, "recall": 8}
UNRELATED = "Write me a limerick about a heron, and keep it short."
PROBES = 40

Event = Callable[[], dict[str, object]]


def events(root: Path, question: str) -> dict[tuple[str, str], Event]:
    """Each is a new session, so that nothing is skipped for having been told."""

    def claude(name: str, **fields: object) -> Event:
        return lambda: {"hook_event_name": name, "session_id": uuid.uuid4().hex, "cwd": str(root), **fields}

    def openclaw(name: str, **fields: object) -> Event:
        place = {"sessionKey": "agent:main:main", "workspaceDir": str(root)}
        return lambda: {"hook_event_name": name, "sessionId": uuid.uuid4().hex, **place, **fields}

    return {
        ("openclaw", "start"): openclaw("agent:bootstrap"),
        ("openclaw", "recall, silent"): openclaw("before_prompt_build", prompt=UNRELATED),
        ("openclaw", "recall, with notes"): openclaw("before_prompt_build", prompt=question),
        ("claude-code", "start"): claude("SessionStart", source="startup"),
        ("claude-code", "recall, silent"): claude("UserPromptSubmit", prompt=UNRELATED),
        ("claude-code", "recall, with notes"): claude("UserPromptSubmit", prompt=question),
        ("claude-code", "any other tool"): claude(
            "PreToolUse", tool_name="Bash", tool_input={"command": "ls"}
        ),
        ("codex", "start"): claude("SessionStart", source="startup"),
        ("codex", "recall, silent"): claude("UserPromptSubmit", prompt=UNRELATED),
        ("codex", "recall, with notes"): claude("UserPromptSubmit", prompt=question),
        ("gemini", "start"): claude("SessionStart", source="startup"),
        ("gemini", "recall and start"): claude("BeforeAgent", prompt=question),
        ("hermes", "recall and start"): claude("pre_llm_call", extra={"user_message": question}),
    }


def warm(root: Path) -> str:
    """Fill the cache, and return a question that recall answers, with several notes if there is one."""
    from curator.checks.scan.scanner import with_index
    from curator.service.prompt import refresh
    from curator.service.recall import recall

    report = refresh(root)
    answered = ""
    for passage in with_index(report.workspace, report.as_of, lambda index: index.sample(PROBES)):
        question = f"What happened last time with {' '.join(passage.text.split()[:12])}?"
        notes = recall(question, root)
        if len(notes) > 1:
            return question
        answered = question if notes else answered
    return answered or sys.exit("Recall answers none of the questions made from this workspace's notes.")


def grow_journal(root: Path, megabytes: float) -> None:
    """With copies of a snapshot and a record of the queue, which are most of a real one."""
    from curator.workspace import find_workspace
    from curator.workspace.journal import Journal

    journal = Journal(find_workspace(root))
    records = [
        journal.append("snapshot", file="earlier.md", blob="0" * 64, day="2026-01-01", stamp="0 0"),
        journal.append("queue", day="2026-01-01", closed=["0" * 10] * 100, findings=[]),
    ]
    lines = "".join(f"{json.dumps(record)}\n" for record in records)
    with (journal.folder / "journal.jsonl").open("a") as file:
        file.write(lines * int(megabytes * 1e6 / len(lines)))


def timed(arguments: list[str], event: dict[str, object]) -> tuple[float, int]:
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], input=json.dumps(event).encode(), capture_output=True)
    return time.perf_counter() - started, len(done.stdout)


def measure(root: Path, runs: int, journal_mb: float) -> bool:
    from curator.service.hooks.log import read_firings

    if journal_mb:
        grow_journal(root, journal_mb)
    cases = events(root, warm(root))
    bare, times = [], {case: [] for case in cases}
    for _ in range(runs):
        for case, event in cases.items():
            times[case].append(timed(["-m", "curator", "hook", case[0]], event()))
        bare += [timed(["-c", "pass"], {})[0] for _ in range(2)]
    if trouble := {firing.error or firing.reason for firing in read_firings()} - {""}:
        sys.exit(f"The hooks were not warm and well: {', '.join(trouble)}")
    print(f"{'python -c pass':34}{min(bare) * 1000:5.0f} ms")
    is_met = True
    for (host, name), results in times.items():
        seconds, output = min(results)
        ratio, target = seconds / min(bare), TARGETS.get(name.split()[0].rstrip(","))
        is_met &= not target or ratio <= target
        goal = f"target {target}×" if target else ""
        print(f"{host:13}{name:21}{seconds * 1000:5.0f} ms {ratio:5.1f}×  {goal:10}{output:7,} bytes out")
    return is_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspaces", type=Path, nargs="*")
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--journal-mb", type=float, default=0, help="first grow the journal to this size")
    options = parser.parse_args()
    with scratch_folder() as scratch:
        # These hosts' files are looked for only on a machine that has their home.
        for name in (".codex", ".gemini"):
            (Path.home() / name).mkdir(parents=True)
        roots = [
            shutil.copytree(workspace, scratch / f"workspace-{at}", symlinks=True)
            for at, workspace in enumerate(options.workspaces)
        ]
        results = [
            measure(root, options.runs, options.journal_mb)
            for root in roots or [build(scratch / "workspace", USUAL_SIZE)]
        ]
        sys.exit(not all(results))


if __name__ == "__main__":
    main()
