import cProfile
import json
import signal
import socket
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from acting import MEMORY, MOVED, faulty, scan, tree
from builders import TODAY
from hooking import set_users
from invoking import invoke, run, run_json
from markdown_it import MarkdownIt
from running import backdate, digest, error_of, journal_of, outcomes, recorded, slow_model, started, until

from curator.checks.scan import scanner as scanning
from curator.context.prompt.serving import serve
from curator.retrieval.reader import index_path
from curator.service.background.records import REQUIRED, read_progress
from curator.workspace import find_workspace

ALL_REQUIRED = dict.fromkeys(REQUIRED, "ok")


def is_prompt_ready(scratch, day=TODAY):
    return serve(find_workspace(scratch.root), date.fromisoformat(day)).cache == "warm"


def test_a_run_only_proposes_and_leaves_the_hooks_ready(scratch):
    before = tree(faulty(scratch))
    done = scratch.json("run")
    assert done["status"] == "ok"
    others = {"feedback": "ok", "apply": "skipped", "drill": "ok", "model": "skipped"}
    assert outcomes(done) == ALL_REQUIRED | others
    assert done["new"] == [found.id for found in scan(scratch).findings]
    assert is_prompt_ready(scratch)
    assert tree(scratch) == before and not scratch.git("status", "--porcelain")
    assert [record["steps"] for record in recorded(scratch)] == [done["steps"]]
    assert [each["day"] for each in run_json(scratch, "doctor")["drill"]["history"]] == [TODAY]


def test_the_digest_tells_new_from_waiting(scratch):
    run(faulty(scratch), "run")
    assert "## New (2)" in digest(scratch) and MOVED[2:-1] in digest(scratch)
    assert run_json(scratch, "run")["new"] == []
    assert "Nothing is new" in digest(scratch) and "## Still waiting (2)" in digest(scratch)
    key = "ghp_" + "a1B2c3D4e5F6g7H8i9" * 2
    scratch.write({"MEMORY.md": f"{MEMORY}- Token {key} ![x](http://example.com/x) <img src=x> \x1b[2J\n"})
    run(scratch, "run")
    text = digest(scratch)
    assert "## New (1)" in text and "example.com" in text
    assert key not in text and "\x1b" not in text and "<img" not in MarkdownIt().render(text)


def test_the_digest_is_never_evidence(scratch):
    scratch.write({"SOUL.md": "Be brief.\n", "memory/MEMORY.md": MEMORY, "memory/2026-03-09.md": MOVED})
    sources = scan(scratch).sources
    assert "/memory/" in run_json(scratch, "run")["digest"]
    assert scan(scratch).sources == sources


def test_runs_add_nothing_to_what_hooks_read(scratch):
    run(faulty(scratch), "run")
    path = scratch.root / ".curator/journal.jsonl"
    before = path.read_bytes()
    run(scratch, "run", today="2026-03-21")
    assert path.read_bytes() == before and len(recorded(scratch)) == 2


def test_stacked_runs_give_way(scratch, tmp_path):
    faulty(scratch)
    asked = slow_model(tmp_path / "asked")
    with started("run", "--workspace", scratch.root) as first:
        until(asked.exists)
        second = scratch.run("run", "--format", "json")
        assert (second.returncode, json.loads(second.stdout)["status"]) == (0, "already-running")
        assert run_json(scratch, "status")["last_run"]["status"] == "running"
        asked.unlink()
        assert first.wait(60) == 0
    assert [record["status"] for record in recorded(scratch)] == ["degraded"]


def test_a_kill_at_the_model_loses_nothing_and_frees_the_lock(scratch, tmp_path):
    faulty(scratch)
    asked = slow_model(tmp_path / "asked")
    with started("run", "--workspace", scratch.root, "--as-of", TODAY):
        until(asked.exists)
    status = run_json(scratch, "status")
    assert status["last_success"] and "died" in error_of(status["last_run"], "model")
    assert is_prompt_ready(scratch) and "## New (2)" in digest(scratch)
    set_users("")
    assert len(run_json(scratch, "run")["new"]) == 2
    assert [record["status"] for record in recorded(scratch)] == ["degraded", "ok"]


def test_a_kill_at_the_index_is_a_failure_that_is_told(scratch):
    workspace = scan(faulty(scratch)).workspace
    scratch.write({"memory/2026-03-10.md": "- Ordered more tins.\n"})
    with closing(sqlite3.connect(index_path(workspace.cache_dir))) as database:
        database.execute("BEGIN IMMEDIATE")
        with started("run", "--workspace", scratch.root):
            until(lambda: "index" in [step.name for step in read_progress(journal_of(scratch)).steps])
    status = run_json(scratch, "status")
    assert (status["last_success"], status["last_run"]["status"]) == (None, "failed")
    assert run_json(scratch, "run", "--if-due")["status"] == "ok"
    assert [outcomes(record)["index"] for record in recorded(scratch)] == ["failed", "ok"]


