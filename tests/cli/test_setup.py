"""PATH holds only git and stand-ins here, so that no test can reach a real agent or scheduler."""

import json
import os
import pty
import select
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import judges
import pytest
from builders import Scratch
from invoking import invoke, run_json
from running import backdate

from curator.service.background import schedulers
from curator.settings import user_settings_path

CLAUDE = f"""#!{sys.executable}
import json, sys
sys.path.insert(0, {str(Path(judges.__file__).parent)!r})
from judges import answer_to, reply_to
packet = sys.stdin.read()
with open(sys.argv[0] + ".got", "a") as log:
    print(json.dumps(packet), file=log)
said = answer_to(packet) if "Airtable got" in packet else reply_to(packet)
print(json.dumps({{"type": "result", "subtype": "success", "is_error": False, "result": said}}))
"""
SYSTEMCTL = '#!/bin/sh\ncase $2 in enable) : >"$0.on";; is-*) [ -f "$0.on" ];; esac\n'
# Python notices a signal that comes between its prompt and its read only once the read ends.
CTRL_C = "\x03\n"


@pytest.fixture
def owner(tmp_path, home, monkeypatch):
    """With an OpenClaw workspace, Claude Code and systemd, in a folder that is no project."""
    programs = tmp_path / "programs"
    programs.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.chdir(home)

    def has(name, script):
        (programs / name).write_text(script)
        (programs / name).chmod(0o755)

    def sent():
        log = programs / "claude.got"
        return log.read_text().splitlines() if log.exists() else []

    has("claude", CLAUDE)
    has("systemctl", SYSTEMCTL)
    Scratch(home).write({".claude/settings.json": '{"theme": "dark"}\n'})
    agent = judges.orchard(Scratch(home / ".openclaw/workspace"))
    return SimpleNamespace(programs=programs, has=has, sent=sent, agent=agent)


@pytest.fixture
def project(owner, home, monkeypatch):
    files = {"CLAUDE.md": "- `weigh_crate` in `scales.py` returns kilos.\n"}
    files["scales.py"] = "def weigh_crate(crate):\n    return crate.zebra_pounds\n"
    shop = Scratch(home / "shop").commit("2026-03-02", files)
    monkeypatch.chdir(shop.root)
    return shop


