"""The real OpenClaw calls curator's tools as the plugin's own."""

from drivers import call
from owner import KNOWN, QUESTION, RECORDED
from test_real_hosts import SOLUTION, lived_in, text

from curator.hosts.openclaw.trust import trust_of


def native(tool, **arguments):
    """OpenClaw offers a plugin's tools through its own `tool_call`."""
    return call("tool_call", id=f"curator_{tool}", args=arguments)


def test_openclaw_calls_a_native_tool_and_a_group_gets_nothing_from_it(installs, tmp_path, monkeypatch):
    search = native("evidence_search", query=QUESTION)
    with lived_in("openclaw", installs, tmp_path) as host:
        host.curator("install", "openclaw")
        host.start()
        sent = host.say("Go ahead.", search, native("memory_record", text=RECORDED), "Done.")
        assert SOLUTION not in text(sent[0])
        assert SOLUTION in text(sent[1])
        assert RECORDED in host.memory.read_text()

        # After an MCP call, this write would make OpenClaw distrust the file.
        host.say("Go on.", search, *host.add_to_memory("Tea is at four."), "Saved.")
        monkeypatch.setenv("OPENCLAW_STATE_DIR", str(host.settings.parent))
        assert trust_of(host.root, "MEMORY.md", host.memory.read_bytes()) == "trusted"

        host.new_session("telegram:group")
        sent = text(host.say("Go ahead.", search, native("memory_list"), "Done."))
        assert "not a private session" in sent
        assert [private for private in (SOLUTION, KNOWN, RECORDED) if private in sent] == []
