"""Commands and agents' clients as the judge. These are stand-ins; tests/real_hosts has the real ones."""

import json
import os
import signal
import stat
import subprocess
import sys
import threading
import tomllib
from pathlib import Path

import pytest
from builders import Scratch

from curator.errors import CuratorError
from curator.hosts.common.judges.judge import CancelledError, JudgeError, Reply
from curator.service.judges import choose_judge, installed_agents, remember_agent
from curator.settings import Settings, load_settings, user_settings_path

NOTES = "Ask ann@example.com about @~/plans.md and $deploy, for $5."
CLIENT = """#!{python}
import json, os, pathlib, sys
if "debug" in sys.argv:
    print('{{"models": [{{"slug": "m", "tool_mode": "code"}}]}}')
    sys.exit()
files = {{p.name: p.read_text() for p in pathlib.Path("..").iterdir() if p.is_file()}}
seen = dict(words=sys.argv[1:], env=dict(os.environ), text=sys.stdin.read(), files=files, beside=os.listdir())
pathlib.Path({log!r}).write_text(json.dumps(seen | dict(folder=os.getcwd(), mode=os.stat("..").st_mode)))
print({output!r})
sys.exit({status})
"""
USAGE = {"input_tokens": 5, "cache_read_input_tokens": 85, "output_tokens": 7}
ANSWERS = {
    "claude": [
        {"type": "assistant", "message": {"model": "owl"}},
        {"type": "result", "result": "See \u2060@\\u2060a", "usage": USAGE},
    ],
    "openclaw": [{"ok": True, "provider": "p", "model": "owl", "outputs": [{"text": "See @a"}]}],
    "codex": [
        {"type": "item.completed", "item": {"type": "error", "message": "A warning"}},
        {"type": "item.completed", "item": {"type": "agent_message", "text": "See @a"}},
        {"type": "turn.completed", "usage": {"input_tokens": 90, "output_tokens": 7}},
    ],
    "hermes": [{"final_response": "See @a", "model": "owl", "prompt_tokens": 90, "completion_tokens": 7}],
}


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Only stand-ins are on PATH. Installing one returns a function that tells what it was given."""
    folder, log = tmp_path / "bin", tmp_path / "seen.json"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def write(path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)

    def install(name, records=None, status=0):
        output = "\n".join(["A notice", *map(json.dumps, ANSWERS[name] if records is None else records)])
        script = CLIENT.format(python=sys.executable, log=str(log), output=output, status=status)
        if name == "hermes":
            venv = Scratch(tmp_path / "my venv").write({"pyvenv.cfg": "", "bin/hermes": ""}).root
            write(venv / "bin/python", script)
            script = f'#!/bin/sh\nunset PYTHONPATH\nexec "{venv}/bin/hermes" "$@"\n'
        write(folder / name, script)
        return lambda: json.loads(log.read_text())

    return install


def ask(judge, cancel=None):
    return judge.ask("Judge.", NOTES, cancel or threading.Event())


def agent(name, model=None):
    return choose_judge(Settings(model="for-the-endpoint"), name, model=model)


def command(*words, **settings):
    return choose_judge(Settings(model_command=words, **settings))


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("claude", (90, 7, "owl")),
        ("openclaw", (None, None, "p/owl")),
        ("codex", (90, 7, "")),
        ("hermes", (90, 7, "owl")),
    ],
)
def test_a_client_gets_the_notes_on_standard_input_in_a_private_folder(install, name, facts):
    given = install(name)
    assert ask(agent(name)) == Reply("See @a", False, *facts)
    seen = given()
    assert "for-the-endpoint" not in str(seen)
    assert NOTES in seen.pop("text").replace("\u2060", "")
    assert "plans.md" not in str(seen)
    assert (seen["beside"], stat.S_IMODE(seen["mode"])) == ([], 0o700)
    assert not Path(seen["folder"]).parent.exists()
    ask(agent(name, "heron"))
    assert "--model=heron" in given()["words"] or '"model": "heron"' in given()["text"]


@pytest.mark.parametrize(("name", "mention"), [("claude", " @~"), ("codex", "$deploy")])
def test_only_what_would_attach_something_is_defused(install, name, mention):
    given = install(name)
    ask(agent(name))
    assert [part in given()["text"] for part in (mention, "ann@example.com", "$5")] == [False, True, True]


def test_the_judge_is_no_part_of_the_session_that_started_curator(install, monkeypatch):
    given = install("claude")
    for name in ("CLAUDECODE", "CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_OAUTH_TOKEN"):
        monkeypatch.setenv(name, "outer")
    ask(agent("claude"))
    assert [name for name, value in given()["env"].items() if value == "outer"] == ["CLAUDE_CODE_OAUTH_TOKEN"]


def test_codex_keeps_the_owners_login_and_provider_and_nothing_else(install, home):
    given = install("codex")
    config = 'profile = "p"\nnotify = ["x"]\n[mcp_servers.x]\n[profiles.p]\nmodel_provider = "mine"\n'
    Scratch(home / ".codex").write({"config.toml": config, "auth.json": "login", "AGENTS.md": "Mine."})
    ask(agent("codex"))
    files = given()["files"]
    settings = tomllib.loads(files["config.toml"])
    assert (files["auth.json"], settings["model_provider"]) == ("login", "mine")
    assert not {"notify", "mcp_servers", "AGENTS.md"} & {*settings, *files}
    assert json.loads(files["models.json"])["models"][0]["tool_mode"] is None
    assert (home / ".codex/auth.json").read_text() == "login"


def test_a_route_that_is_not_safe_is_refused_with_another(install, home, tmp_path):
    install("codex")
    Scratch(home).write({".codex/config.toml": 'cli_auth_credentials_store = "keyring"'})
    install("hermes")
    (tmp_path / "bin/hermes").write_text("#!/bin/sh\ndocker run hermes\n")
    install("openclaw", [{"ok": False, "error": {"message": "--prompt cannot be empty"}}], 1)
    for name in ("codex", "hermes", "openclaw"):
        with pytest.raises(JudgeError, match="--export"):
            ask(agent(name))


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("claude", {"type": "result", "subtype": "success", "is_error": True, "result": "Resets 3pm"}),
        ("openclaw", {"ok": False, "error": {"message": "Resets 3pm"}}),
        ("codex", {"type": "turn.failed", "error": {"message": "Resets 3pm"}}),
        ("hermes", {"failed": True, "error": "Resets 3pm"}),
    ],
)
def test_a_failure_says_what_the_client_said(install, name, record):
    for records, status, message in [([record], 0, "says: Resets 3pm"), ([], 2, "exited with 2: A notice")]:
        install(name, records, status)
        with pytest.raises(JudgeError, match=message):
            ask(agent(name))


def test_the_last_piece_of_a_resumed_answer_is_cut_off(install):
    install("claude", [{"type": "user", "isSynthetic": True}, *ANSWERS["claude"]])
    assert ask(agent("claude")).is_cut_off


def test_a_command_gets_an_empty_argument_and_both_texts(scratch, home):
    words = ["sh", "-c", 'printf "<think>Hm</think>[$1]"; cat', "sh", ""]
    Scratch(home).write({user_settings_path(): f"model_command = {json.dumps(words)}"})
    judge = choose_judge(load_settings(scratch.root))
    assert (judge.name, ask(judge).text) == ("sh", f"[]Judge.\n{NOTES}")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["/no/such/judge"], "cannot start judge"),
        (["sh", "-c", "echo not logged in >&2; exit 3"], "exited with 3: not logged in"),
        (["sh", "-c", "sleep 600 & wait"], "no answer in 1 s"),
        (["head", "-c", "9000000", "/dev/zero"], "printed more than"),
    ],
)
def test_a_command_that_fails_says_how(words, message):
    with pytest.raises(JudgeError, match=message):
        ask(command(*words, model_timeout=1 if "no answer" in message else 60))


@pytest.fixture
def lingering(tmp_path):
    """A command with a child, and a pipe that names their folder and closes when both have ended."""
    os.mkfifo(pipe := tmp_path / "pipe")
    return ("sh", "-c", 'exec >"$0"; sleep 600 & sleep 0.2; pwd; wait', str(pipe)), pipe


def test_cancelling_ends_the_command_and_its_children(lingering):
    (words, pipe), cancel, folders = lingering, threading.Event(), []

    def watch():
        with pipe.open() as alive:
            folders.append(alive.readline().strip())
            cancel.set()
            alive.read()

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    with pytest.raises(CancelledError):
        ask(command(*words), cancel)
    watcher.join(60)
    assert (watcher.is_alive(), Path(folders[0]).parent.exists()) == (False, False)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_curator(lingering, number):
    words, pipe = lingering
    code = (
        "import signal, sys, threading; from curator.hosts.common.judges.command import Command\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "Command(sys.argv[1:], 'sh', 600, 4000).ask('', '', threading.Event())"
    )
    with subprocess.Popen([sys.executable, "-c", code, *words]) as curator, pipe.open() as alive:
        folder = Path(alive.readline().strip()).parent
        assert folder.exists()
        curator.send_signal(number)
        assert alive.read() == ""
    subprocess.run(["sh", "-c", 'while [ -e "$0" ]; do sleep 0.02; done', folder], check=True, timeout=60)


def test_flags_win_over_settings_and_an_agent_over_an_endpoint(install):
    install("claude"), install("codex")
    settings = Settings(judge="claude", model_url="http://localhost:1", model="owl", model_command=("cat",))
    flags = [{}, {"agent": "codex"}, {"model_url": "http://localhost:2"}]
    assert [choose_judge(settings, **each).name for each in flags] == ["claude", "codex", "owl"]
    assert (choose_judge(Settings()), installed_agents()) == (None, ["claude", "codex"])
    for wrong, message in [
        ({"agent": "claude", "model_url": "http://localhost:2"}, "only one"),
        ({"agent": "hermes"}, "installed here: claude, codex"),
        ({"agent": "sh"}, "choose from"),
        ({"model": "owl"}, "--model needs"),
    ]:
        with pytest.raises(CuratorError, match=message):
            choose_judge(Settings(), **wrong)


def test_a_client_is_found_where_it_installs_itself_but_not_in_the_current_folder(install, home, monkeypatch):
    install("claude")
    monkeypatch.chdir(home.parent)
    monkeypatch.setenv("PATH", "bin")
    assert installed_agents() == []
    (home / ".local").mkdir()
    Path("bin").rename(home / ".local/bin")
    assert ask(agent("claude")).text == "See @a"


def test_looking_for_agents_loads_no_route():
    code = "import sys, curator.service.judges as c; c.installed_agents(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"urllib3", "tomlkit", "curator.hosts.common.judges.process"} & set(loaded)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Mine\n[limits.hermes]\nuser_chars=9", 'judge = "claude"\n# Mine\n[limits.hermes]\nuser_chars=9'),
        ('\ufeff# Mine\r\njudge  = "codex" # why\r\n', '\ufeff# Mine\r\njudge  = "claude" # why\r\n'),
    ],
)
def test_remembering_changes_nothing_else(home, before, after):
    (real := home / "dotfile").write_bytes(before.encode())
    real.chmod(0o640)
    user_settings_path().parent.mkdir(parents=True)
    user_settings_path().symlink_to(real)
    assert remember_agent("claude").is_symlink()
    assert (real.read_bytes().decode(), stat.S_IMODE(real.stat().st_mode)) == (after, 0o640)


def test_remembering_makes_the_file_and_leaves_a_broken_one_alone(scratch):
    path = remember_agent("hermes")
    assert load_settings(scratch.root).judge == "hermes"
    path.write_text("judge = [")
    with pytest.raises(CuratorError, match="not valid TOML"):
        remember_agent("claude")
    assert path.read_text() == "judge = ["


@pytest.mark.parametrize(
    "line", ['judge = "gemini"', "model_packet_chars = 3999", 'model_command = ["", "a"]']
)
def test_a_wrong_setting_is_named(scratch, home, line):
    Scratch(home).write({user_settings_path(): line})
    with pytest.raises(CuratorError, match=f"{line.split()[0]} must be"):
        load_settings(scratch.root)


@pytest.mark.parametrize("line", ['judge = "claude"', "model_packet_chars = 5000"])
def test_the_workspace_cannot_choose(scratch, line):
    with pytest.raises(CuratorError, match="can be set only in"):
        load_settings(scratch.write({"curator.toml": line}).root)
