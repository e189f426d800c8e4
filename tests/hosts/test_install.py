import json
import random
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml
from builders import Scratch
from invoking import invoke

from curator.hosts.common.json_text import JsonText

CLAUDE, OPENCLAW, HERMES = ".claude/settings.json", ".openclaw/openclaw.json", ".hermes/config.yaml"
OWN_HOOK = {"hooks": [{"type": "command", "command": "notify-send hi"}]}
OWNED = [
    ("claude-code", CLAUDE, json.dumps({"model": "m", "hooks": {"SessionStart": [OWN_HOOK]}}, indent=4)),
    ("claude-code", CLAUDE, '{\r\n\t"model": "é"\r\n}\r\n'),
    ("claude-code", CLAUDE, '{"model":"m"}'),
    ("gemini", ".gemini/settings.json", '// Mine.\r\n{\r\n  "ui": {"theme": "é"} /* why */\r\n}\r\n'),
    ("openclaw", OPENCLAW, "// Mine.\n{\n  gateway: { mode: 'local' }, // why\n  a: 'http://b' // last\n}\n"),
    ("openclaw", OPENCLAW, "{\n  plugins: {\n    allow: ['a'],\n    load: { paths: ['/a',], },\n  },\n}\n"),
    ("hermes", HERMES, "# Mine.\nmodel: {default: m1}  # why\n"),
    ("hermes", HERMES, "hooks:\n    pre_llm_call:\n    - command: mine  # why\n\n# Next.\nmodel: é\n"),
    ("hermes", HERMES, "hooks:\r\n  on_session_end:\r\n    - command: mine\r\nmodel: m1\r\n"),
]


@pytest.mark.parametrize(("host", "name", "text"), OWNED)
def test_installing_twice_and_uninstalling_gives_the_same_bytes_back(home, host, name, text):
    path = Scratch(home).write({name: text}).root / name
    path.chmod(0o640)
    assert "+ " in invoke("install", host, "--dry-run").stdout.replace("\t", " ")
    assert path.read_bytes() == text.encode()
    assert "Installed" in invoke("install", host).stdout
    installed = path.read_bytes()
    assert b"curator" in installed
    assert "Already installed" in invoke("install", host).stdout
    assert path.read_bytes() == installed
    assert "Removed" in invoke("uninstall", host).stdout
    assert "Not installed" in invoke("uninstall", host).stdout
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (text.encode(), 0o640)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("hooks", ["hooks: {}", "hooks:", "hooks:\n  pre_llm_call: [{command: mine}]"])
def test_hermess_hooks_in_other_styles(home, hooks):
    path = Scratch(home).write({HERMES: f"a: 1 # one\n{hooks}\n# two\nb: 2"}).root / HERMES
    own = yaml.safe_load(hooks)["hooks"] or None
    invoke("install", "hermes")
    assert yaml.safe_load(path.read_text())["hooks"]["pre_llm_call"][-1]["command"].endswith("hook hermes")
    invoke("uninstall", "hermes")
    assert yaml.safe_load(path.read_text()).get("hooks") == own
    assert "a: 1 # one\n" in path.read_text() and "# two\nb: 2" in path.read_text()


def test_the_installed_command_runs_without_a_path_and_replaces_an_older_one(home, tmp_path):
    older = {"hooks": [{"type": "command", "command": "/gone/bin/curator hook claude-code"}]}
    Scratch(home).write({CLAUDE: json.dumps({"hooks": {"SessionStart": [older]}})})
    pinned = Scratch(tmp_path / "it's $mine").write({"MEMORY.md": "- The cat is called Biscuit.\n"})
    invoke("install", "claude-code", "--workspace", pinned.root)
    [group] = json.loads((home / CLAUDE).read_text())["hooks"]["SessionStart"]
    command = group["hooks"][0]["command"]
    assert Path(shlex.split(command)[0]).is_absolute()
    event, env = '{"hook_event_name": "PreCompact"}', {"HOME": str(home), "PATH": ""}
    done = subprocess.run(command, shell=True, input=event, env=env, capture_output=True, text=True)
    assert "curator:compaction:start" in done.stdout


def test_a_linked_file_stays_a_link_and_its_keys_are_not_shown(home):
    key = "sk-ant-api03-" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7" * 3
    Scratch(home).write({"dotfiles/claude.json": json.dumps({"env": {"KEY": key}}), ".claude/x": ""})
    (home / CLAUDE).symlink_to(home / "dotfiles/claude.json")
    assert key[13:30] not in invoke("install", "claude-code").stdout
    assert (home / CLAUDE).is_symlink()
    assert json.loads((home / CLAUDE).read_text()).keys() == {"env", "hooks"}


@pytest.mark.parametrize(
    ("host", "name", "content"),
    [
        ("claude-code", CLAUDE, b'{"model": '),
        ("claude-code", CLAUDE, b'{"hooks": []}'),
        ("claude-code", CLAUDE, b"\xff\xfe{}"),
        ("openclaw", OPENCLAW, b"{plugins: {load: {paths: 'a'}}}"),
        ("openclaw", OPENCLAW, b"{plugins: {$include: './plugins.json5'}}"),
        ("hermes", HERMES, b"a: [1"),
        ("hermes", HERMES, b"hooks: [a]"),
    ],
)
def test_settings_that_are_not_understood_are_left_alone(home, host, name, content):
    path = Scratch(home).write({name: content}).root / name
    done = invoke("install", host)
    assert (done.exit_code, "nothing was changed" in done.stderr) == (2, True)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (content, [path])


def test_json_edits_agree_with_the_same_edits_to_the_value():
    rng = random.Random(4)
    for _ in range(200):
        value = {
            key: rng.choice([1, "a,}", [1, 2], {"x": None}]) for key in rng.sample("abcd", rng.randrange(4))
        }
        text = JsonText(json.dumps(value, indent=rng.choice([None, 1, "\t"])))
        for key in rng.choices("abcd", k=4):
            if rng.random() < 0.5:
                text.put([key], value.setdefault(key, {"new": [1]}))
            else:
                value.pop(key, None)
                text.drop(key)
            assert json.loads(text.text) == value
