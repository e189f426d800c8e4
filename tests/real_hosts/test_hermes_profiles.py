"""The real Hermes with two profiles, in a project that has only CLAUDE.md and Cursor's rules."""

import json
from contextlib import closing

from builders import Scratch
from drivers import Hermes
from owner import CHANGE, OUTDATED, move_in


def test_hooks_follow_the_profile_in_which_hermes_runs(installs, tmp_path):
    with closing(Hermes(installs, tmp_path)) as host:
        usual, work = host.root, host.root / "profiles/work"
        host.remember(["The heron-shop till closes at six."])
        Scratch(work).write({"config.yaml": host.settings.read_text()})
        host.root, host.memory = work, work / "memories/MEMORY.md"
        move_in(host, {12: CHANGE})
        host.sandbox.run(host.program, "profile", "use", "work")
        host.curator("install", "hermes")
        host.curator("run")
        assert "curator" not in host.settings.read_text()
        assert "6543 instead of 5432" in json.dumps(host.say("Hello."))

        host.curator("install", "hermes", "--profile", "default")
        files = {"CLAUDE.md": "Indent with three spaces.\n", ".cursorrules": "Indent with five spaces.\n"}
        project = Scratch(host.sandbox.home / "project").write(files).root
        seen = len(host.sandbox.requests())
        host.sandbox.run(host.program, "-p", "default", "chat", "-Q", "-q", "Hello.", cwd=project)
        sent = json.dumps(host.sandbox.requests()[seen:])
        assert "three spaces" in sent and "five spaces" not in sent
        assert "heron-shop" in sent and OUTDATED not in sent and "6543" not in sent
        assert str(project) in {firing["workspace"] for firing in host.firings()}

        host.sandbox.run(host.program, "-p", "default", "chat", "-Q", "-q", "Hello.")
        turns = [firing for firing in host.firings() if firing["chokepoint"] != "refresh"]
        assert turns[-1]["workspace"] == str(usual)
