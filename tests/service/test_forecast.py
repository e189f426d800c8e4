import os
from datetime import date, datetime, timedelta

import pytest
from builders import TODAY, Scratch
from hooking import set_users

from curator.service.doctor.forecast import forecast, growth
from curator.workspace import find_workspace
from curator.workspace.journal.snapshots import take_snapshots

DAY = date.fromisoformat(TODAY)
LINE = f"- {'x' * 97}\n"


def foreseen(scratch):
    return forecast(find_workspace(scratch.root), DAY)


def memory_of(found, unit="characters"):
    return next(each for each in found.files if each.name.endswith("MEMORY.md") and each.unit == unit)


@pytest.mark.parametrize(
    ("sizes", "outlook", "days"),
    [
        (range(0, 100, 10), "growing", 92),
        ([10, 20, 30, 40, 50, 60, 70, 80, 90, 900], "growing", 11),
        ([10] * 5 + [900] * 5, "steady", None),
        (range(100, 0, -10), "steady", None),
        ([500, 600, 700, 800, 900, 100, 200, 300, 400, 500], "growing", 6),
        (range(10), "distant", None),
        ([10, 500, 900], "unknown", None),
        ([900, 1000, 1001, 1200], "over", -1),
        ([1200], "over", None),
    ],
)
def test_outlook(sizes, outlook, days):
    found = growth("MEMORY.md", "characters", list(sizes), 1000, DAY)
    assert (found.outlook, found.passes) == (outlook, days and DAY + timedelta(days))


def test_git_gives_the_day_for_a_file_and_for_the_context_window(scratch, home):
    set_users("context_tokens = 2000\n")
    scratch.write({"SOUL.md": ""})
    for count in range(1, 11):
        day = DAY - timedelta(10 - count)
        scratch.commit(str(day), {"MEMORY.md": LINE * count, f"memory/{day}.md": LINE * 2})
    found = foreseen(scratch)
    assert (memory_of(found).size, memory_of(found).per_day) == (999, 100)
    assert memory_of(found).passes == DAY + timedelta(191)
    assert found.together.limit == 60_000
    assert (found.workspace.size, found.workspace.passes) == (1000, DAY + timedelta(11))


def test_snapshots_stand_in_for_git(scratch):
    scratch.write({"SOUL.md": "", "MEMORY.md": LINE})
    assert memory_of(foreseen(scratch)).outlook == "unknown"
    for count in range(1, 9):
        scratch.write({"MEMORY.md": LINE * count})
        saved = datetime(2026, 3, 12 + count, 12).timestamp()
        os.utime(scratch.root / "MEMORY.md", (saved, saved))
        take_snapshots(find_workspace(scratch.root))
    assert memory_of(foreseen(scratch)).per_day == 100


def test_claude_codes_index_is_also_measured_in_lines(home):
    scratch = Scratch(home / ".claude/projects/-shop/memory")
    for count in range(1, 9):
        scratch.commit(f"2026-03-{12 + count}", {"MEMORY.md": "- tea\n" * 20 * count})
    assert memory_of(foreseen(scratch), "lines").passes == DAY + timedelta(3)
