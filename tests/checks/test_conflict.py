"""Two entries of one memory, the second written later."""

from datetime import date

import pytest
from builders import TODAY

import curator

DISAGREE = [
    ("- The garden bins go out on Monday.", "- The garden bins go out on Thursday."),
    ("- The monthly cloud budget is $50.", "- Cloud budget: $80 monthly"),
    ("- 产品周会安排在 10:00。", "- 产品周会安排在 11:30。"),
    ("- Утренняя планёрка начинается в 10:00.", "- Утренняя планёрка начинается в 11:30."),
]

AGREE = [
    ("- The user likes jazz.", "- The user likes techno."),
    ("- The user speaks German.", "- The user speaks Polish."),
    ("- Ilse's birthday is 4 June.", "- Bram's birthday is 14 June."),
    ("- The staging API is on port 8001.", "- The production API is on port 8002."),
    ("- On weekdays the alarm is at 06:30.", "- On weekends the alarm is at 09:00."),
    ("- Use emoji in family chats.", "- Never use emoji in work chats."),
    ("- 2026-02-01: weight 81 kg", "- 2026-03-01: weight 79 kg"),
    ("### Ilse\n- Timezone: Europe/Lisbon", "### Bram\n- Timezone: America/Denver"),
    ("- Room 1 seats 8 people.", "- Room 2 seats 12 people."),
    ("- The nightly export starts at 14:00.", "- The nightly export starts at 2pm."),
    ("- 用户喜欢吃香菜。", "- 用户不喜欢吃芹菜。"),
]


def conflicts(scratch, first, second):
    scratch.commit("2026-03-01", {"MEMORY.md": f"{first}\n"})
    scratch.commit("2026-03-10", {"MEMORY.md": f"{first}\n\n## Notes\n{second}\n"})
    report = curator.scan(scratch.root, as_of=date.fromisoformat(TODAY))
    return [found for found in report.findings if found.check == "conflict" and found.confidence != "low"]


@pytest.mark.parametrize(("first", "second"), DISAGREE)
def test_the_older_of_two_is_reported(scratch, first, second):
    (found,) = conflicts(scratch, first, second)
    assert found.entry.text == first and found.evidence[0].quote in second


@pytest.mark.parametrize(("first", "second"), AGREE)
def test_entries_that_can_both_hold_are_quiet(scratch, first, second):
    assert [found.message for found in conflicts(scratch, first, second)] == []


def test_numbered_siblings_do_not_disagree(scratch):
    first = "- Shelf 1 of the depot holds crate 37.\n"
    scratch.commit("2026-03-01", {"MEMORY.md": first})
    scratch.commit("2026-03-09", {"MEMORY.md": f"{first}- Shelf 2 of the depot holds crate 74.\n"})
    assert scratch.json("scan")["findings"] == []
