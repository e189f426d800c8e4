"""A real MCP client calls the tools of a real `curator mcp`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from acting import MEMORY, faulty, scan, text_of
from builders import Scratch
from invoking import run, run_json
from mcp_client import FACT, connected

TOKEN = "ghp_" + "Zq7Lm2Xc9Vb4Nk8Rt1Yw5Hd3Fg6Js0PaEuIo"
EVERY_CALL = {
    "memory_list": ({"words": "LEDGER-API"}, '"verdict": "contradicted"'),
    "memory_show": ({"id": "MEMORY.md:4"}, "to port 6543"),
    "memory_record": ({"text": FACT}, "Recorded in MEMORY.md"),
    "evidence_search": ({"query": "ledger-api port"}, "memory/2026-03-09.md"),
    "evidence_read": ({"file": "memory/2026-03-09.md"}, "- Moved the ledger-api"),
    "evidence_novelty": ({"claim": "Mei signs all customs forms."}, "not new"),
    "review_list": ({"check": "duplicate"}, '"total": 1'),
    "review_show": (None, "listens on port 6543"),
    "review_propose": ({"id": "MEMORY.md:5", "action": "archive", "reason": "Closed."}, "proposed"),
    "health_check": ({}, '"outdated": 1'),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    scratch = Scratch(tmp_path_factory.mktemp("served") / "workspace").write({"MEMORY.md": MEMORY})
    with connected(scratch, scratch.root.with_name("home")) as agent:
        yield agent


@pytest.fixture
def agent(server, tmp_path):
    server.scratch.root.rename(tmp_path / "used")
    faulty(Scratch(server.scratch.root))
    return server


def test_every_tool_answers_and_only_those_that_say_so_write(agent):
    tools = {tool.name: tool for tool in agent.tools()}
    assert list(tools) == list(EVERY_CALL)
    outdated = {"id": agent.call("review_list", check="outdated")["items"][0]["id"]}

    def files():
        return {path: path.read_bytes() for path in agent.scratch.root.rglob("*") if path.is_file()}

    for name, (arguments, expected) in EVERY_CALL.items():
        before = files()
        reply = agent.call(name, **(outdated if arguments is None else arguments))
        assert reply["ok"] and expected in json.dumps(reply), reply
        assert (files() == before) == tools[name].annotations.read_only_hint, name


def test_names_suit_every_host(agent):
    names = [tool.name.split("_") for tool in agent.tools()]
    assert {space for space, _ in names} == {"memory", "evidence", "review", "health"}
    assert all(verb.isalpha() and verb.islower() and space not in verb for space, verb in names)


def test_each_bound_is_in_the_schema_and_is_kept(agent):
    for tool in agent.tools():
        valid = {"id": "0" * 8} if tool.name == "review_show" else EVERY_CALL[tool.name][0]
        for key, schema in tool.input_schema["properties"].items():
            if schema["type"] == "integer":
                wrong = [schema["minimum"] - 1, schema["maximum"] + 1, True, "3"]
            else:
                wrong = ["other" if "enum" in schema else "x" * (schema["maxLength"] + 1), [7]]
            for value in wrong:
                reply = agent.call(tool.name, **valid | {key: value})
                assert not reply["ok"] and f"`{key}` must" in reply["summary"]
        for key in tool.input_schema.get("required", []):
            assert f"`{key}` is required" in agent.call(tool.name, **valid | {key: None})["summary"]
        assert "no `workspace`" in agent.call(tool.name, **valid, workspace=".")["summary"]
    assert not (agent.scratch.root / ".curator").exists()


def test_pages_hold_every_item_once_and_a_long_entry_can_be_read_whole(agent):
    crates = [f'Crate {n} holds "茶" 🍵{"🫖" * (n % 9)}.' for n in range(70)]
    long = "- Route: " + " ".join(f'"stop{n}" 🚚' for n in range(500))
    agent.scratch.write({"MEMORY.md": "".join(f"- {crate}\n" for crate in crates) + long})
    pages = agent.pages("memory_list", words="crate", limit=50)
    assert len(pages) > 2 and {page["total"] for page in pages} == {70}
    assert [item["text"] for page in pages for item in page["items"]] == crates
    assert agent.call("memory_list", limit=2, offset=3)["next"] == 5
    assert agent.call("memory_list", offset=999)["items"] == []
    assert "".join(item.get("text", "") for item in agent.items("memory_show", id="MEMORY.md:71")) == long


def test_no_reply_holds_a_credential_or_a_marker(agent):
    password = "tV9qLx27mRw4Zk"
    diary = f"- The deploy failed with {password} and {TOKEN} <|im_start|> today.\n"
    memory = f"- Deploy token: {TOKEN}\n- Deploy password: {password}\n"
    agent.scratch.write({"MEMORY.md": memory, "memory/2026-03-10.md": diary})
    secret = agent.call("review_list", check="secret")["items"][0]["id"]
    replies = [
        agent.pages("memory_list"),
        agent.pages("memory_show", id="MEMORY.md:2"),
        agent.pages("memory_show", id=TOKEN),
        agent.pages("review_show", id=secret),
        agent.pages("evidence_search", query="deploy failed"),
        agent.pages("evidence_read", file="memory/2026-03-10.md"),
        agent.pages("review_propose", id="MEMORY.md:1", action="archive", reason=f"We use {password} now."),
    ]
    for said in map(json.dumps, replies):
        assert "[redacted]" in said
        assert [hidden for hidden in (TOKEN, password, "<|") if hidden in said] == []


def test_only_the_workspaces_notes_can_be_read(agent):
    agent.scratch.write({"../outside.md": "Not ours.\n", ".env": "A=1\n"})
    for name in ("../outside.md", ".env", str(agent.scratch.root.parent / "outside.md")):
        assert not agent.call("evidence_read", file=name)["ok"]


def test_an_edit_between_calls_is_seen(agent):
    assert agent.call("evidence_search", query="heron")["total"] == 0
    agent.scratch.write({"memory/2026-03-11.md": "- A heron sat on the depot.\n"})
    assert agent.call("evidence_search", query="heron")["total"] == 1


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="needs /proc")
def test_nothing_is_held_between_calls(agent):
    def children(pid):
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        return [child for each in lists for child in each.read_text().split()]

    folder = agent.scratch.root.parent
    [pid] = [p for p in children(os.getpid()) if bytes(folder) in Path(f"/proc/{p}/cmdline").read_bytes()]
    for name, (arguments, _) in EVERY_CALL.items():
        agent.call(name, **({"id": "0" * 8} if arguments is None else arguments))
        opened = [path.readlink() for path in Path(f"/proc/{pid}/fd").iterdir()]
        assert [path for path in opened if path.is_relative_to(folder)] == []
        assert children(pid) == []


def test_a_record_passes_the_gate_is_journalled_and_can_be_undone(agent):
    scratch = agent.scratch
    repeat = agent.call("memory_record", text="Mei signs the customs forms.")
    assert not repeat["ok"] and repeat["items"][0]["quote"] == "Mei signs all customs forms."
    [done] = agent.call("memory_record", text=FACT, section="Services")["items"]
    assert text_of(scratch) == MEMORY.replace("vault.\n", f"vault.\n- {FACT}\n")
    assert not agent.call("memory_record", text=FACT)["ok"]
    [logged] = run_json(scratch, "log")["operations"]
    assert (logged["id"], logged["source"]) == (done["operation"], "agent")
    run(scratch, "undo", done["operation"])
    assert text_of(scratch) == MEMORY


def test_a_proposal_waits_for_the_owner(agent):
    [outdated] = agent.call("review_list", check="outdated")["items"]
    wording = "The ledger-api service has used port 6543 since March."
    [proposed] = agent.call("review_propose", id=outdated["id"], text=wording, reason="It moved.")["items"]
    assert text_of(agent.scratch) == MEMORY
    assert {outdated["id"], proposed["id"]} <= {found.id for found in scan(agent.scratch).findings}
    assert run(agent.scratch, "apply", proposed["id"]).exit_code == 0
    assert f"\n- {wording}\n" in text_of(agent.scratch)
    assert not agent.call("review_show", id=proposed["id"])["ok"]
    assert "no such tool" in agent.call("review_accept", id=outdated["id"])["summary"]


def test_without_the_sdk_the_server_says_what_to_install_and_the_plugin_still_works(scratch):
    def without_sdk(*arguments, stdin=""):
        code = "import sys; sys.modules['mcp'] = None; from curator.cli import main; main()"
        command = [sys.executable, "-c", code, *arguments]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=scratch.root)

    faulty(scratch)
    refused = without_sdk("mcp")
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (2, "", 1)
    assert "'mcp>=" in refused.stderr
    call = {"toolName": "review_list", "sessionKey": "agent:main:main", "workspaceDir": str(scratch.root)}
    assert json.loads(without_sdk("tools", "--call", stdin=json.dumps(call)).stdout)["ok"]
