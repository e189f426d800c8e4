import json
import shlex
import sqlite3
from contextlib import closing
from datetime import date, timedelta

import pytest
from builders import TODAY
from growing import grown
from hooking import claude_says, claude_start, warm_workspace
from invoking import invoke, run, run_json
from openclaw_trust import record_trust

from curator.retrieval.reader import index_path
from curator.service.hooks.log import Firing, record
from curator.workspace import find_workspace

FILES = {"SOUL.md": "Be brief.\n", "MEMORY.md": "- Never deploy on a Friday.\n"}


def problems(scratch, topic, today=TODAY):
    items = run_json(scratch, "doctor", today=today)["setup"]
    return [item for item in items if (item["topic"], item["status"]) == (topic, "problem")]


def mend(problem):
    program, *arguments = shlex.split(problem["command"])
    assert program == "curator" and invoke(*arguments).exit_code == 0


def fire(scratch, day, **fields):
    usual = {"host": "openclaw", "chokepoint": "recall", "workspace": str(scratch.root)}
    record(Firing(f"{day}T12:00:00Z", **usual | fields))


def converse(scratch, home, searches):
    """Claude Code's transcript of four turns a day from 1 to 12 March. `searches` has results by day."""
    scratch.write({"CLAUDE.md": "- Never deploy on a Friday.\n"})
    rows = []
    for day in range(1, 13):
        turns = [("user", f"Please restock shelf {day}-{turn} with oolong.") for turn in range(4)]
        for at, result in enumerate(searches.get(day, ())):
            key = f"toolu_{day}_{at}"
            turns += [
                (
                    "assistant",
                    [{"type": "tool_use", "id": key, "name": "memory_search", "input": {"query": "tea"}}],
                ),
                ("user", [{"type": "tool_result", "tool_use_id": key, "content": result}]),
            ]
        place = {"sessionId": "s1", "cwd": str(scratch.root), "timestamp": f"2026-03-{day:02}T12:00:00Z"}
        rows += [{"type": role, "message": {"role": role, "content": said}, **place} for role, said in turns]
    folder = home / ".claude/projects" / "".join(c if c.isalnum() else "-" for c in str(scratch.root))
    folder.mkdir(parents=True)
    (folder / "s1.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return scratch


def test_with_no_transcripts_git_or_hooks_it_says_so_and_writes_nothing(scratch):
    done = run(scratch.write(FILES), "doctor")
    assert done.exit_code == 0
    for words in (
        "No transcripts",
        "no git repository",
        "No hooks are installed",
        "not tested",
        "little history",
    ):
        assert words in done.stdout
    assert set(run_json(scratch, "doctor")) == {"schema", "as_of", "usage", "drill", "forecast", "setup"}
    assert {path.name for path in scratch.root.iterdir()} == set(FILES)


@pytest.mark.parametrize("today", ["0001-01-01", "2026-03-10", "9999-12-31"])
def test_any_day_can_be_today(scratch, today):
    assert run(grown(scratch), "doctor", today=today).exit_code == 0


def test_an_agent_that_never_searches_is_named(scratch, home):
    shown = run(converse(scratch, home, {}), "doctor").stdout
    assert "0 searches in 48 turns" in shown and "tuning its search would change nothing" in shown


def test_searches_are_counted_by_day_with_the_longest_silence(scratch, home):
    converse(scratch, home, {3: ["No matches found", "Oolong is on shelf 4."], 10: ["Oolong is on shelf 4."]})
    used = run_json(scratch, "doctor")["usage"]
    assert (used["habit"], used["searches"], used["empty"]) == ("regularly", 3, 1)
    assert {day["day"]: day["searches"] for day in used["days"] if day["searches"]} == {
        "2026-03-03": 2,
        "2026-03-10": 1,
    }
    assert used["longest_silence"] == {"first": "2026-03-04", "last": "2026-03-09", "days": 6, "turns": 24}
    assert run_json(scratch, "doctor", today="2026-04-08")["usage"]["habit"] == "too-few-turns"


def test_transcripts_from_elsewhere_count_when_they_are_given(scratch, home):
    converse(scratch, home, {})
    moved = next(home.glob(".claude/projects/*/s1.jsonl")).rename(home / "s1.jsonl")
    assert run_json(scratch, "doctor")["usage"]["habit"] == "unknown"
    assert run_json(scratch, "doctor", "--transcripts", moved)["usage"]["turns"] == 48


def test_hooks_that_the_agent_has_run_without_are_a_problem(scratch, home):
    converse(scratch, home, {})
    invoke("install", "claude-code")
    fire(scratch, "2026-03-02", host="claude-code")
    assert "the agent ran on 2026-03-12" in problems(scratch, "hooks")[0]["message"]
    fire(scratch, "2026-03-12", host="claude-code")
    assert not problems(scratch, "hooks")


def test_real_firings_are_counted_with_their_cost(scratch):
    warm_workspace(scratch)
    claude_start(scratch.root)
    note = claude_says(scratch.root)
    claude_says(scratch.root, "Good morning")
    fire(scratch, date.today(), workspace="/elsewhere", spoke=True, characters=999)
    fire(scratch, date.today() - timedelta(40), spoke=True, characters=999)
    used = run_json(scratch, "doctor", today=str(date.today()))["usage"]
    assert used["chokepoints"]["recall"] == {"fired": 2, "spoke": 1, "characters": len(note)}
    assert used["chokepoints"]["start"]["fired"] == 1


def test_the_commands_mend_missing_outdated_and_paused_hooks(scratch, home):
    scratch.write(FILES)
    for harm in (lambda: None, (home / ".openclaw/curator-plugin/index.js").unlink, lambda: invoke("pause")):
        harm()
        (problem,) = problems(scratch, "hooks")
        mend(problem)
        assert not problems(scratch, "hooks")


def test_failing_hooks_are_a_problem_until_they_work_again(scratch):
    scratch.write(FILES)
    invoke("install", "openclaw")
    fire(scratch, "2026-03-19", error="gave up \x1b[2J")
    assert problems(scratch, "hooks") and "gave up \\x1b[2J" in run(scratch, "doctor").stdout
    fire(scratch, TODAY)
    assert not problems(scratch, "hooks")


def test_host_settings_that_cannot_be_read_are_named(scratch, home):
    (home / ".openclaw").mkdir()
    (home / ".openclaw/openclaw.json").write_text("{broken")
    assert "openclaw.json" in problems(scratch.write(FILES), "hooks")[0]["message"]


def test_the_command_mends_a_cut_file(scratch):
    memory = "".join(f"- Shelf {n} holds crate {n * 37}.\n" for n in range(40))
    scratch.write(FILES | {"MEMORY.md": memory, "curator.toml": "limits.openclaw.file_chars = 600\n"})
    (problem,) = problems(scratch, "files")
    mend(problem)
    assert not problems(scratch, "files")


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"originClass": "untrusted"}, "no longer trusts"), ({"fileHash": "0"}, "will stop loading")],
)
def test_lost_trust_is_reported_with_a_command_that_runs(scratch, home, changes, words):
    record_trust(home, scratch.write(FILES), **changes)
    (problem,) = problems(scratch, "trust")
    assert words in problem["message"]
    mend(problem)


def test_damage_that_no_search_has_met_is_found(scratch):
    assert not problems(scratch.write(FILES), "index")
    with closing(sqlite3.connect(index_path(find_workspace(scratch.root).cache_dir))) as database:
        database.executescript(
            "CREATE TABLE lost (a); PRAGMA writable_schema = ON;DELETE FROM sqlite_master WHERE name = 'lost'"
        )
    # As after a kill. With its checksum, the index would simply be rebuilt.
    next(find_workspace(scratch.root).cache_dir.glob("index-*-seal")).write_text("")
    assert problems(scratch, "index")[0]["command"].startswith("rm -r ")


def test_a_cache_that_cannot_be_written_is_a_problem(scratch, home):
    (home / ".cache").write_text("")
    assert "cannot be saved" in problems(scratch.write(FILES), "index")[0]["message"]
