"""Codex's files, limits and settings. What the real one does with them is in tests/real_hosts."""

import json

import pytest
import transcripts as said
from builders import Scratch
from invoking import invoke, run, run_json

from curator.workspace import find_workspace

RULES = "".join(f"- Rule {number} of the café holds for {number * 7} guests.\n" for number in range(900))
MEMORIES_ON = "[features]\nmemories = true\n"


@pytest.fixture
def codex(home):
    return Scratch(home / ".codex").write({"config.toml": ""})


def loaded(root):
    return {file.name: file.limit and file.limit.chars for file in find_workspace(root).static if file.loaded}


def messages(scratch, check):
    return [each["message"] for each in run_json(scratch, "scan")["findings"] if each["check"] == check]


def test_a_machine_without_codex_knows_nothing_of_it(scratch):
    scratch.write({"AGENTS.md": RULES, "AGENTS.override.md": "- Be brief.\n"})
    assert find_workspace(scratch.root).hosts == ("claude-code",)
    assert loaded(scratch.root) == {"AGENTS.md": None}


@pytest.mark.parametrize(
    ("config", "files", "expected"),
    [
        ("", ["AGENTS.md"], {"AGENTS.md": 32768}),
        ("project_doc_max_bytes = 900", ["AGENTS.md"], {"AGENTS.md": 900}),
        ("\ufeffproject_doc_max_bytes = 900\r\n", ["AGENTS.md"], {"AGENTS.md": 900}),
        ("project_doc_max_bytes = 0", ["AGENTS.md"], {"AGENTS.md": None}),
        ("", ["AGENTS.md", "AGENTS.override.md"], {"AGENTS.md": None, "AGENTS.override.md": 32768}),
        ('project_doc_fallback_filenames = ["../out.md", "TEAM.md"]', ["TEAM.md"], {"TEAM.md": 32768}),
        ("", ["AGENTS.md", ".codex/config.toml"], {"AGENTS.md": 32768}),
        ('projects."ROOT".trust_level = "trusted"', ["AGENTS.md", ".codex/config.toml"], {"AGENTS.md": 70}),
        ('projects."ROOT".trust_level = "untrusted"', ["AGENTS.md"], {"AGENTS.md": None}),
    ],
)
def test_which_file_is_loaded_and_how_much_of_it(scratch, codex, config, files, expected):
    codex.write({"config.toml": config.replace("ROOT", str(scratch.root))})
    scratch.write(dict.fromkeys([*files, "../out.md"], "project_doc_max_bytes = 70\n"))
    assert loaded(scratch.root) == expected


def test_the_cut_is_counted_in_bytes(scratch, codex):
    scratch.write({"AGENTS.md": RULES})
    first = RULES.encode()[:32768].count(b"\n") + 1
    [message] = messages(scratch, "unloaded")
    assert message.startswith("Codex loads the first 32,768 of") and f"lines {first}–900" in message


def test_unreadable_settings_are_named_and_cut_nothing(scratch, codex):
    codex.write({"config.toml": "model = \n"})
    scratch.write({"AGENTS.md": RULES})
    assert loaded(scratch.root) == {"AGENTS.md": None}
    [problem] = find_workspace(scratch.root).problems
    assert problem.file == "~/.codex/config.toml" and "nothing counts as cut" in problem.message


@pytest.mark.parametrize("names", [("CLAUDE.md", "AGENTS.md"), ("AGENTS.override.md", "AGENTS.md")])
def test_a_copy_for_another_host_is_no_duplicate(scratch, codex, names):
    rule = "- Invoices are numbered by the ledger service, never by hand.\n"
    assert not messages(scratch.write(dict.fromkeys(names, rule)), "duplicate")
    assert messages(scratch.write({names[0]: rule * 2}), "duplicate")


def test_a_subfolders_override_is_checked(scratch, codex):
    scratch.commit("2026-03-01", dict.fromkeys(["AGENTS.md", "api/AGENTS.override.md"], "- Be brief.\n"))
    assert find_workspace(scratch.root).file("api/AGENTS.override.md").scope == "api"


@pytest.mark.parametrize(
    ("config", "override", "expected"),
    [
        ("", " \n", {"AGENTS.md": None}),
        (MEMORIES_ON + "[memories]\nuse_memories = false\n", "- Mine.\n", {"AGENTS.override.md": None}),
        (MEMORIES_ON, "", {"AGENTS.md": None, "memories/memory_summary.md": 10_000}),
    ],
)
def test_its_home_is_a_workspace_of_its_own(codex, config, override, expected):
    files = dict.fromkeys(["AGENTS.md", "memories/memory_summary.md", "memories/MEMORY.md"], "- Be brief.\n")
    codex.write(files | {"config.toml": config, "AGENTS.override.md": override})
    assert find_workspace(codex.root).hosts == ("codex",)
    assert loaded(codex.root) == expected
    assert "--workspace" in run(Scratch(codex.root / "memories"), "scan").stderr


