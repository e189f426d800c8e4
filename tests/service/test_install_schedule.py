"""PATH holds only git and stand-ins here, so that no test can reach a real scheduler."""

import plistlib
import re
import shlex
import shutil
import subprocess

import pytest
from acting import faulty
from builders import Scratch
from hooking import set_users
from invoking import invoke, run_json
from running import recorded

STAND_INS = {
    "systemctl": """case $2 in
        enable) : >"$0.on";; disable) /bin/rm "$0.on";; is-*) [ -f "$0.on" ];; esac""",
    "launchctl": """case $1 in
        bootstrap) : >"$0.on";; bootout) /bin/rm "$0.on";; print) [ -f "$0.on" ];; esac""",
    "crontab": """if [ "$1" = - ]; then /bin/cat >"$0.table"
        elif [ -f "$0.table" ]; then /bin/cat "$0.table"
        else echo no crontab for you >&2; exit 1; fi""",
}


@pytest.fixture
def programs(tmp_path, monkeypatch, scratch):
    faulty(scratch)
    folder = tmp_path / "programs"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    return folder


def stand_in(programs, name, script=None):
    (programs / name).write_text(f"#!/bin/sh\n{script or STAND_INS[name]}\n")
    (programs / name).chmod(0o755)


def install(scratch, *flags):
    return invoke("install", "schedule", "--workspace", scratch.root, *flags)


def scheduled_commands(scheduler, programs, home):
    """As each scheduler would read them."""
    if scheduler == "launchctl":
        return [plistlib.loads(path.read_bytes())["ProgramArguments"] for path in home.rglob("*.plist")]
    if scheduler == "systemctl":
        lines = [re.search("ExecStart=(.*)", path.read_text())[1] for path in home.rglob("*.service")]
        return [shlex.split(re.sub(r"([%$])(\1)?", lambda found: found[2] or "?", line)) for line in lines]
    lines = [line.split(" ", 5)[5] for line in (programs / "crontab.table").read_text().splitlines()]
    return [["/bin/sh", "-c", re.split(r"(?<!\\)%", line)[0].replace("\\%", "%")] for line in lines]


@pytest.mark.parametrize("scheduler", STAND_INS)
def test_the_job_runs_with_an_empty_environment(scheduler, programs, home, monkeypatch):
    awkward = 'it\'s 100% "$HOME" `é` #1'
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / awkward))
    scratch = faulty(Scratch(home / f"notes {awkward}"))
    stand_in(programs, scheduler)
    assert "run --if-due" in install(scratch, "--dry-run").stdout
    assert not run_json(scratch, "status")["scheduled"]
    assert "Installed" in install(scratch).stdout
    assert "Already installed" in install(scratch).stdout
    [command] = scheduled_commands(scheduler, programs, home)
    for _ in range(2):
        done = subprocess.run(command, env={"PATH": ""}, cwd="/", capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    status = run_json(scratch, "status")
    assert status["scheduled"] and [record["status"] for record in recorded(scratch)] == ["ok"]
    assert "2 findings, 2 new" in (home / status["log"]).read_text()
    assert list(home.glob(".cache/curator/*/history*")) or list(
        home.glob("Library/Caches/curator/*/history*")
    )
    assert "Removed" in invoke("uninstall", "schedule").stdout
    assert "No schedule" in invoke("uninstall", "schedule").stdout
    assert not scheduled_commands(scheduler, programs, home) and not list(programs.glob("*.on"))
    assert not run_json(scratch, "status")["scheduled"]


def test_a_failure_is_kept_in_a_log_that_does_not_grow_for_ever(programs, scratch, home):
    stand_in(programs, "crontab")
    install(scratch)
    [command] = scheduled_commands("crontab", programs, home)
    shutil.rmtree(scratch.root)
    assert subprocess.run(command, env={}).returncode == 2
    [log] = home.rglob("schedule.log")
    log.write_text("old\n" * 100_000)
    subprocess.run(command, env={})
    assert "is not a folder" in log.read_text() and "old\n" not in log.read_text()
    assert log.stat().st_mode & 0o777 == 0o600
    assert "Removed" in invoke("uninstall", "schedule", "--workspace", scratch.root).stdout


def test_a_key_reaches_the_model_from_its_own_file(programs, scratch, home):
    stand_in(programs, "crontab")
    stand_in(programs, "judge", 'echo "$JUDGE_KEY" >"$0.saw"; exit 1')
    set_users('model_command = ["judge"]')
    Scratch(home).write({".config/curator/schedule.env": "JUDGE_KEY=sesame\n"})
    install(scratch)
    assert subprocess.run(scheduled_commands("crontab", programs, home)[0], env={}).returncode == 0
    assert (programs / "judge.saw").read_text() == "sesame\n"


def test_other_cron_lines_stay(programs, scratch, tmp_path):
    stand_in(programs, "systemctl", "exit 1")
    stand_in(programs, "crontab")
    own, table = b"# caf\xe9\r\n0 3 * * * backup # curator-mine\n", programs / "crontab.table"
    table.write_bytes(own)
    other = faulty(Scratch(tmp_path / "other"))
    install(scratch)
    with_first = table.read_bytes()
    install(other)
    assert own in with_first and table.read_bytes().count(b"/bin/sh") == 2
    invoke("uninstall", "schedule", "--workspace", other.root)
    assert table.read_bytes() == with_first and run_json(scratch, "status")["scheduled"]
    invoke("uninstall", "schedule")
    assert table.read_bytes() == own


def test_a_crontab_that_cannot_be_read_is_not_replaced(programs, scratch, home):
    stand_in(programs, "crontab", '[ "$1" = - ] && : >"$0.table"; echo not allowed >&2; exit 1')
    done = install(scratch)
    assert done.exit_code == 2 and "not allowed" in done.stderr
    assert not (programs / "crontab.table").exists() and not list(home.rglob("*.sh"))


@pytest.mark.parametrize("scheduler", ["systemctl", "launchctl"])
def test_a_job_that_was_switched_off_is_started_again(scheduler, programs, scratch):
    stand_in(programs, scheduler)
    install(scratch)
    (programs / f"{scheduler}.on").unlink()
    assert "Installed" in install(scratch).stdout and (programs / f"{scheduler}.on").exists()


def test_a_refusal_is_an_error(programs, scratch):
    assert "curator watch" in install(scratch).stderr
    stand_in(programs, "systemctl", '[ "$2" != enable ] || { echo unit is masked >&2; exit 1; }')
    done = install(scratch)
    assert done.exit_code == 2 and "unit is masked" in done.stderr
