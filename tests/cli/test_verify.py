"""`curator verify` as the owner meets it: consent, failures, and export and import."""

import json
import shutil
import stat
import sys

import pytest
from invoking import run, run_json
from judges import ENTRY, NOTE, answer_to, completion, findings, judge, orchard, reply_to, serving, set_up

from curator import system
from curator.settings import user_settings_path

KEY = "ghp_" + "q7Zr4Tn1" * 4 + "Xk2p"


def unread(scratch):
    return run_json(scratch, "scan")["summary"]["unread"]


@pytest.fixture
def claude(tmp_path, monkeypatch, request):
    """A stand-in for Claude Code, alone on PATH beside git. It logs each packet."""
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    (folder / "claude").write_text(
        f"#!{sys.executable}\nimport json, sys\n"
        f"sys.path.insert(0, {str(request.path.parents[1] / 'support')!r})\n"
        f"import judges\ntext = sys.stdin.read()\nopen({str(folder / 'log')!r}, 'a').write(text)\n"
        "usage = {'input_tokens': 1200, 'output_tokens': 80}\n"
        "print(json.dumps({'type': 'result', 'result': judges.answer_to(text), 'usage': usage}))\n"
    )
    (folder / "claude").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    return folder / "log"


def test_nothing_is_sent_unasked_and_scan_names_the_command(scratch, claude):
    last = run(orchard(scratch), "scan").stdout.splitlines()[-1]
    assert "Nobody has read 1 entry" in last and "`curator verify --with claude`" in last
    done = run(scratch, "verify")
    assert (done.exit_code, "--with claude" in done.stderr) == (2, True)
    run(scratch, "run")
    assert not claude.exists()


def test_with_is_consent_for_one_run(scratch, claude):
    done = run(orchard(scratch), "verify", "--with", "claude")
    assert all(
        part in done.stderr for part in ("Claude Code", "1 entry of MEMORY.md", "characters in 1 request")
    )
    assert "1,200 in, 80 out" in done.stdout and "--remember" in done.stdout
    assert [found["model"] for found in findings(scratch)] == ["claude"]
    assert "Nobody has read" not in run(scratch, "scan").stdout
    scratch.commit("2026-03-12", {"memory/2026-03-12.md": "- Printed the Airtable orchard ledger.\n"})
    run(scratch, "run")
    assert (claude.read_text().count("PACKET"), user_settings_path().exists()) == (1, False)


def test_a_remembered_judge_is_asked_by_run_when_something_is_new(scratch, claude):
    run(orchard(scratch), "verify", "--with", "claude", "--remember")
    assert run_json(scratch, "run")["status"] == "ok"
    assert claude.read_text().count("PACKET") == 1
    scratch.commit("2026-03-12", {"memory/2026-03-12.md": "- Printed the Airtable orchard ledger.\n"})
    run(scratch, "run")
    assert claude.read_text().count("PACKET") == 2


def test_a_dry_run_shows_what_is_sent_and_credentials_are_not_in_it(scratch):
    orchard(scratch, f"The orchard ledger token is {KEY}")
    shown = run(scratch, "verify", "--dry-run").stdout
    assert not (scratch.root / ".curator").exists()
    assert judge(scratch)["packets"][0] in shown
    assert all(part in shown for part in (ENTRY, NOTE, "## Farm", "03-02|", "2026-03-20", "ledger token"))
    assert KEY not in shown


@pytest.mark.parametrize(
    "line", ['model_url = "http://127.0.0.1:1"', 'model_command = ["a"]', 'judge = "claude"']
)
def test_the_workspace_cannot_choose_the_judge(scratch, line):
    done = run(orchard(scratch).write({"curator.toml": line}), "verify")
    assert (done.exit_code, "can be set only in" in done.stderr) == (2, True)


def test_a_failure_keeps_the_answers_so_far_and_leaves_the_rest_due(scratch):
    set_up(model_packet_chars=5000)
    orchard(scratch).write({"TOOLS.md": "".join(f"- The orchard gate {n} is green.\n" for n in range(150))})
    with serving(lambda p: 400 if server.packets[1:] else completion(answer_to(p))) as server:
        done = run(scratch, "verify", "--model-url", server.url, "--model", "owl")
    assert (done.exit_code, "400" in done.stderr, len(server.packets)) == (2, True, 3)
    assert unread(scratch) == 150 and "owl" in [found["model"] for found in findings(scratch)]
    assert len(judge(scratch, reply_to, "--limit", "2")["packets"]) == 2
    judge(scratch, reply_to)
    assert unread(scratch) == 0


@pytest.mark.parametrize("lost", ["CHECK 1", "CHECK 2", "CHECK 3"])
def test_a_truncated_prompt_is_not_checked(scratch, lost):
    summary = judge(orchard(scratch), lambda packet: answer_to(packet.replace(lost, "")))
    assert (summary["exit"], "whole packet" in summary["error"]) == (2, True)
    assert (unread(scratch), findings(scratch)) == (1, [])


def test_a_cut_off_answer_keeps_its_whole_items_and_checks_nothing_else(scratch):
    orchard(scratch).write({"TOOLS.md": "- The orchard gate is green.\n"})
    summary = judge(scratch, lambda packet: answer_to(packet).rpartition("\n")[0] + '\n{"entry": 2, "sa')
    assert (summary["exit"], summary["checked"], "cut off" in summary["error"]) == (2, 1, True)
    assert (unread(scratch), len(findings(scratch))) == (1, 1)


def test_an_answer_in_prose_is_quoted_and_asked_for_again(scratch):
    assert "Looks fine" in judge(orchard(scratch), lambda _: "Looks fine to me.")["error"]
    assert judge(scratch)["checked"] == 1


def test_an_export_explains_itself_and_its_answers_outlive_new_notes(scratch, tmp_path):
    export, answers = tmp_path / "packets.txt", tmp_path / "answers.txt"
    run(orchard(scratch), "verify", "--export", export)
    text = export.read_text()
    assert all(word in text for word in ("outdated", "conflict", "expired", "duplicate", "noise", '"quote"'))
    assert stat.S_IMODE(export.stat().st_mode) == 0o600
    assert run(scratch, "verify", "--export", scratch.root / "MEMORY.md").exit_code == 2
    scratch.commit("2026-03-10", {"memory/2026-03-05.md": "- Sorted the Airtable orchard ledger.\n"})
    other = json.dumps({"packet": "gone", "check": ""})
    answers.write_text(f"Here:\n```json\n{answer_to(text)}\n{other}\n```")
    assert run(scratch, "verify", "--import", answers).exit_code == 2
    summary = run_json(scratch, "verify", "--import", answers, "--model", "wren")
    assert summary["verdicts"] == {"outdated": 1}
    assert [each["why"] for each in summary["refused"]] == ["packet changed or unknown"]
    assert ([found["model"] for found in findings(scratch)], unread(scratch)) == (["wren"], 1)


def test_an_import_needs_no_cache(scratch, tmp_path):
    run(orchard(scratch), "verify", "--export", tmp_path / "packets.txt")
    shutil.rmtree(system.cache_home())
    (tmp_path / "answers").write_text(answer_to((tmp_path / "packets.txt").read_text()))
    assert run_json(scratch, "verify", "--import", tmp_path / "answers", "--model", "wren")["checked"] == 1


def test_a_file_that_cannot_be_read_is_not_said_to_have_been_judged(scratch):
    orchard(scratch).write({"MEMORY.md": "- The café opens at nine.\n".encode("cp1252")})
    done = run(scratch, "verify", "--dry-run")
    assert "not valid UTF-8" in done.stderr and "since the judge read them" not in done.stdout
