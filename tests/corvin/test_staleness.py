"""Staleness, what bears on it, and the entries that are worth a look."""

import pytest
from invoking import run, run_json
from judges import findings, judge, orchard, reply_to
from piloting import piloted, reviewing

STATUS = "- The Marlow kiln order is still pending, at 40 of 90 shelves."
NEWS = "Rang about the Marlow kiln order, whose shelves are another story."
RULE = "- Never fire wet clay."


def entries(scratch):
    return [each for each in run_json(scratch, "scan")["entries"] if each["file"] == "MEMORY.md"]


def scores(scratch):
    return [each["staleness"] for each in entries(scratch)]


@pytest.fixture
def pottery(scratch):
    scratch.commit("2026-03-02", {"MEMORY.md": f"{STATUS}\n{RULE}\n", "memory/2026-03-02.md": f"{STATUS}\n"})
    return scratch.commit("2026-03-09", {"memory/2026-03-09.md": f"- {NEWS}\n"})


def test_a_status_is_staler_than_a_rule_wherever_it_stands_and_without_git(scratch):
    status, rule = scores(scratch.write({"MEMORY.md": f"{STATUS}\n{RULE}\n"}))
    assert 0.5 > status > 2 * rule > 0


def test_the_reasons_add_up_to_the_score(pottery):
    for entry in entries(pottery):
        weights = [reason["weight"] for reason in entry["reasons"]["staleness"]]
        assert len(weights) > 1 and sum(weights) == pytest.approx(entry["staleness"], abs=0.005)


def test_a_finding_raises_it_and_a_rejection_takes_that_back(scratch):
    scratch.commit("2026-03-02", {"MEMORY.md": "- The press listens on port 5432.\n"})
    scratch.commit("2026-03-09", {"memory/2026-03-09.md": "- Moved the press from port 5432 to port 6543.\n"})
    assert scores(scratch)[0] > 0.7
    run(scratch, "reject", findings(scratch)[0]["id"])
    assert scores(scratch)[0] < 0.3 and run_json(scratch, "scan")["worth_a_look"] == []


def test_a_judges_dismissal_takes_it_back_too(scratch):
    scratch.commit("2026-03-02", {"MEMORY.md": "- The press runs on port 5432.\n"})
    scratch.commit("2026-03-09", {"memory/2026-03-09.md": "- The press now runs on port 6543.\n"})
    assert scores(scratch)[0] > 0.7
    judge(scratch, lambda packet: reply_to(packet, {"entry": 1, "fault": "none", "why": "Two presses."}))
    assert scores(scratch)[0] < 0.05


def test_a_sure_judge_raises_it_until_the_owner_rejects_that(scratch):
    before = scores(orchard(scratch))
    judge(scratch)
    assert scores(scratch)[0] > 0.9
    run(scratch, "reject", findings(scratch)[0]["id"])
    assert scores(scratch) == before


def test_an_unsure_judge_leaves_it(scratch):
    before = scores(orchard(scratch))
    judge(scratch, sure=False)
    assert findings(scratch) and scores(scratch) == before


def test_a_source_vouches_only_while_a_judge_has_read_the_news(pottery):
    unread = entries(pottery)[0]
    assert unread["verdict"] == "unchecked"
    assert "unchecked: a note of 2026-03-09 bears on it" in run(pottery, "show", "MEMORY.md:1").stdout
    judge(pottery, reply_to)
    read = entries(pottery)[0]
    assert read["verdict"] == "supported" and read["staleness"] < unread["staleness"] / 5
    assert "source found, 2026-03-02" in run(pottery, "show", "MEMORY.md:1").stdout
    pottery.commit(
        "2026-03-16", {"memory/2026-03-16.md": "- Marlow rang back about the kiln order and its shelves.\n"}
    )
    assert entries(pottery)[0]["verdict"] == "unchecked" and scores(pottery)[0] > 5 * read["staleness"]


def test_scan_shows_what_is_worth_a_look_until_a_judge_has_read_it(pottery):
    done = run(pottery, "scan", "--strict")
    assert done.exit_code == 0 and done.stdout.splitlines()[-1].startswith("Nobody has read")
    assert all(part in done.stdout for part in ("Worth a look", STATUS, NEWS)) and RULE not in done.stdout
    (look,) = run_json(pottery, "scan")["worth_a_look"]
    assert (look["entry"], look["note"]["quote"]) == (entries(pottery)[0]["id"], NEWS)
    judge(pottery, reply_to)
    assert "Worth a look" not in run(pottery, "scan").stdout


@piloted
async def test_the_app_shows_what_is_worth_a_look_and_goes_there(pottery):
    async with reviewing(pottery) as owner:
        assert "Worth a look" in owner.sees and NEWS in owner.sees
        await owner.press("w", "enter")
        assert "gutter: staleness" in owner.sees and "a note of 2026-03-09" in owner.sees
