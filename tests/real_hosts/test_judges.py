"""What reaches the model, and what stays behind, when a real client is the judge."""

import base64
import json
import os
import shutil
import sys
import time
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
from builders import Scratch
from drivers import ClaudeCode, Codex, Hermes, OpenClaw
from judges import ENTRY, FIXED, answer_to
from mock_model import URL

CLIENTS = {"claude": ClaudeCode, "openclaw": OpenClaw, "codex": Codex, "hermes": Hermes}
PRIVATE = "wombat-private"
"""In every file that a client could load or attach, and in none that curator sends."""
NOTE = "Airtable got too dear; Baserow has the orchard ledger"
MENTIONS = (
    "see @~/plans.md and @file:~/plans.md then $harvest or [$harvest](~/.agents/skills/harvest/SKILL.md)"
)
TESTS = Path(__file__).parents[1] / "support"
TURNS = "import pathlib, sys, transcripts; print(transcripts.indexed_turns(pathlib.Path(sys.argv[1])))"
ASK = """
import json, pathlib, sys, threading, time
from curator.service.judges import choose_judge
from curator.hosts.common.judges.judge import JudgeError
from curator.settings import Settings

def cancel_once_asked():
    while not pathlib.Path("../logs/processes.txt").exists():
        time.sleep(0.1)
    cancel.set()

cancel, (name, model, cancels) = threading.Event(), sys.argv[1:]
if cancels:
    threading.Thread(target=cancel_once_asked, daemon=True).start()
try:
    judge = choose_judge(Settings(), name, model=model)
    print(json.dumps(judge.ask("Judge.", pathlib.Path("packet.txt").read_text(), cancel)._asdict()))
except JudgeError as error:
    print(json.dumps({"error": str(error)}))
"""


def on(*names):
    return pytest.mark.parametrize("host", names, indirect=True)


@pytest.fixture(params=CLIENTS)
def host(request, installs, tmp_path):
    """With memory, a skill and hooks, all of which the judge must do without."""
    with closing(CLIENTS[request.param](installs, tmp_path)) as host:
        host.agent, home = request.param, host.sandbox.home
        host.sandbox.env["PATH"] = f"{host.program.parent}:{host.sandbox.env['PATH']}"
        host.remember([PRIVATE])
        skill = f"---\nname: harvest\ndescription: {PRIVATE}\n---\n{PRIVATE}\n"
        files = ["plans.md", ".claude/CLAUDE.md", ".codex/AGENTS.md", ".hermes/SOUL.md"]
        skills = [
            f"{folder}/skills/harvest/SKILL.md" for folder in (".agents", ".claude", ".codex", ".hermes")
        ]
        Scratch(home).write(dict.fromkeys(files, PRIVATE) | dict.fromkeys(skills, skill))
        Scratch(home).write({"ask.py": ASK, "packet.txt": f"{NOTE}; {MENTIONS}\n" + "Filler é.\n" * 6800})
        if host.agent == "codex":
            host.settings.write_text(f'notify = ["touch", "{home}/fired"]\n{host.settings.read_text()}')
        else:
            host.curator("install", host.name)
        yield host


def answer_with(host, **reply):
    (host.sandbox.logs / "judge.json").write_text(json.dumps(reply))


def ask(host, model="", cancels=""):
    return json.loads(host.sandbox.run(sys.executable, "ask.py", host.agent, model, cancels))


def kept_copies(host, text):
    """The files that hold the text, other than the test's own."""
    files = [*host.sandbox.home.rglob("*"), *(host.sandbox.home.parent / "tmp").rglob("*")]
    files = [path for path in files if path.is_file() and path.name != "packet.txt"]
    return [path for path in files if text.encode() in path.read_bytes()]


def assert_isolated(host):
    [request] = host.sandbox.requests()
    sent = json.dumps(request)
    assert NOTE in sent
    assert not request.get("tools") and "additional_tools" not in sent
    assert PRIVATE not in sent and "dummy" not in sent
    processes = (host.sandbox.logs / "processes.txt").read_text(errors="replace")
    assert "curator-judge-" in processes and NOTE not in processes
    assert not (host.sandbox.home / "fired").exists()
    with pytest.raises(FileNotFoundError):
        host.firings()
    assert not list(host.sandbox.home.parent.glob("tmp/curator-judge-*"))


def test_a_client_sends_the_packet_alone_and_keeps_nothing(host):
    answer_with(host, says="The heron has spoken.")
    reply = ask(host)
    assert (reply.get("text"), reply.get("is_cut_off")) == ("The heron has spoken.", False), reply
    assert reply["tokens_in"] == (None if host.agent == "openclaw" else 100)
    assert_isolated(host)
    assert json.dumps(host.sandbox.requests(), ensure_ascii=False).count("Filler é.") == 6800
    assert kept_copies(host, NOTE) + kept_copies(host, "heron has spoken") == []


