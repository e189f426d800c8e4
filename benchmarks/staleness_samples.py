"""Scanned memories whose lines are known to be stale or sound, for `staleness.py` to learn from."""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process

from curator.corvin.finding import Finding
from curator.corvin.report import Assessment
from curator.service.scan import open_workspace, scan_opened

MEMORY = "MEMORY.md"
DAY = 86400
MOST_MOMENTS = 4


class Sample(NamedTuple):
    workspace: str
    is_labelled: bool
    """Otherwise the stale lines are those that the owner changed in the next two weeks."""
    today: date
    entries: list[Assessment]
    findings: list[Finding]
    stale: set[int]
    sound: set[int]


def labelled(root: Path, labels: Path) -> Sample:
    """A duplicate is not stale, and an unsure fault is neither stale nor sound."""
    faults = [f for f in map(json.loads, labels.read_text("utf-8").splitlines()) if f["type"] == "fault"]
    stale, faulty = set[int](), set[int]()
    for fault in faults:
        lines = range(fault["lines"][0], fault["lines"][1] + 1)
        faulty.update(lines)
        stale.update(lines if fault["sure"] and fault["kind"] != "duplicate" else ())
    content = content_lines(git(root, "show", f"HEAD:{MEMORY}")).keys()
    today = date.fromisoformat(git(root, "log", "-1", "--format=%cs").strip())
    return Sample(root.name, True, today, *scanned(root, today), content & stale, content - faulty)


def edited(root: Path) -> Iterator[Sample]:
    moments = list(weeks_with_edits(root))
    for time, commit, gone, kept in moments[:: -(-len(moments) // MOST_MOMENTS) or 1]:
        today = datetime.fromtimestamp(time, UTC).date()
        with tempfile.TemporaryDirectory() as scratch:
            past = Path(scratch)
            git(past, "clone", "-q", "--shared", "--no-checkout", str(root.resolve()), ".")
            git(past, "reset", "-q", "--hard", commit)
            yield Sample(root.name, False, today, *scanned(past, today), gone, kept)


def weeks_with_edits(root: Path) -> Iterator[tuple[int, str, set[int], set[int]]]:
    """A time and its commit, with the lines that went in the next two weeks and those that stayed."""
    log = [(int(t), c) for t, c in map(str.split, git(root, "log", "--format=%ct %H").splitlines())]
    edits = [int(time) for time in git(root, "log", "--format=%ct", "--", MEMORY).split()]
    for time in range(min(edits) + 5 * DAY, max(edits) - 7 * DAY + 1, 7 * DAY) if len(edits) >= 10 else ():
        commits = [next(c for t, c in log if t <= limit) for limit in (time, time + 14 * DAY)]
        if not all(git(root, "ls-tree", commit, MEMORY) for commit in commits):
            continue
        then, later = (content_lines(git(root, "show", f"{commit}:{MEMORY}")) for commit in commits)
        lines = {n: line for n, line in then.items() if len(line) >= 12}
        gone = {
            n
            for n, line in lines.items()
            if not process.extractOne(line, later, scorer=fuzz.ratio, score_cutoff=97)
        }
        # A rewrite of the whole file says nothing about single lines.
        if max(2, 0.03 * len(lines)) < len(gone) < 0.7 * len(lines):
            yield time, commits[0], gone, lines.keys() - gone


def content_lines(text: str) -> dict[int, str]:
    """By number, the plain words of each line that says something."""
    return {
        n: " ".join(re.sub(r"[*_`>|]|^\s*([-+]|\d+\.)\s", "", line).lower().split())
        for n, line in enumerate(text.split("\n"), 1)
        if re.search(r"\w", line) and not re.match(r"\s*(#|<!--|```)", line)
    }


def scanned(root: Path, today: date) -> tuple[list[Assessment], list[Finding]]:
    report = scan_opened(open_workspace(root, ()), today, findings_only=True)
    entries = [each for each in report.entries if each.claim.entry.file == MEMORY]
    return entries, [found for found in report.findings if found.file == MEMORY]


def git(root: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", root, *arguments], check=True, capture_output=True)
    return done.stdout.decode("utf-8", "replace")
