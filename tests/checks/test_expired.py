import os
from datetime import date, datetime

import pytest
from builders import TODAY

import curator

TUESDAY = "2026-02-10"


def findings(scratch, today=TODAY):
    report = curator.scan(scratch.root, as_of=date.fromisoformat(today))
    return [found for found in report.findings if found.check == "expired" and found.confidence != "low"]


def written(scratch, *lines, name="MEMORY.md"):
    return scratch.commit(TUESDAY, {"MEMORY.md": "- Clay is grey.\n", name: "\n".join(lines) + "\n"})


@pytest.mark.parametrize(
    ("line", "fixed"),
    [
        ("- The glazier comes **tomorrow** at 9.", "- The glazier comes **2026-02-11** at 9."),
        ("- Fired yesterday, unloading today.", "- Fired 2026-02-09, unloading 2026-02-10."),
        ("- 明天9点取陶土", "- 2026-02-11 9点取陶土"),
        ("- Завтра привезут глину", "- 2026-02-11 привезут глину"),
        ("- Ines is away this week.", "- Ines is away 2026-02-09 – 2026-02-15."),
        ("- Remember to ring Ines tomorrow.", "- Remember to ring Ines 2026-02-11."),
    ],
)
def test_relative_time_gets_its_date(scratch, line, fixed):
    (found,) = findings(written(scratch, line))
    assert (found.fix.action, found.fix.text) == ("date", fixed)


def test_passed_dates_and_old_moments(scratch):
    lines = [
        "- The stall fee is due on 1 March.",
        "- Flight to Porto on 2026-03-02",
        "- 报名截止 2026年3月1日",
        "- Craft fair: Feb 14-16",
    ]
    assert sorted(found.entry.text for found in findings(written(scratch, *lines))) == sorted(lines)


def test_overdue_task_is_not_archived(scratch):
    (found,) = findings(written(scratch, "- [ ] Pay the stall fee, due 2026-03-01"))
    assert found.fix is None and "19 days ago" in found.message


def test_look_alikes_are_quiet(scratch):
    lines = [
        "- Read today's diary first.",
        "- Each night, plan for tomorrow.",
        '- Her motto is "tomorrow is another firing".',
        "- Run `report --since yesterday` for totals.",
        "- Check the calendar for today and tomorrow.",
        "- The till currently has 16 GB of RAM.",
        "- Clay dries in 3 days.",
        "- Craft fair: March 18-22",
        "- Ines reads USA Today.",
        "- The lease expires on 2026-11-30.",
        "- Her birthday is March 3.",
        "- The studio opened on 2026-01-05.",
        "- The new prices apply from 2026-03-01.",
        "- [x] Stall fee, due 2026-03-01",
        "- Notes go in plans/2026-03-01.md",
        "- The timeout is currently 30 seconds.",
        "- The current discount limit is 15%.",
        "- Ines currently lives in Porto.",
        "- 2026-02-10: the glazier came today",
    ]
    assert [found.entry.text for found in findings(written(scratch, *lines))] == []


def test_instructions_speak_of_the_day_they_are_read(scratch):
    written(scratch, "- Read the diary for today.", "- The audit is due 2026-03-01.", name="AGENTS.md")
    assert [found.lines for found in findings(scratch)] == [(2, 2)]


def test_nothing_expires_early(scratch):
    written(scratch, "- The glazier comes tomorrow.", "- Ines is away this week.", "- Fee due 2026-02-16")
    days = (TUESDAY, "2026-02-11", "2026-02-15", "2026-02-16", "2026-02-17")
    assert [len(findings(scratch, day)) for day in days] == [0, 1, 1, 2, 3]


def test_no_date_is_invented_without_history(scratch):
    scratch.write({"MEMORY.md": "- The glazier comes tomorrow.\n"})
    os.utime(scratch.root / "MEMORY.md", (datetime(2026, 2, 10, 12).timestamp(),) * 2)
    (found,) = findings(scratch)
    assert found.fix is None and "on or before 2026-02-10" in found.message
