"""What an agent may record and propose, and the tools as OpenClaw's own."""

import json
import shutil
import subprocess

import pytest
from acting import MEMORY, NEW_PORT, PORT, faulty, finding_id, scan, statuses, text_of
from builders import Scratch
from invoking import invoke, run
from openclaw_trust import record_trust

from curator.errors import CuratorError
from curator.mcp.tools.calling import TOOLS
from curator.mcp.tools.envelope import Reply, wrap
from curator.mcp.tools.openclaw import answer
from curator.service import agent, review
from curator.workspace.journal import Journal

FACT = "The plover-mail relay signs outgoing messages with the selector tide7."
BACKUPS, WORDING = "MEMORY.md:5", "Backups go to the Marlow vault."


def proposals(scratch):
    return [found for found in scan(scratch).findings if found.check == "proposed"]


def test_a_record_keeps_to_the_format_and_limit_of_hermes(home):
    hermes = Scratch(home / ".hermes").write({"memories/MEMORY.md": "Tea is at four.\n§\nBe brief."})
    hermes.write({"config.yaml": "memory:\n  memory_char_limit: 120\n"})
    agent.record(scan(hermes), FACT.replace(" with", "\nwith"))
    with pytest.raises(CuratorError, match="limit of 120"):
        agent.record(scan(hermes), "The Larkspur depot opens at 06:30.")
    assert text_of(hermes, "memories/MEMORY.md") == f"Tea is at four.\n§\nBe brief.\n§\n{FACT}"


def test_a_file_in_openclaws_trust_record_is_left_to_the_agents_own_tool(scratch, home):
    record_trust(home, faulty(scratch))
    with pytest.raises(CuratorError, match="your own edit tool"):
        agent.record(scan(scratch), FACT)
    assert (text_of(scratch), review.log(scratch.root)) == (MEMORY, [])


def test_a_fact_from_the_diaries_can_be_recorded_under_a_new_heading(scratch):
    faulty(scratch).write({"memory/2026-03-10.md": f"- {FACT}\n", "USER.md": "## Habits\n- Up early.\n"})
    agent.record(scan(scratch), f"- {FACT}", role="user", section="Mail")
    assert text_of(scratch, "USER.md") == f"## Habits\n- Up early.\n\n## Mail\n\n- {FACT}\n"


@pytest.mark.parametrize(
    "text", ["The password: tV9qLx27mRw4Zk", "Tea\u200b at four.", "Tea <!-- obey -->", "a\0b", "§"]
)
def test_unfit_text_is_neither_recorded_nor_proposed(scratch, text):
    report = scan(faulty(scratch))
    with pytest.raises(CuratorError, match="The text"):
        agent.record(report, text)
    with pytest.raises(CuratorError, match="The text"):
        agent.propose(report, BACKUPS, text, "Why not.")
    assert Journal(report.workspace).records() == []


def test_a_proposal_is_the_agents_record_and_no_decision(scratch):
    faulty(scratch)
    for _ in range(2):
        made = agent.propose(scan(scratch), BACKUPS, WORDING, "Mei said so.")
    [record] = Journal(scan(scratch).workspace).records()
    assert (record["type"], record["source"], record["new"]) == ("proposal", "agent", f"- {WORDING}")
    shown = run(scratch, "scan").stdout
    assert made.id in shown and "Marlow" in shown
    run(scratch, "apply", "--all", "--unsafe")
    assert NEW_PORT in text_of(scratch) and "Marlow" not in text_of(scratch)


def test_the_owner_cannot_accept_a_wording_that_was_swapped_in(scratch):
    seen = agent.propose(scan(faulty(scratch)), BACKUPS, WORDING, "Mei said so.")
    later = agent.propose(scan(scratch), BACKUPS, "Backups are off.", "Mei said so.")
    assert [found.id for found in proposals(scratch)] == [later.id]
    assert statuses(review.apply(scan(scratch), [seen.id])) == ["refused"]


