from datetime import date

import pytest

import curator

TAG = "[score=0.812 recalls=0 avg=0.620 source=memory/2026-03-01.md:4-4]"


def noise(scratch, files):
    scratch.write(files)
    report = curator.scan(scratch.root, as_of=date(2026, 3, 20))
    return [f for f in report.findings if f.check == "noise" and f.confidence != "low"]


@pytest.mark.parametrize(
    "memory",
    [
        f"- Findings: {TAG}",
        f"- user: is it back? assistant: one moment {TAG}",
        f"- In the dream the corridors were made of paper. {TAG}",
        f"- Status: the tracker is unavailable {TAG}",
        "- 2026-03-01 10:15:02 INFO worker started",
    ],
)
def test_logs_and_fragments_are_archived(scratch, memory):
    (finding,) = noise(scratch, {"MEMORY.md": memory + "\n"})
    assert finding.lines[0] == memory.count("\n") + 1
    assert finding.fix.action == "archive"


@pytest.mark.parametrize(
    "memory",
    [
        f"- The wiki is hosted at https://wiki.example.com {TAG}",
        f"- Mira prefers invoices as PDF. {TAG}",
        f"- Mira's daughter studies marine biology in Porto. {TAG}",
        "- Merge only if all checks passed.",
        "- Deploy when all tests are green.",
        "- Morning routine: coffee, then the inbox.",
        "- 4e1f9ab is the last commit that builds on the old toolchain.",
        "## 2026-03-01\n- Lesson: the export job failed because the disk was full.",
        "## 2026-03-01\n- Launched the shop; all tests passed.",
        "## 2026-03-01\n- Mira passed her driving test.",
        "## 2026-03-01\n- Mira asked for a standing desk.",
        "## 2026-03-01\n- The backup job ran normally\n  - Restores need the key from the safe",
        "## Release checklist\n- [ ] All checks passed",
        "```\nAll checks passed.\n```",
    ],
)
def test_what_lasts_is_quiet(scratch, memory):
    assert noise(scratch, {"MEMORY.md": memory + "\n"}) == []


def test_sample_output_in_instructions_is_quiet(scratch):
    assert (
        noise(scratch, {"MEMORY.md": "- A fact.\n", "AGENTS.md": "Reply with:\n- All checks passed.\n"}) == []
    )
