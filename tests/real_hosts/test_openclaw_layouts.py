"""What we say OpenClaw loads, against what it sends. A turn is slow, so cases combine layouts."""

import json
import re
import sys
from contextlib import closing
from typing import NamedTuple

import pytest
from builders import Scratch
from drivers import OpenClaw


class Case(NamedTuple):
    files: dict
    """Below the home folder. BASE stands for the keys that reach the mock, and MODEL for its defaults."""
    workspace: str
    agent: str = "main"
    variables: dict = {}  # noqa: RUF012
    flags: tuple = ()
    is_whole: bool = False
    is_installed: bool = False


CASES = {
    "a profile, JSON5, and an agent's own limit of 50,000, with the plugin": Case(
        {
            ".openclaw/openclaw.json": "{agents: {defaults: {bootstrapMaxChars: 3000}}}",
            ".openclaw-work/openclaw.json": """// The owner's.
                {BASE, agents: {
                  defaults: {MODEL, bootstrapMaxChars: 0x1000},
                  entries: {main: {name: 'it\\'s me', bootstrapMaxChars: 5e4,},},
                }}""",
        },
        ".openclaw-work/workspace",
        variables={"OPENCLAW_PROFILE": "work"},
        flags=("--profile", "work"),
        is_whole=True,
        is_installed=True,
    ),
    "OPENCLAW_HOME, $include, agentDir, and a second agent's own total": Case(
        {
            "moved/.openclaw/openclaw.json": "{BASE, agents: {$include: './parts/agents.json5'}}",
            "moved/.openclaw/parts/agents.json5": """{
                $include: ['defaults.json5'], ownership: 'explicit',
                defaults: {workspace: '~/fleet', systemAgent: {agentId: 'wren'}},
                entries: {main: {}, wren: {agentDir: '~/wren-state', bootstrapTotalMaxChars: 14000}},
            }""",
            "moved/.openclaw/parts/defaults.json5": "{defaults: {MODEL, bootstrapMaxChars: 25000}}",
        },
        "moved/fleet/wren",
        agent="wren",
        variables={"OPENCLAW_HOME": "{home}/moved"},
    ),
    "OPENCLAW_WORKSPACE_DIR, and a profile that is only a variable": Case(
        {".openclaw/openclaw.json": "{BASE, agents: {defaults: {MODEL, bootstrapMaxChars: 0x2000}}}"},
        "desk",
        variables={"OPENCLAW_WORKSPACE_DIR": "{home}/desk", "OPENCLAW_PROFILE": "lab"},
    ),
}
ENTRIES = {
    name: [
        f"- {name[0]}{number:03} The crate with this number stands in aisle {number} of the hall."
        for number in range(count)
    ]
    for name, count in {"SOUL.md": 30, "USER.md": 90, "MEMORY.md": 520}.items()
}
SAY_WHAT_IS_LOADED = """
import json
from curator.context.prompt.host_view import loaded_text
from curator.workspace import find_workspace
found = find_workspace()
print(json.dumps([str(found.root), loaded_text(found), [*found.problems]]))
"""
COUNT_SESSIONS = "import curator; print(curator.scan().transcripts.sessions)"


def whole_entries(text, *names):
    return {entry[2:6] for name in names for entry in ENTRIES[name] if entry in text}


def lay_out(host, case):
    home, config = host.sandbox.home, json.loads(host.settings.read_text())
    keys = {"MODEL": json.dumps(config.pop("agents")["defaults"])[1:-1], "BASE": json.dumps(config)[1:-1]}
    host.settings.unlink()
    files = {name: re.sub("BASE|MODEL", lambda key: keys[key[0]], text) for name, text in case.files.items()}
    Scratch(home).write(files)
    Scratch(home / case.workspace).write({name: "\n".join(lines) + "\n" for name, lines in ENTRIES.items()})
    host.sandbox.env |= {name: value.format(home=home) for name, value in case.variables.items()}
    host.root = home


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_what_we_say_is_loaded_is_what_openclaw_sends(installs, tmp_path, case):
    with closing(OpenClaw(installs, tmp_path)) as host:
        lay_out(host, case)
        if case.is_installed:
            host.curator("install", "openclaw")
            host.curator("run")
        root, said, problems = json.loads(host.sandbox.run(sys.executable, "-c", SAY_WHAT_IS_LOADED))
        assert (root, problems) == (str(host.sandbox.home / case.workspace), [])

        turn = ("agent", "--local", "--session-key", f"agent:{case.agent}:main", "-m", "Hello.")
        host.sandbox.run(host.program, *case.flags, *turn)
        sent = json.dumps([request for request in host.sandbox.requests() if request.get("tools")])

        assert (len(whole_entries(sent, "MEMORY.md")) == 520) == case.is_whole
        if case.is_installed:
            # The plugin picks whole entries of USER.md, where the host alone would cut out its middle.
            assert whole_entries(sent, "MEMORY.md", "SOUL.md") == whole_entries(said, "MEMORY.md", "SOUL.md")
            assert "start" in {firing["chokepoint"] for firing in host.firings() if not firing["error"]}
        else:
            ours, theirs = whole_entries(said, *ENTRIES), whole_entries(sent, *ENTRIES)
            # The length of the host's marker varies, which may move each end of a cut by a line.
            assert ours <= theirs and len(theirs - ours) <= 2
        assert host.sandbox.run(sys.executable, "-c", COUNT_SESSIONS) == "1\n"
