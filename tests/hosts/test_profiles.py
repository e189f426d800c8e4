"""OpenClaw's and Hermes's profiles, agents and settings are taken as the hosts take them."""

import json
import subprocess
import sys

import pytest
from builders import Scratch
from invoking import invoke, run, run_json

from curator.hosts.common.json_text import JsonText
from curator.workspace import find_workspace

CONFIG, WORK = ".openclaw/openclaw.json", ".openclaw-work/openclaw.json"
SOUL = {"SOUL.md": "- The kiln is in the yard.\n"}
LONG = "".join(f"- Crate {number} of the glaze order stands in aisle {number}.\n" for number in range(520))
TWO = "{agents: {entries: {ash: {}, wren: {default: true, bootstrapMaxChars: 700}}}}"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(Scratch(tmp_path / "elsewhere").write({"x": ""}).root)


def limits(workspace):
    limit = workspace.at_hand[0].limit
    return limit and (limit.chars, limit.total)


def hook(host, event, *options):
    command = [sys.executable, *options, "-m", "curator", "hook", host]
    return subprocess.run(command, input=json.dumps(event), capture_output=True, text=True, check=True)


def bootstrap(root, *options):
    event = {"hook_event_name": "agent:bootstrap", "sessionKey": "agent:main:main", "workspaceDir": str(root)}
    return hook("openclaw", event, *options)


@pytest.mark.parametrize(
    ("files", "variables", "place", "expected"),
    [
        ({CONFIG: TWO}, {}, ".openclaw/workspace", (700, 60_000)),
        (
            {CONFIG: "{agents: {list: [{id: 'a', bootstrapTotalMaxChars: 0x100}, {id: 'b'}]}}"},
            {},
            ".openclaw/workspace",
            (20_000, 256),
        ),
        ({CONFIG: "{agents: {defaults: {workspace: '~/it\\'s'}}}"}, {}, "it's", (20_000, 60_000)),
        ({CONFIG: "{}", WORK: TWO}, {"OPENCLAW_PROFILE": "work"}, ".openclaw-work/workspace", (700, 60_000)),
        ({CONFIG: TWO}, {"OPENCLAW_PROFILE": "work"}, ".openclaw-work/workspace", (700, 60_000)),
        ({f"a/{CONFIG}": TWO}, {"OPENCLAW_HOME": "~/a"}, "a/.openclaw/workspace", (700, 60_000)),
        ({CONFIG: TWO}, {"OPENCLAW_WORKSPACE_DIR": "{home}/desk"}, "desk", (700, 60_000)),
        (
            {CONFIG: "{agents: {defaults: {workspace: '${DESKS}/a'}}}"},
            {"DESKS": "{home}/desks"},
            "desks/a",
            (20_000, 60_000),
        ),
        (
            {
                CONFIG: "{$include: ['a/b.json'], agents: {defaults: {bootstrapMaxChars: 800}}}",
                ".openclaw/a/b.json": "{agents: {$include: 'c.json'}}",
                ".openclaw/a/c.json": "{defaults: {bootstrapMaxChars: 5, bootstrapTotalMaxChars: 900}}",
            },
            {},
            ".openclaw/workspace",
            (800, 900),
        ),
    ],
)
def test_the_place_and_the_limits(home, monkeypatch, files, variables, place, expected):
    Scratch(home).write(files)
    Scratch(home / place).write(SOUL)
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(home=home))
    found = find_workspace()
    assert (found.root, limits(found), found.problems) == (home / place, expected, [])


def test_a_workspace_has_the_limits_of_the_largest_agent_that_uses_it_in_any_profile(home):
    entries = "a: {workspace: '~/desk'}, b: {workspace: '~/desk', bootstrapMaxChars: 50000}"
    Scratch(home).write(
        {CONFIG: TWO, WORK: f"{{agents: {{entries: {{{entries}}}}}}}", "desk/MEMORY.md": LONG}
    )
    found = find_workspace(home / "desk")
    assert (found.hosts, limits(found)) == (("openclaw",), (50_000, 60_000))


def test_notices_of_missing_files_take_from_the_total(home):
    Scratch(home).write({CONFIG: "{agents: {defaults: {bootstrapTotalMaxChars: 5000}}}"})
    root = (
        Scratch(home / ".openclaw/workspace").write({"MEMORY.md": LONG, "AGENTS.md": "", "SOUL.md": ""}).root
    )
    room = find_workspace().file("MEMORY.md").limit.fit(LONG).room
    assert room == 5000 - sum(
        len(f"[MISSING] Expected at: {root}/{name}.md") for name in ("IDENTITY", "BOOTSTRAP")
    )


def test_the_hook_follows_a_changed_limit_and_reads_json5_once(home):
    workspace = Scratch(home / ".openclaw/workspace").write({**SOUL, "MEMORY.md": LONG})
    config = "{token: 'hush-hush', agents: {entries: {main: {bootstrapMaxChars: %d}}}}"
    for chars, is_cut in ((20_000, True), (50_000, False)):
        Scratch(home).write({CONFIG: config % chars})
        assert invoke("run", "--workspace", workspace.root).exit_code == 0
        done = bootstrap(workspace.root, "-X", "importtime")
        assert ("Crate" in done.stdout) == is_cut
        assert "curator.hosts.openclaw.config" in done.stderr and "pyjson5" not in done.stderr
    [saved] = find_workspace().cache_dir.parent.glob("openclaw-agents-*")
    assert "hush" not in saved.read_text()


