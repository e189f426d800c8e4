import os
import time
from datetime import date, timedelta

from acting import faulty, finding_id, scan, tree
from hooking import claude_start
from invoking import invoke, run, run_json
from piloting import piloted, reviewing
from running import backdate

from curator.service import review
from curator.service.background.timing import CLAIM, expect_runs, schedule_file
from curator.workspace import find_workspace


def expected_for(scratch, hours):
    workspace, then = find_workspace(scratch.root), time.time() - hours * 3600
    expect_runs(workspace)
    os.utime(schedule_file(workspace, CLAIM), (then, then))


def now(scratch, command, days=0):
    return run_json(scratch, command, today=date.today() + timedelta(days))


def runs_items(scratch):
    return [
        (item["status"], item["message"])
        for item in now(scratch, "doctor")["setup"]
        if item["topic"] == "runs"
    ]


def test_before_any_run(scratch):
    before = tree(faulty(scratch))
    status = now(scratch, "status")
    assert (status["last_run"], status["overdue"], status["waiting"]) == (None, False, 2)
    assert "none unattended yet" in run(scratch, "status").stdout
    assert tree(scratch) == before and not (scratch.root / ".curator").exists()
    assert runs_items(scratch) == []


def test_the_queue_is_counted_afresh(scratch):
    run(faulty(scratch), "run")
    review.reject(report := scan(scratch), [finding_id(report, "duplicate")])
    assert run_json(scratch, "status")["checks"] == {"outdated": 1}
    assert [now(scratch, "status", days)["overdue"] for days in (0, 3)] == [False, True]


def test_overdue_runs_are_told_everywhere_until_one_succeeds(scratch):
    run(faulty(scratch), "run")
    backdate(scratch, 50)
    assert "curator status" not in claude_start(scratch.root), "nobody asked for a schedule"
    expected_for(scratch, 100)
    [line] = [line for line in claude_start(scratch.root).split("\n") if "curator status" in line]
    assert "overdue" in line and "waiting: 2" in line
    assert "Runs are overdue" in invoke("status", "--workspace", scratch.root).stdout
    assert [status for status, _ in runs_items(scratch)] == ["problem"]
    run(scratch, "run")
    assert "curator status" not in claude_start(scratch.root)
    assert [status for status, _ in runs_items(scratch)] == ["ok"]


def test_a_schedule_that_never_fires_is_noticed(scratch):
    expected_for(faulty(scratch), 2)
    assert not now(scratch, "status")["overdue"]
    expected_for(scratch, 30)
    assert now(scratch, "status")["overdue"] and "no success yet" in claude_start(scratch.root)


@piloted
async def test_a_failure_is_told_everywhere(scratch):
    faulty(scratch).write({".curator/blobs": "in the way"})
    assert run(scratch, "run", "--if-due").exit_code == 2
    scratch.write({".curator/blobs": None})
    assert "failed on its last run" in claude_start(scratch.root)
    assert "blobs" in runs_items(scratch)[0][1]
    async with reviewing(scratch) as owner:
        assert "last run failed" in owner.sees


@piloted
async def test_the_app_says_when_runs_are_overdue(scratch):
    run(faulty(scratch), "run")
    backdate(scratch, (date.today() - date(2026, 3, 1)).days * 24)
    async with reviewing(scratch, size=(80, 24)) as owner:
        assert "runs overdue, last 2026-0" in owner.sees