def everything(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def answer(*replies, flags=()):
    """In a real terminal. Each reply is the question to wait for, and the keys."""
    ours, theirs = pty.openpty()
    start = "import os, sys; os.login_tty(0); from curator.cli.group import curator; curator(sys.argv[1:])"
    command, seen, pending = [sys.executable, "-c", start, "setup", *map(str, flags)], "", list(replies)
    deadline = time.monotonic() + 40
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            while (is_running := process.poll() is None) | bool(select.select([ours], [], [], 0.1)[0]):
                assert time.monotonic() < deadline, seen
                if select.select([ours], [], [], 0)[0]:
                    seen += os.read(ours, 65536).decode(errors="replace")
                    if is_running and seen.endswith(("[Y/n] ", "[y/N] ")):
                        question, keys = pending.pop(0)
                        assert question in seen.splitlines()[-1]
                        os.write(ours, keys.encode())
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert not pending, seen
    return process.returncode, seen


@pytest.mark.parametrize(("flags", "status"), [(["--dry-run"], 0), (["--dry-run", "--yes"], 0), ([], 2)])
def test_nothing_is_written_without_consent(owner, project, tmp_path, flags, status):
    before = everything(tmp_path)
    done = invoke("setup", *flags)
    assert done.exit_code == status and "Nothing was changed" in done.output
    assert "~/shop (Claude Code)" in done.stdout and "~/.openclaw/workspace (OpenClaw)" in done.stdout
    assert everything(tmp_path) == before


def test_yes_takes_every_step_and_a_second_run_none(owner, home):
    judges.set_up(run_every_hours=2)
    first = invoke("setup", "--yes")
    assert first.exit_code == 0 and "in each project of Claude Code" in first.stdout
    assert user_settings_path().read_text() == 'judge = "claude"\nrun_every_hours = 2\n'
    settings = json.loads((home / ".claude/settings.json").read_text())
    assert settings["theme"] == "dark" and settings["hooks"]
    assert (home / ".openclaw/curator-plugin/index.js").exists()
    status = run_json(owner.agent, "status")
    assert status["scheduled"] and status["checks"]["outdated"] == 1
    second = invoke("setup", "--yes")
    assert "to do:" not in second.stdout and second.stdout.count("done:") == 5
    assert len(owner.sent()) == 1


def test_yes_sends_no_code(owner, project):
    done = invoke("setup", "--yes", "--workspace", project.root)
    [packet] = owner.sent()
    assert "zebra_pounds" not in packet and "send_code" not in user_settings_path().read_text()
    assert "verify --code --remember" in done.stdout and "OpenClaw" not in done.stdout


@pytest.mark.parametrize(("keys", "is_sent"), [("\n", False), ("y\n", True)])
def test_code_has_a_question_of_its_own(owner, project, keys, is_sent):
    replies = ("judge", "\n"), ("hooks", "n\n"), ("code", keys), ("Send it", "\n"), ("schedule", "n\n")
    status, seen = answer(*replies, flags=["--workspace", project.root])
    [packet] = owner.sent()
    assert status == 0 and ("zebra_pounds" in packet) == is_sent
    left = seen.partition("Left to do")[2]
    assert "curator install claude-code" in left and "curator install schedule" in left
    answer(("hooks", "n\n"), ("schedule", "n\n"), flags=["--workspace", project.root])
    assert len(owner.sent()) == 1


def test_ctrl_c_keeps_what_was_done(owner):
    flags = ["--workspace", owner.agent.root]
    status, seen = answer(("judge", "\n"), ("hooks", "\n"), ("Send it", CTRL_C), flags=flags)
    assert status == 130 and "curator verify" in seen.partition("Left to do")[2] and not owner.sent()
    status, seen = answer(("Send it", "\n"), ("schedule", "\n"), ("review", "n\n"), flags=flags)
    assert status == 0 and len(owner.sent()) == 1


def test_ctrl_c_while_the_judge_reads_leaves_the_audit_to_do(owner):
    owner.has("claude", "#!/bin/sh\nkill -INT $PPID; exec /bin/sleep 600\n")
    status, seen = answer(flags=["--yes"])
    assert status == 130 and "curator verify" in seen.partition("Left to do")[2]


def test_memory_that_a_project_brings_along_is_audited_once(owner, home, monkeypatch):
    Scratch(home).write({".hermes/memories/MEMORY.md": "Crates are blue.", "shop/AGENTS.md": "- Be brief.\n"})
    assert "~/.hermes (Hermes)" in invoke("setup", "--dry-run").stdout
    monkeypatch.chdir(home / "shop")
    found = invoke("setup", "--dry-run").stdout
    assert "~/shop (Hermes)" in found and "~/.hermes (" not in found


def test_a_broken_workspace_stops_no_other(owner, project):
    project.write({"curator.toml": "exclude = ["})
    done = invoke("setup", "--yes")
    assert done.exit_code == 2 and "not valid TOML" in done.stdout and len(owner.sent()) == 1


def test_a_declined_judge_gets_nothing(owner):
    replies = ("judge", "n\n"), ("hooks", "\n"), ("schedule", "\n")
    status, seen = answer(*replies, flags=["--workspace", owner.agent.root])
    assert status == 0 and "--with claude --remember" in seen.partition("Left to do")[2]
    assert not owner.sent() and not user_settings_path().exists()


def test_the_owners_judge_and_bound_hooks_stay(owner, home):
    invoke("install", "claude-code", "--workspace", owner.agent.root)
    hooks = (home / ".claude/settings.json").read_text()
    with judges.serving(lambda packet: judges.completion(judges.answer_to(packet))) as server:
        judges.set_up(model_url=server.url, model="owl")
        before = user_settings_path().read_text()
        assert invoke("setup", "--yes").exit_code == 0
    assert len(server.packets) == 1 and not owner.sent()
    assert (user_settings_path().read_text(), (home / ".claude/settings.json").read_text()) == (before, hooks)


def test_a_failure_stops_no_other_step(owner, home):
    owner.has("claude", "#!/bin/sh\necho not logged in >&2; exit 1\n")
    (home / ".claude/settings.json").write_text("{broken")
    done = invoke("setup", "--yes")
    left = done.stdout.partition("Left to do")[2]
    assert done.exit_code == 2 and "not logged in" in done.stdout
    assert "curator install claude-code" in left and "curator verify" in left
    assert (home / ".openclaw/curator-plugin").exists() and run_json(owner.agent, "status")["scheduled"]


def test_with_nothing_to_set_up_it_says_where_it_looked(owner, home):
    for folder in (home / ".claude", home / ".openclaw", owner.programs):
        shutil.rmtree(folder)
    done = invoke("setup", "--yes")
    assert done.exit_code == 2 and "no memory files found" in done.stderr


@pytest.mark.parametrize(
    ("daemon", "advice"), [("sleep", "curator watch"), ("cron", "curator install schedule")]
)
def test_only_what_can_work_is_recommended(owner, tmp_path, monkeypatch, daemon, advice):
    owner.has("systemctl", "#!/bin/sh\nexit 1\n")
    owner.has("crontab", "#!/bin/sh\n")
    processes = Scratch(tmp_path / "proc").write({"1/comm": "init\n", "7/comm": f"{daemon}\n"})
    monkeypatch.setattr(schedulers, "_PROCESSES", processes.root)
    assert ("curator watch" in invoke("setup", "--dry-run").stdout) == (daemon != "cron")
    assert advice in invoke("status").stdout
    invoke("run")
    backdate(owner.agent, 100)
    [runs] = [
        at for at in json.loads(invoke("doctor", "--format", "json").stdout)["setup"] if at["topic"] == "runs"
    ]
    assert runs["command"].startswith(advice)