@pytest.mark.parametrize("config", ["{\n broken", "[]", "{$include: 'gone'}", "{$include: 'openclaw.json'}"])
@pytest.mark.parametrize("own_files", [SOUL, {}])
def test_unreadable_settings_are_named_and_cut_nothing(home, scratch, config, own_files):
    key = "sk-ant-api03-" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7" * 3
    Scratch(home).write({CONFIG: config})
    scratch.write({**own_files, "MEMORY.md": f"{LONG}- The key is {key}\n"})
    prompt = run(scratch, "prompt")
    assert LONG in prompt.stdout and key not in prompt.stdout
    assert "openclaw.json" in prompt.stderr and "limits are unknown" in prompt.stderr
    assert "limits are unknown" in json.dumps(run_json(scratch, "scan")["problems"])
    doctor = json.dumps(run_json(scratch, "doctor")["setup"])
    assert doctor.count("limits are unknown") == 1 and "every file whole" not in doctor


def test_every_command_names_the_agents_and_takes_the_hosts_choice(home):
    Scratch(home).write({CONFIG: TWO, WORK: "{}"})
    places = [".openclaw/workspace", ".openclaw/workspace-ash", ".openclaw-work/workspace"]
    *_, work = [Scratch(home / place).write(SOUL) for place in places]
    for command in (["setup", "--dry-run"], ["install", "openclaw"], ["doctor"], ["status"]):
        said = " ".join(invoke(*command).stdout.split())
        for name in ("default, agent wren", "default, agent ash", "work, agent main"):
            assert f"OpenClaw profile {name}" in said, command
    assert "curator" in (home / CONFIG).read_text() and (home / WORK).read_text() == "{}"
    assert [each["agent"] for each in run_json(work, "status")["agents"] if each["default"]] == ["wren"]

    mend = "curator install openclaw --profile work"
    assert mend in [item["command"] for item in run_json(work, "doctor")["setup"]]
    assert "(profile work)" in invoke("setup", "--dry-run", "--workspace", work.root).stdout
    invoke(*mend.split()[1:])
    assert str(home / ".openclaw-work/curator-plugin") in (home / WORK).read_text()
    assert mend not in [item["command"] for item in run_json(work, "doctor")["setup"]]
    invoke("uninstall", "openclaw", "--profile", "work")
    assert "curator" in (home / CONFIG).read_text() and (home / WORK).read_text() == "{}"
    assert "it has default, work" in invoke("install", "openclaw", "--profile", "play").stderr


@pytest.mark.parametrize(
    ("config", "included", "changed"),
    [
        ("{plugins: {$include: 'p.json5'}}", "{allow: ['a']}", "p.json5"),
        ("{$include: 'p.json5'}", "{plugins: {allow: ['a']}}", "openclaw.json"),
    ],
)
def test_installing_beside_an_include(home, config, included, changed):
    files = {"openclaw.json": config, "p.json5": included}
    state = Scratch(home / ".openclaw").write(files).root
    invoke("install", "openclaw")
    assert [name for name in files if (state / name).read_text() != files[name]] == [changed]
    keys = ("allow",) if changed == "p.json5" else ("plugins", "allow")
    assert "curator" in JsonText((state / changed).read_text()).items(*keys)
    invoke("uninstall", "openclaw")
    assert {name: (state / name).read_text() for name in files} == files


@pytest.fixture
def hermes(home):
    files = {"memories/MEMORY.md": "The kiln is hot.", "profiles/work/memories/MEMORY.md": "Shop opens."}
    return Scratch(home / ".hermes").write(files)


def test_hermess_active_profile(hermes, monkeypatch):
    work = hermes.write({"active_profile": "work\n"}).root / "profiles/work"
    assert find_workspace().root == work
    assert "Hermes profile default" in invoke("install", "hermes").stdout
    assert list(hermes.root.rglob("config.yaml")) == [work / "config.yaml"]
    # A session that began in the default profile stays there.
    monkeypatch.setenv("HERMES_SESSION_ID", "1")
    assert find_workspace().root == hermes.root


@pytest.mark.parametrize(
    ("files", "loaded"),
    [
        ({"CLAUDE.md": "A.", ".cursorrules": "B."}, ["CLAUDE.md"]),
        ({"AGENTS.md": "\n", "CLAUDE.md": "A."}, ["CLAUDE.md"]),
        ({"AGENTS.md": "A.", "CLAUDE.md": "B."}, ["AGENTS.md"]),
        ({".cursorrules": "A.", ".cursor/rules/b.mdc": "B."}, [".cursorrules", ".cursor/rules/b.mdc"]),
    ],
)
def test_hermes_loads_the_first_kind_of_instructions(hermes, scratch, files, loaded):
    found = find_workspace(scratch.write(files).root)
    paths = {path for path in found.paths_loaded_by("hermes") if path.is_relative_to(scratch.root)}
    assert paths == {scratch.root / name for name in loaded}


def test_a_projects_journal_stays_its_own_when_hermes_reads_its_claude_md(hermes, scratch):
    (hermes.root / "memories/.curator").mkdir(0o700)
    found = find_workspace(scratch.write({"CLAUDE.md": "A."}).root)
    assert ("hermes" in found.hosts, found.state_dir) == (True, scratch.root / ".curator")


def test_hermes_is_told_of_a_fault_in_claude_md(hermes, scratch):
    scratch.commit("2026-03-01", {"CLAUDE.md": "- Bounces are parsed in `src/bounce.py`.\n"})
    scratch.commit("2026-03-02", {"src/bounce.py": "LIMIT = 3\n", "src/send.py": "HOURLY = True\n"})
    scratch.commit("2026-03-09", {"src/bounce.py": None})
    invoke("run", "--workspace", scratch.root)
    extra = {"platform": "cli", "is_first_turn": True, "user_message": "Hello."}
    event = {"hook_event_name": "pre_llm_call", "session_id": "1", "cwd": str(scratch.root), "extra": extra}
    assert "src/bounce.py was deleted" in hook("hermes", event).stdout
