"""Files that are in a prompt together are compared, and an index is held to its topics."""

from datetime import date

import pytest

import curator

ASK, DONT = "- Always ask before running the migrations.\n", "- Don't ask before running migrations.\n"
FACT = "- Invoices are exported to Ledgerly as CSV files every night.\n"
INDEX, TOPIC = ".claude/memory/MEMORY.md", ".claude/memory/mail.md"


def found(scratch, check, files):
    for day, (name, text) in enumerate(({"CLAUDE.md": "# Shop\n"} | files).items(), 1):
        scratch.commit(f"2026-03-0{day}", {name: text})
    report = curator.scan(scratch.root, as_of=date(2026, 3, 20))
    return [each for each in report.findings if each.check == check and each.confidence != "low"]


@pytest.mark.parametrize(
    ("files", "reported"),
    [
        ({"CLAUDE.md": ASK, "api/CLAUDE.md": DONT}, ["CLAUDE.md"]),
        ({"web/CLAUDE.md": ASK, "api/CLAUDE.md": DONT}, []),
        ({"CLAUDE.md": ASK, "AGENTS.md": DONT}, []),
        ({"CLAUDE.md": ASK + "- Don't ask before running migrations on a scratch database.\n"}, []),
        ({"CLAUDE.md": "- Never push to main.\n\n## Never\n- Push to main.\n"}, []),
        ({"CLAUDE.md": "- Always ask before deploying.\n- Never ask after deploying.\n"}, []),
        ({"CLAUDE.md": f"## Production\n{ASK}\n## Sandbox\n{DONT}"}, []),
        (
            {
                "CLAUDE.md": "- The nightly export starts at 02:00.\n",
                TOPIC: "- The nightly export starts at 03:30.\n",
                INDEX: "- mail.md\n",
            },
            ["CLAUDE.md"],
        ),
    ],
)
def test_conflicts(scratch, files, reported):
    assert [each.file for each in found(scratch, "conflict", files)] == reported


@pytest.mark.parametrize(
    ("names", "reported"),
    [
        (["api/CLAUDE.md", "CLAUDE.md"], ["api/CLAUDE.md"]),
        (["CLAUDE.local.md", "CLAUDE.md"], ["CLAUDE.local.md"]),
        (["api/CLAUDE.md", "web/CLAUDE.md"], []),
        (["CLAUDE.md", "AGENTS.md"], []),
        ([INDEX, TOPIC], []),
    ],
)
def test_duplicates(scratch, names, reported):
    assert [each.file for each in found(scratch, "duplicate", dict.fromkeys(names, FACT))] == reported


def test_a_topic_that_nothing_leads_to_gets_its_index_line(scratch):
    topic = "---\nname: Mail\ndescription: how bounces are handled\n---\nBounces are dropped.\n"
    others = {".claude/memory/a.md": "See [[b]].\n", ".claude/memory/b.md": FACT}
    [finding] = found(scratch, "unloaded", {INDEX: "- [A](a.md)\n", TOPIC: topic} | others)
    assert (finding.file, finding.fix.target) == (TOPIC, INDEX)
    assert finding.fix.text == "- [Mail](mail.md) — how bounces are handled"
