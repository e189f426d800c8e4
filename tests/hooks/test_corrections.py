"""Every sure finding that something is untrue reaches the agent, and none that has stopped being true."""

import json

import pytest
from hooking import (
    claude,
    claude_event,
    claude_says,
    claude_start,
    claude_tool,
    hermes_says,
    hermes_tool,
    hook,
    openclaw,
    warm_workspace,
)

from curator.hosts.claude_code.install import plan_install, settings_path
from curator.service.prompt import refresh

TOPIC = ".claude/memory/mail.md"
FILES = {
    "CLAUDE.md": "# Shop\n\n- Prices are worked out in `src/prices.py`.\n",
    "api/CLAUDE.md": "# API\n\n- Routes are listed in `api/routes.py`.\n",
    ".claude/rules/sql.md": '---\npaths:\n  - "db/**/*.{sql,py}"\n---\n- See `db/tables.py`.\n',
    ".claude/memory/MEMORY.md": "- [Mail](mail.md) — bounces\n",
    TOPIC: "# Mail\n\n- Bounces are parsed in `src/bounce.py`.\n",
}
GONE = ("src/prices.py", "api/routes.py", "db/tables.py", "src/bounce.py")


@pytest.fixture
def project(scratch):
    scratch.commit("2026-03-01", FILES | {name: f"# {name}\n" for name in (*GONE, "src/main.py")})
    scratch.commit("2026-03-09", dict.fromkeys(GONE))
    return scratch


@pytest.fixture
def warm(project):
    refresh(project.root)
    return project


def told(scratch, tool, **arguments):
    return claude_tool(scratch.root, tool, **arguments).get("additionalContext", "")


def test_the_start_tells_of_loaded_files_only_and_still_does_after_edits_and_commits(warm):
    warm.commit("2026-03-10", {"CLAUDE.md": FILES["CLAUDE.md"] + "- Be brief.\n", "src/new.py": "x = 1\n"})
    text = claude_start(warm.root)
    assert [name for name in GONE if f"{name} was deleted" in text] == ["src/prices.py"]


def test_a_file_is_corrected_once_when_it_is_read(warm):
    assert not told(warm, "Read", file_path="src/main.py")
    warm.write({TOPIC: FILES[TOPIC].replace("\n\n", "\n\n- Mail is sent hourly.\n")})
    text = told(warm, "Read", file_path=str(warm.root / TOPIC))
    assert f"{TOPIC}:4" in text
    assert "src/bounce.py was deleted" in text
    assert not told(warm, "Read", file_path=TOPIC)


@pytest.mark.parametrize("command", [f"cat '{TOPIC}' | head", "cd .claude && tail -n 9 memory/*.md"])
def test_so_is_one_that_a_command_prints(warm, command):
    assert not told(warm, "Bash", command=f"ls {TOPIC}")
    assert "src/bounce.py was deleted" in told(warm, "Bash", command=command)


def test_nested_instructions_and_scoped_rules_are_corrected_when_the_host_loads_them(warm):
    assert not told(warm, "Read", file_path="db/notes.txt")
    assert "db/tables.py was deleted" in told(warm, "Read", file_path="db/up.sql")
    assert "api/routes.py was deleted" in told(warm, "Read", file_path="api/v1/users.py")
    assert "api/routes.py was deleted" in claude_start(warm.root / "api")


def test_a_subagent_does_not_use_up_the_correction(warm):
    assert claude(warm.root, "PreToolUse", tool_name="Read", tool_input={"file_path": TOPIC}, agent_id="a1")
    assert told(warm, "Read", file_path=TOPIC)


def test_what_a_cold_cache_missed_comes_with_the_next_tool_call(project):
    assert not claude_start(project.root)
    assert "src/prices.py was deleted" in told(project, "Bash", command="ls")
    assert "prices" not in claude_says(project.root)


def test_a_file_read_before_the_refresh_is_corrected_after_it(project):
    assert not told(project, "Read", file_path=TOPIC)
    assert "src/bounce.py was deleted" in told(project, "Bash", command="ls")


def test_nothing_is_told_once_the_path_is_back_or_the_line_is_mended(warm):
    warm.write({"src/prices.py": "", "api/routes.py": "", TOPIC: "- Bounces are dropped.\n"})
    assert not told(warm, "Read", file_path=TOPIC)
    assert not told(warm, "Read", file_path="api/users.py")
    warm.write({"src/prices.py": None})
    refresh(warm.root)
    warm.write({"src/prices.py": ""})
    assert not claude_start(warm.root)


def test_nor_once_a_symbol_is_back_though_uncommitted(scratch):
    code = "def compute_basket_total(items):\n    return 1\n"
    scratch.commit(
        "2026-03-01", {"CLAUDE.md": "- Totals come from `compute_basket_total()`.\n", "a.py": code}
    )
    scratch.commit("2026-03-09", {"a.py": "LIMIT = 3\n"})
    refresh(scratch.root)
    assert "compute_basket_total" in claude_start(scratch.root)
    scratch.write({"a.py": code})
    assert not claude_start(scratch.root)


def test_a_note_that_takes_a_change_back_stops_its_correction_at_once(scratch):
    warm_workspace(scratch)
    assert "2587 instead of 2525" in json.dumps(openclaw(scratch.root, "agent:bootstrap"))
    scratch.write({"memory/2026-03-12.md": "- Reverted the mailrelay port to 2525.\n"})
    assert "2587" not in json.dumps(openclaw(scratch.root, "agent:bootstrap"))


def test_hermes_is_told_with_the_next_message_and_a_stranger_is_not(project):
    project.write({".hermes.md": "- Be brief.\n"})
    refresh(project.root)
    hermes_says(project.root, "Hello", platform="discord")
    hermes_tool(project.root, "read_file", path=TOPIC)
    assert not hermes_says(project.root, "Go on", platform="discord")
    hermes_says(project.root, "Hello")
    hermes_tool(project.root, "read_file", path=TOPIC)
    assert "src/bounce.py was deleted" in hermes_says(project.root, "Go on")


def test_installing_again_adds_reads_to_the_earlier_matcher():
    fresh = plan_install(None)[0].after
    settings_path().parent.mkdir(parents=True, exist_ok=True)
    settings_path().write_text(fresh.replace("Read|", ""))
    assert "Read|" in fresh
    assert plan_install(None)[0].after == fresh


def test_no_hook_searches_for_nested_files(warm):
    events = (
        {"name": "SessionStart", "source": "startup"},
        {"name": "UserPromptSubmit", "prompt": "Where are bounces parsed?"},
        {"name": "PreToolUse", "tool_name": "Read", "tool_input": {"file_path": "api/users.py"}},
    )
    for event in events:
        done = hook("claude-code", event=claude_event(warm.root, **event), python=("-v",))
        assert b"claude_code.layout" in done.stderr
        assert b"claude_code.nested" not in done.stderr
