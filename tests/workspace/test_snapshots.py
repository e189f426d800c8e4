import os
from datetime import datetime

from invoking import run_json

from curator.workspace import find_workspace
from curator.workspace.journal.snapshots import take_snapshots


def save(scratch, day, text):
    scratch.write({"MEMORY.md": text})
    moment = datetime.fromisoformat(f"{day}T12:00").timestamp()
    os.utime(scratch.root / "MEMORY.md", (moment, moment))
    return take_snapshots(find_workspace(scratch.root))


def written(scratch):
    return [entry["written"] for entry in run_json(scratch, "scan")["entries"]]


def test_snapshots_date_entries_where_there_is_no_git(scratch):
    save(scratch, "2026-01-10", "- The printer is upstairs.\n")
    save(scratch, "2026-02-10", "- The printer is upstairs.\n- Invoices go to finance.\n")
    assert written(scratch) == ["2026-01-10", "2026-02-10"]
    save(
        scratch, "2026-03-10", "- Lunch is at noon.\n- The printer is upstairs.\n- Invoices go to finance.\n"
    )
    assert written(scratch) == ["2026-03-10", "2026-01-10", "2026-02-10"]


def test_snapshots_carry_on_from_the_last_commit(scratch):
    scratch.commit("2026-01-10", {"MEMORY.md": "- The printer is upstairs.\n"})
    save(scratch, "2026-02-10", "- The printer is upstairs.\n- Invoices go to finance.\n")
    save(
        scratch, "2026-03-10", "- The printer is upstairs.\n- Invoices go to finance.\n- Lunch is at noon.\n"
    )
    assert written(scratch) == ["2026-01-10", "2026-02-10", "2026-03-10"]
    assert scratch.git("status", "--porcelain") == " M MEMORY.md\n"


def test_the_same_content_is_kept_once(scratch):
    assert [save(scratch, day, "- Same.\n") for day in ("2026-01-10", "2026-01-10", "2026-02-10")] == [
        1,
        0,
        0,
    ]
