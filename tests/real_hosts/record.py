"""Has a real host write its transcripts of one invented conversation, to test the readers against.

PYTHONPATH=tests/support python tests/real_hosts/record.py INSTALLS HOST FOLDER [--with-curator]
"""

import argparse
from contextlib import closing
from pathlib import Path

from drivers import HOSTS, Nanobot, call
from mock_model import PAGE, URL
from owner import CHANGE, FIX, KNOWN, QUESTION, move_in

LONG_MESSAGE = "I switched the heron-billing queue from RabbitMQ to NATS. " + " ".join(
    f"Step {number} of the migration drained one more consumer and checked its backlog."
    for number in range(30)
)
GROUP_MESSAGE = "I moved the kestrel-docs deploy from Fridays to Mondays."
OWN_TOOLS = {
    "claude-code": [call("WebSearch", query="ferry-ledger status"), PAGE],
    "codex": [],
    "gemini": [
        call("google_web_search", query="ferry-ledger status"),
        PAGE,
        call("invoke_agent", agent_name="generalist", prompt="Check that the relay runs on NATS."),
        call("complete_task", result={"response": "It runs on NATS."}),
    ],
    "hermes": [call("session_search", query="heron-billing")],
    "nanobot": [call("grep", pattern="orders-lumen", path="memory")],
    "openclaw": [
        call("tool_call", id="memory_search", args={"query": "orders-lumen bulkExport"}),
        call("tool_call", id="web_fetch", args={"url": f"{URL}/page"}),
    ],
}


def converse(host):
    host.say(CHANGE, f"Noted. My memory says: {KNOWN}")
    host.say(LONG_MESSAGE, "That was a long migration.")
    if host.name == "hermes":
        # Its search leaves out the current session.
        host.new_session()
    host.say(
        QUESTION,
        host.read(host.memory),
        host.read(host.root / "absent.txt"),
        host.shell("cat absent.txt"),
        host.shell(f"curl --silent {URL}/page"),
        *OWN_TOOLS[host.name],
        *host.add_to_memory("The heron-billing queue runs on NATS."),
        "You lowered the batch size.",
    )
    host.compact()
    host.say("Thanks, that is all.", "Goodbye.")
    if host.name == "openclaw":
        host.new_session("telegram:group")
        host.say(GROUP_MESSAGE, "Mondays it is.")


def record(host, with_curator):
    move_in(host, {9: FIX})
    if with_curator:
        host.curator("install", host.name)
        host.curator("calibrate")
        host.curator("prompt")
    host.start()
    converse(host)


if __name__ == "__main__":
    hosts = HOSTS | {Nanobot.name: Nanobot}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("installs", type=Path)
    parser.add_argument("host", choices=hosts)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--with-curator", action="store_true", help="install the hooks first")
    given = parser.parse_args()
    given.folder.mkdir(parents=True)
    with closing(hosts[given.host](given.installs.resolve(), given.folder.resolve())) as started:
        record(started, given.with_curator)