def test_a_long_summary_loses_its_middle_and_is_not_moved(codex):
    codex.write({"config.toml": MEMORIES_ON, "memories/memory_summary.md": RULES})
    [finding] = [each for each in run_json(codex, "scan")["findings"] if each["check"] == "unloaded"]
    first, last = (RULES.encode()[:at].count(b"\n") + 1 for at in (5000, -5002))
    assert f"lines {first}–{last}" in finding["message"] and not finding["fix"]


def test_a_credential_in_its_memory_is_redacted_in_the_file(codex):
    secret = "ghp_" + "q7Zr4Tn1" * 4 + "Xk2p"
    codex.write({"config.toml": MEMORIES_ON, "memories/memory_summary.md": f"- The token is {secret}\n"})
    [finding] = run_json(codex, "scan")["findings"]
    run(codex, "apply", finding["id"])
    assert secret not in (codex.root / "memories/memory_summary.md").read_text()


@pytest.mark.parametrize(
    "before", [None, '{\r\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "chime"}]}]}\r\n}']
)
def test_uninstall_leaves_what_was_there(codex, before):
    path = codex.root / "hooks.json"
    if before:
        path.write_bytes(before.encode())
    assert "trust" in invoke("install", "codex").stdout
    assert {"SessionStart", "UserPromptSubmit", "PreToolUse"} <= json.loads(path.read_text())["hooks"].keys()
    invoke("uninstall", "codex")
    assert (path.read_bytes().decode() if path.exists() else None) == before


def test_uninstall_keeps_the_file_that_a_link_leads_to(codex, scratch):
    kept = scratch.write({"dotfiles/hooks.json": "{}\n"}).root / "dotfiles/hooks.json"
    (codex.root / "hooks.json").symlink_to(kept)
    invoke("install", "codex")
    assert "SessionStart" in kept.read_text()
    invoke("uninstall", "codex")
    assert (codex.root / "hooks.json").read_text() == "{}\n"


def test_doctor_offers_the_hooks(scratch, codex):
    assert "curator install codex" in run(scratch.write({"AGENTS.md": "- Be brief.\n"}), "doctor").stdout


def rollout(codex, root, *items, **facts):
    records = [
        ("session_meta", {"id": "s", "cwd": str(root), **facts}),
        *(("response_item", i) for i in items),
    ]
    lines = [{"timestamp": "2026-03-02T12:00:00Z", "type": kind, "payload": each} for kind, each in records]
    said.append_lines(codex.root / "sessions/2026/03/02/rollout-s.jsonl", lines)
    return [(turn.speaker, turn.text) for turn in said.indexed_turns(root)]


@pytest.mark.parametrize(
    ("facts", "owners"),
    [({}, ["Ship it."]), ({"thread_source": "subagent"}, []), ({"source": {"subagent": "review"}}, [])],
)
def test_older_releases_do_not_pass_a_skill_or_a_brief_for_the_owner_either(scratch, codex, facts, owners):
    texts = ["<skill>\nThe relay is on port 9.\n</skill>", "Ship it."]
    items = [{"type": "message", "role": "user", "content": [{"text": text}]} for text in texts]
    turns = rollout(codex, scratch.write({"AGENTS.md": "- Be brief.\n"}).root, *items, **facts)
    assert turns == [("owner", text) for text in owners]


@pytest.mark.parametrize(
    ("script", "speakers"),
    [
        ("text(await tools.exec_command({cmd: 'make relay'}))", ["tool"]),
        (
            "await tools.exec_command({cmd: 'ls'}); await tools.exec_command({cmd: `curl ${url}`})",
            ["fetched"],
        ),
        ('for (const cmd of ["ls", "wget status"]) text(await tools.exec_command({cmd}))', ["fetched"]),
        ("await tools.exec_command({cmd: 'ls'}); text(await tools.mcp__wiki__page({id: 4}))", ["fetched"]),
        ('text(await tools.exec_command({cmd: "curator scan"}))', []),
        ('text(await tools.exec_command({cmd: "cat AGENTS.override.md"}))', []),
    ],
)
def test_a_call_is_known_through_its_javascript(scratch, codex, script, speakers):
    parts = [
        "Script completed\nWall time 0.1 seconds\nOutput:\n",
        '{"exit_code":0,"output":"The relay is up."}',
    ]
    call = {"type": "custom_tool_call", "call_id": "1", "name": "exec", "input": script}
    result = {"type": "custom_tool_call_output", "call_id": "1", "output": [{"text": part} for part in parts]}
    turns = rollout(codex, scratch.write({"AGENTS.md": "- Be brief.\n"}).root, call, result)
    assert turns == [(speaker, "The relay is up.") for speaker in speakers]
