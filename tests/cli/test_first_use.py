"""What someone who has read only the README types, and is told."""

import fcntl

import pytest
from invoking import invoke, run, run_json
from openclaw_trust import record_trust
from transcripts import ClaudeCode, Hermes, owner

from curator.edits.writing import host_locks
from curator.workspace import find_workspace

ENTRY = "mailrelay listens on port 2525."
CHANGE = "Changed the mailrelay port from 2525 to 2587."


def used(host):
    host.remember(ENTRY, day="2026-03-01").talk("2026-03-09", owner(CHANGE))
    return host


def test_claude_codes_memory_is_named_by_the_end_of_its_path(home):
    host = used(ClaudeCode(home))
    assert ENTRY in run(host, "show", "MEMORY.md:3").stdout
    assert run(host, "pin", "memory/MEMORY.md:3").stdout.startswith("pinned")
    assert run(host, "show", "ORY.md:3").exit_code == 2


def test_a_name_that_fits_two_files_is_not_guessed(home, monkeypatch):
    host = used(ClaudeCode(home))
    rules = host.root / ".claude" / "rules"
    rules.mkdir(parents=True)
    (rules / "style.md").write_text("- Use tabs.\n")
    host.memory.with_name("style.md").write_text("- Answer briefly.\n")
    assert "could be .claude/rules/style.md or ~/" in run(host, "show", "style.md:1").stderr
    monkeypatch.chdir(rules)
    assert "Use tabs." in run(host, "show", "style.md:1").stdout


def test_show_takes_a_findings_id(home):
    host = used(ClaudeCode(home))
    (finding,) = run_json(host, "scan")["findings"]
    assert run(host, "show", finding["id"]).stdout == run(host, "show", "MEMORY.md:3").stdout != ""
    assert run(host, "show", "0" * 8).exit_code == 2


@pytest.mark.parametrize("command", ["scan", "status"])
def test_a_workspace_found_elsewhere_is_named(home, monkeypatch, command):
    host = used(Hermes(home))
    monkeypatch.chdir(home)
    assert "~/.hermes" in invoke(command).stdout
    monkeypatch.chdir(host.root)
    assert "~/.hermes" not in invoke(command).stdout


def test_a_mistyped_command_gets_a_suggestion():
    assert "Did you mean 'review'?" in invoke("reveiw").stderr
    assert "Did you mean" not in invoke("xyzzy").stderr


def test_an_overlay_says_what_it_still_needs(scratch, home):
    scratch.commit("2026-03-01", {"MEMORY.md": f"- {ENTRY}\n", "SOUL.md": "Be brief.\n"})
    scratch.commit("2026-03-09", {"memory/2026-03-09.md": f"- {CHANGE}\n"})
    record_trust(home, scratch)
    assert "curator handoff" not in run(scratch, "status").stdout
    assert "`curator install openclaw`" in run(scratch, "apply", "--all", "--unsafe").stdout
    assert "curator handoff" in run(scratch, "status").stdout
    run(scratch, "undo")
    invoke("install", "openclaw")
    applied = run(scratch, "apply", "--all", "--unsafe").stdout
    assert applied.startswith("overlaid")
    assert "curator install" not in applied


def test_status_says_that_the_hooks_are_paused(home):
    host = used(Hermes(home))
    assert "paused" not in run(host, "status").stdout
    invoke("pause")
    assert "paused" in run(host, "status").stdout


def test_installing_for_an_absent_host_says_so(home):
    assert "There is no ~/.hermes yet" in invoke("install", "hermes", "--dry-run").stdout
    Hermes(home).remember(ENTRY)
    assert "There is no" not in invoke("install", "hermes", "--dry-run").stdout


def test_hermes_is_locked_out_before_its_first_write_too(home):
    host = used(Hermes(home))
    with (
        host_locks(find_workspace(host.root), ["memories/MEMORY.md"]),
        host.memory.with_suffix(".md.lock").open("a+") as lock,
        pytest.raises(BlockingIOError),
    ):
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_no_lock_is_created_through_a_link(home):
    host = used(Hermes(home))
    host.memory.with_suffix(".md.lock").symlink_to(host.root / "other")
    assert run(host, "apply", "--all", "--unsafe").exit_code == 0
    assert not (host.root / "other").exists()
