"""nanobot has no hooks, so only its files and transcripts are tested."""

import json
from contextlib import closing

from builders import Scratch
from drivers import Nanobot
from record import record
from recorded_conversation import assert_read_rightly

from curator.workspace import find_workspace

NAMES = ("AGENTS.md", "SOUL.md", "USER.md", "IDENTITY.md", "TOOLS.md", "HEARTBEAT.md", "memory/MEMORY.md")


def test_what_is_said_to_load_is_what_the_model_gets_whole(installs, tmp_path_factory, monkeypatch):
    texts = {name: "".join(f"- Fact {at} of {name}.\n" for at in range(3)) for name in NAMES}
    texts["memory/MEMORY.md"] = "".join(f"- Shelf {at} holds the oolong.\n" for at in range(3000))
    with closing(Nanobot(installs, tmp_path_factory.mktemp("nanobot"))) as host:
        Scratch(host.root).write(texts)
        sent = json.dumps(host.say("Hello.")[0])
    monkeypatch.setenv("HOME", str(host.sandbox.home))
    monkeypatch.chdir(host.sandbox.home)
    static = find_workspace().static
    assert not any(file.limit for file in static)
    assert {file.name: file.loaded for file in static} == {
        name: json.dumps(text.strip())[1:-1] in sent for name, text in texts.items()
    }


def test_the_conversation_is_found_and_read(installs, tmp_path_factory, monkeypatch):
    with closing(Nanobot(installs, tmp_path_factory.mktemp("nanobot"))) as host:
        record(host, with_curator=False)
    monkeypatch.setenv("HOME", str(host.sandbox.home))
    assert_read_rightly(host.root, can_search=False)
