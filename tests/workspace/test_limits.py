"""Past each limit in docs/reference.md a message names it, and the other files are still scanned."""

import subprocess
from pathlib import Path

import pytest
from acting import faulty
from invoking import run, run_json

from curator.text.decoding import MAX_FILE_BYTES
from curator.workspace.document import MAX_ENTRIES, MAX_LINE_LENGTH, MAX_LINES, parse_document
from curator.workspace.history.repository import MAX_COMMITS
from curator.workspace.markdown import MAX_NESTING

MANUAL = (Path(__file__).parents[2] / "docs" / "reference.md").read_text()


def nested(levels):
    return "".join(f"{'  ' * level}- Level {level}.\n" for level in range(levels))


PAST = {
    f"{MAX_FILE_BYTES >> 20} MiB": lambda: "a" * (MAX_FILE_BYTES + 1),
    f"{MAX_LINE_LENGTH:,} characters": lambda: "a" * (MAX_LINE_LENGTH + 1),
    f"{MAX_LINES:,} lines": lambda: "- password: Zq7Lm2Xc9!b" + "\n" * (MAX_LINES + 1),
    f"{MAX_ENTRIES:,} entries": lambda: "A: b\n" * (MAX_ENTRIES + 1),
    f"{MAX_NESTING} levels": lambda: nested(MAX_NESTING + 1),
}


@pytest.mark.parametrize("name", ["USER.md", "memory/2026-03-10.md"])
@pytest.mark.parametrize("limit", PAST)
def test_a_file_past_a_limit_is_named(scratch, limit, name):
    report = run_json(faulty(scratch).write({name: PAST[limit]()}), "scan")
    assert [each["file"] for each in report["problems"] if f"limit of {limit}" in each["message"]] == [name]
    assert "outdated" in [found["check"] for found in report["findings"]]
    assert limit in MANUAL


def test_text_at_a_limit_is_read():
    for text, count in ((nested(MAX_NESTING), MAX_NESTING), ("a" * MAX_LINE_LENGTH, 1)):
        document = parse_document("MEMORY.md", text)
        assert (len(document.entries), document.problems) == (count, [])


@pytest.mark.parametrize("marker", ["> ", "- ", "1. ", "> - "])
def test_every_kind_of_nesting_is_named(marker):
    problems = parse_document("MEMORY.md", f"Sound.\n\n{marker * 500}Deep.\n").problems
    assert [each.message[:16] for each in problems] == ["line 3 is nested"]


def test_history_past_its_limit_is_named(scratch):
    commit = "commit refs/heads/main\ncommitter A <a@example.com> 1773100000 +0000\ndata 0\n"
    script = f"{commit}from refs/heads/main^0\n{commit * MAX_COMMITS}"
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=faulty(scratch).root, input=script.encode(), check=True
    )
    assert f"the limit is {MAX_COMMITS:,} commits" in " ".join(run(scratch, "scan").stdout.split())
    assert f"{MAX_COMMITS:,} commits" in MANUAL


@pytest.mark.parametrize(
    ("text", "limit"), [("#\n" * 40_000, "64 KiB"), ("a." * 2000 + "a = 1", "4,000 characters")], ids=len
)
def test_settings_past_a_limit_are_named(scratch, text, limit):
    done = run(scratch.write({"MEMORY.md": "- Mei signs.\n", "curator.toml": text}), "scan")
    assert (done.exit_code, f"limit of {limit}" in done.stderr, limit in MANUAL) == (2, True, True)