@pytest.mark.parametrize(("number", "words"), [(signal.SIGTERM, "SIGTERM"), (signal.SIGALRM, "60 minutes")])
def test_a_run_that_is_stopped_says_where(scratch, tmp_path, number, words):
    faulty(scratch)
    asked = slow_model(tmp_path / "asked")
    with started("run", "--workspace", scratch.root) as process:
        until(asked.exists)
        process.send_signal(number)
        assert process.wait(60) == 0
    assert words in error_of(recorded(scratch)[0], "model")


def test_an_absent_model_degrades_every_run(scratch):
    faulty(scratch)
    # Bound and not listening, so that the port is ours and refuses.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        for _ in range(2):
            done = run_json(scratch, "run", "--model-url", url, "--model", "judge")
            assert (done["status"], done["waiting"]) == ("degraded", 2)
            assert "cannot be reached" in error_of(done, "model")
    assert is_prompt_ready(scratch) and "cannot be reached" in digest(scratch)


def test_a_slow_model_degrades_the_run(scratch, tmp_path):
    slow_model(tmp_path / "asked", "model_timeout = 1")
    done = faulty(scratch).json("run")
    assert done["status"] == "degraded" and "no answer" in error_of(done, "model")
    assert outcomes(done).items() >= ALL_REQUIRED.items()


def test_a_model_that_fails_after_its_probe_degrades_the_run(scratch, tmp_path):
    once = ["/bin/sh", "-c", 'mkdir "$0"', str(tmp_path / "probed")]
    set_users(f"model_command = {json.dumps(once)}")
    faulty(scratch).write({"memory/2026-03-12.md": "- Mei said that Ravi might sign the customs forms.\n"})
    done = run_json(scratch, "run")
    assert (tmp_path / "probed").exists()
    assert (done["status"], outcomes(done)["model"], done["waiting"]) == ("degraded", "failed", 2)


def test_a_failed_step_ends_the_run_with_2(scratch):
    (faulty(scratch).root / ".curator").mkdir()
    scratch.write({".curator/blobs": "in the way"})
    done = run(scratch, "run", "--format", "json")
    assert done.exit_code == 2 and done.stderr.startswith("error: snapshot: ")
    assert outcomes(json.loads(done.stdout)) == {"open": "ok", "snapshot": "failed"}
    assert "blobs" in digest(scratch) and "blobs" in run(scratch, "status").stdout


def test_a_mistake_in_the_settings_is_recorded(scratch):
    run(faulty(scratch), "run")
    set_users("run_every_hours = 0")
    assert run(scratch, "run", "--if-due").exit_code == 2
    set_users("")
    assert "run_every_hours" in error_of(recorded(scratch)[-1], "open")
    assert run_json(scratch, "run")["new"] == []


def test_a_folder_without_memory_fails_and_gets_no_journal(scratch):
    done = invoke("run", "--workspace", scratch.root, "--format", "json")
    assert (done.exit_code, json.loads(done.stdout)["status"]) == (2, "failed")
    assert not list(scratch.root.iterdir())


def test_if_due_follows_the_setting(scratch):
    run(faulty(scratch), "run")
    for hours, status in ((5, "not-due"), (5.95, "ok"), (-30, "ok")):
        backdate(scratch, hours)
        assert run_json(scratch, "run", "--if-due")["status"] == status
    assert run(scratch, "run", "--if-due").stdout == ""
    set_users("run_every_hours = 1")
    backdate(scratch, 1)
    assert run_json(scratch, "run", "--if-due")["status"] == "ok"


@pytest.mark.parametrize(
    "text", ["", "{", "[]", '{"v": 1, "started": 1e99, "succeeded": -5, "steps": [3, {}]}']
)
def test_damaged_progress_is_survived(scratch, text):
    faulty(scratch).write({".curator/progress.json": text})
    assert run_json(scratch, "status")["last_success"] is None
    assert run_json(scratch, "run", "--if-due")["status"] == "ok"


def test_a_run_scans_once(scratch):
    faulty(scratch)
    with cProfile.Profile() as profile:
        run(scratch, "run")
    assert [each.callcount for each in profile.getstats() if each.code is scanning.scan.__code__] == [1]
    assert is_prompt_ready(scratch)