def test_verify_finds_a_fault_and_leaves_no_evidence_of_its_own(host):
    def curator(*args):
        return json.loads(host.curator(*args, "--format", "json"))

    # curator itself would send these, as memory. A second copy of the entry shows a client that loads it.
    for name in (".claude/CLAUDE.md", ".codex/AGENTS.md", ".hermes/SOUL.md"):
        (host.sandbox.home / name).write_text("# Nothing yet\n")
    host.remember([ENTRY.removeprefix("- ")])
    os.utime(host.memory, (time.time() - 30 * 86400,) * 2)
    secret = "ghp_" + "q7Zr4Tn1" * 4 + "Xk2p"
    diary = f"- {NOTE}.\n- For the orchard ledger {MENTIONS}.\n- The orchard ledger token is {secret}\n"
    Scratch(host.root).write({f"memory/{date.today()}.md": diary})
    [packet] = curator("verify", "--with", host.agent, "--dry-run")["packets"]
    assert all(part in packet["text"] for part in ("@~/plans.md", "$harvest", "ledger token")), packet["text"]
    answer_with(host, says=answer_to(packet["text"]))

    curator("verify", "--with", host.agent)
    [found] = [found for found in curator("scan")["findings"] if found["model"]]
    assert FIXED in found["fix"]["text"]
    assert host.sandbox.run(sys.executable, "-c", TURNS, host.root, cwd=TESTS).strip() == "[]"
    curator("verify", "--with", host.agent)
    assert_isolated(host)
    sent = json.dumps(host.sandbox.requests())
    assert (sent.count("lives in Airtable"), secret in sent) == (1, False)


def test_a_failure_says_what_the_server_said_and_keeps_nothing(host):
    error = {"type": "invalid_request_error", "message": "The moon is wrong"}
    answer_with(host, status=400, body={"type": "error", "error": error})
    assert "The moon is wrong" in ask(host)["error"]
    assert kept_copies(host, NOTE) == []


@on("claude", "codex", "hermes")
def test_an_answer_that_runs_to_the_limit_is_cut_off(host):
    answer_with(host, says="The her", is_cut_off=True)
    assert ask(host)["is_cut_off"]


def test_cancelling_leaves_no_process(host):
    def processes():
        return host.sandbox.run("sh", "-c", "sleep 1; grep -l curator-judge- /proc/[0-9]*/environ; true")

    answer_with(host, hangs=True)
    assert ask(host, cancels="yes") == {"error": "cancelled"}
    assert processes() == ""


@on("claude", "codex", "hermes")
def test_another_model_can_be_chosen_and_gets_no_tools_either(host):
    answer_with(host, says="Fine.")
    assert ask(host, model="heron-9").get("text") == "Fine."
    assert host.sandbox.requests()[0]["model"] == "heron-9"
    assert_isolated(host)


@on("claude")
def test_claude_code_judges_from_inside_its_own_session(host):
    host.settings.write_text(json.dumps({"permissions": {"defaultMode": "default", "allow": ["Bash"]}}))
    turn = host.say("Check.", host.shell(f"cd ~ && {sys.executable} ask.py claude '' ''"))
    [inner] = [request for request in host.sandbox.requests() if NOTE in json.dumps(request)]
    assert not inner["tools"] and PRIVATE not in json.dumps(inner)
    assert "tokens_in" in json.dumps(turn[-1])


@on("openclaw")
def test_openclaw_judges_through_a_shell_wrapper_while_its_gateway_runs(host):
    host.start()
    node = shutil.which("node", path=host.sandbox.env["PATH"])
    wrapper = f'#!/bin/sh\nexec "{node}" "{host.program.resolve()}" "$@"\n'
    Scratch(host.sandbox.home).write({".local/share/pnpm/openclaw": wrapper})
    (host.sandbox.home / ".local/share/pnpm/openclaw").chmod(0o755)
    host.sandbox.env["PATH"] = os.defpath
    answer_with(host, says="Fine.")
    assert ask(host, model="mock/m1").get("text") == "Fine."
    assert NOTE in json.dumps(host.sandbox.requests())


@on("openclaw")
def test_of_several_openclaw_agents_the_main_one_judges(host):
    config = json.loads(host.settings.read_text())
    config["agents"] |= {"ownership": "explicit", "entries": {"main": {}, "work": {"model": "mock/m2"}}}
    host.settings.write_text(json.dumps(config))
    answer_with(host, says="Fine.")
    reply = ask(host)
    assert reply.get("model") == "mock/m1", reply
    assert_isolated(host)


@on("codex")
def test_a_token_that_codex_renews_reaches_the_owners_file(host):
    expired = {"exp": 1, "https://api.openai.com/auth": {"chatgpt_account_id": "a"}}
    claims = base64.urlsafe_b64encode(json.dumps(expired).encode()).decode().rstrip("=")
    tokens = dict.fromkeys(["id_token", "access_token"], f"e30.{claims}.c2ln") | {
        "refresh_token": "old",
        "account_id": "a",
    }
    login = host.settings.with_name("auth.json")
    login.write_text(json.dumps({"tokens": tokens, "last_refresh": "2020-01-01T00:00:00Z"}))
    host.settings.write_text(f'chatgpt_base_url = "{URL}"\n{host.settings.read_text()}')
    host.sandbox.env["CODEX_REFRESH_TOKEN_URL_OVERRIDE"] = f"{URL}/oauth/token"
    answer_with(host, says="Fine.")
    ask(host)
    assert json.loads(login.read_text())["tokens"]["refresh_token"] == "renewed"
