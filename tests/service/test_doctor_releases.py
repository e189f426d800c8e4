"""What doctor says once a host has moved on."""

import os
import re
from contextlib import closing
from pathlib import Path

import pytest
import transcripts as said
from builders import Scratch
from invoking import run_json
from transcripts import ClaudeCode, Hermes, OpenClaw, append_lines, connect

from curator.hosts import HOSTS

NPM = "lib/node_modules/openclaw"


def said_of(host, topic, status):
    items = run_json(Scratch(host.root), "doctor")["setup"]
    return [item["message"] for item in items if (item["topic"], item["status"]) == (topic, status)]


@pytest.fixture
def install(tmp_path, monkeypatch):
    """The program is no valid one, since it must not be run."""

    def install(name, program, files):
        prefix = Scratch(tmp_path / "prefix").write({program: "", **files}).root
        (prefix / program).chmod(0o755)
        (Scratch(tmp_path / "links").root / name).symlink_to(prefix / program)
        monkeypatch.setenv("PATH", str(tmp_path / "links"), prepend=os.pathsep)

    return install


def test_the_tested_versions_are_those_that_the_real_host_tests_install():
    script = (Path(__file__).parents[1] / "real_hosts/install.sh").read_text()
    pins = dict(re.findall(r"(?m)^(\w+)=([\d.]+)$", script))
    packages = re.findall(r'(?m)^install_host .* "(.+?)(?:@|==)\$(\w+)"', script)
    declared = {host.distribution: host.tested_version for host in HOSTS if host.tested_version}
    assert declared and declared == {package: pins[name] for package, name in packages}


@pytest.mark.parametrize(("version", "count"), [("2099.10.1-beta.2", 1), ("2026.1.30", 0), ("next", 0)])
def test_the_version_of_an_npm_package(home, install, version, count):
    manifest = f'{{"name": "openclaw", "version": "{version}"}}'
    install("openclaw", f"{NPM}/dist/cli.js", {f"{NPM}/package.json": manifest})
    notes = said_of(OpenClaw(home).remember("Be brief."), "version", "note")
    assert ["OpenClaw 2099.10.1 is newer" in note for note in notes] == [True] * count


def test_the_version_of_a_python_package(home, install):
    metadata = "lib/python3.12/site-packages/hermes_agent-0.100.0.dist-info/METADATA"
    install("hermes", "bin/hermes", {metadata: "Name: hermes-agent\nVersion: 0.100.0\n"})
    [note] = said_of(Hermes(home).remember("Be brief."), "version", "note")
    assert "Hermes 0.100.0 is newer" in note


def test_the_version_of_a_native_program_or_of_the_latest_session(home, install):
    install("claude", "claude/versions/30.0.1", {})
    host = ClaudeCode(home).remember("Be brief.")
    assert "Code 30.0.1 is newer" in said_of(host, "version", "note")[0]
    append_lines(host.transcript("s"), [{"type": "system", "sessionId": "s", "cwd": "", "version": "31.2.0"}])
    assert "Code 31.2.0 is newer" in said_of(host, "version", "note")[0]


TURN = {"type": "user", "message": {"content": "Hello."}}
RENAMED = {"type": "utterance", "words": "Hello. " * 400}
RESHAPED = {"type": "user", "message": {"parts": ["Hello."]}}


@pytest.mark.parametrize(
    ("sessions", "count"),
    [
        ([[TURN, RENAMED, RENAMED]], 1),
        ([[RENAMED]] * 3, 1),
        ([[RESHAPED]] * 3, 1),
        ([[RESHAPED]], 0),
        ([[{"type": "summary"}]] * 3, 0),
        ([[TURN, TURN, RENAMED]] * 3, 0),
        ([[TURN, RENAMED, RENAMED], [TURN]], 0),
    ],
)
def test_only_the_latest_transcripts_say_whether_they_are_understood(home, sessions, count):
    host = ClaudeCode(home).remember("Be brief.")
    for at, rows in enumerate([[TURN] * 50, *sessions]):
        facts = {"sessionId": f"s{at}", "cwd": str(host.root)}
        os.utime(append_lines(host.transcript(f"s{at}"), [row | facts for row in rows]), (1.7e9 + at,) * 2)
    assert len(said_of(host, "transcripts", "problem")) == count


def test_the_latest_session_of_a_database(home):
    host = Hermes(home).remember("Be brief.")
    sessions = [host.talk(f"2026-03-0{day}", said.owner("Hello.")) for day in range(1, 6)]
    for session, count in ((sessions[0], 0), (sessions[-1], 1)):
        with closing(connect(host.database)) as database, database:
            database.execute("UPDATE messages SET role = 'human' WHERE session_id = ?", (session,))
        assert len(said_of(host, "transcripts", "problem")) == count