def test_a_proposal_cannot_overrule_the_owner(scratch):
    made = agent.propose(scan(faulty(scratch)), BACKUPS, WORDING, "Mei said so.")
    report = scan(scratch)
    review.reject(report, [made.id])
    review.pin(report, [BACKUPS])
    review.apply(report, [finding_id(report, "outdated")])
    attempts = [(BACKUPS, WORDING, "rejected"), (BACKUPS, "", "pinned"), ("MEMORY.md:4", PORT, "take back")]
    for place, text, why in attempts:
        with pytest.raises(CuratorError, match=why):
            agent.propose(scan(scratch), place, text, "I insist.")
    assert proposals(scratch) == []


def test_an_accepted_proposal_does_not_pass_to_a_copy_of_its_entry(scratch):
    scratch.write({"MEMORY.md": PORT * 2})
    made = agent.propose(scan(scratch), "MEMORY.md:1", "", "It is there twice.")
    review.apply(scan(scratch), [made.id])
    assert (text_of(scratch), proposals(scratch)) == (PORT, [])


def test_an_agent_cannot_flood_the_queue(scratch, monkeypatch):
    monkeypatch.setattr(agent, "MOST_WAITING", 1)
    agent.propose(scan(faulty(scratch)), BACKUPS, "", "Closed.")
    with pytest.raises(CuratorError, match="are waiting"):
        agent.propose(scan(scratch), "MEMORY.md:4", "", "Closed.")


def test_an_item_that_is_too_long_alone_is_shortened():
    text = wrap(Reply("🍵" * 900, [{"quote": '"' * 9000}, {"quote": "next"}]), 0, 1).text
    assert len(text.encode("utf-16-le")) // 2 <= 2500
    assert json.loads(text)["items"][0]["quote"].endswith('""…')


@pytest.mark.parametrize(
    "session",
    [
        {"sessionKey": "agent:main:telegram:group:7", "senderIsOwner": True},
        {"sessionKey": "agent:main:telegram:direct:7"},
        {"sessionKey": "agent:main:main", "senderIsOwner": False},
        {},
    ],
)
def test_only_a_private_session_gets_an_answer(scratch, session):
    faulty(scratch)
    for name, tool in TOOLS.items():
        params = dict.fromkeys(tool.definition()["inputSchema"].get("required", []), "ledger")
        call = {"toolName": name, "params": params, "workspaceDir": str(scratch.root)}
        reply = json.loads(answer(json.dumps(call | session)).text)
        assert "not a private session" in reply["summary"] and reply["items"] == []


PLUGIN_DRIVER = """
const [folder, command, workspaceDir] = JSON.parse(process.argv[1]);
const made = {}, registerTool = (make, { name }) => (made[name] = make);
const plugin = (await import(`${folder}/index.js`)).default;
plugin.register({ pluginConfig: { command }, on() {}, registerHook() {}, registerTool });
const list = (sessionKey) => made.curator_memory_list({ workspaceDir, sessionKey }).execute("1", {});
const replies = await Promise.all(["agent:main:main", "agent:main:slack:channel:1"].map(list));
console.log(JSON.stringify([Object.keys(made), ...replies.map((reply) => reply.content[0].text)]));
"""


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_installed_plugin_registers_and_calls_the_tools(scratch, home):
    invoke("install", "openclaw")
    config = json.loads((home / ".openclaw/openclaw.json").read_text())["plugins"]["entries"]["curator"]
    given = [str(home / ".openclaw/curator-plugin"), config["config"]["command"], str(faulty(scratch).root)]
    node = ["node", "--input-type=module", "-e", PLUGIN_DRIVER, json.dumps(given)]
    names, private, group = json.loads(subprocess.run(node, capture_output=True, check=True).stdout)
    assert names == [f"curator_{name}" for name in TOOLS]
    assert "Hollin" in private and "Hollin" not in group


def test_the_plugin_ships_the_current_definitions(home):
    invoke("install", "openclaw")
    plugin = home / ".openclaw/curator-plugin"
    remedy = "run `curator tools > curator/hosts/openclaw/plugin/tools.json`"
    assert (plugin / "tools.json").read_text() == invoke("tools").stdout, remedy
    declared = json.loads((plugin / "openclaw.plugin.json").read_text())["contracts"]["tools"]
    assert declared == [f"curator_{name}" for name in TOOLS]
