"""The novelty gate and high-stakes recall, before a tool runs."""

import shutil

import pytest
from builders import Scratch
from hooking import (
    ENTRY,
    FIX,
    MEMORY,
    claude_tool,
    hermes_says,
    hermes_tool,
    openclaw,
    set_users,
    warm_workspace,
)
from invoking import run

from curator.hosts.claude_code.stores import slug
from curator.service.hooks.writes import writes_of

REPEAT = "Never force-push to the shop repository."
RISKY = "quillpad spellcheck --crash"


@pytest.fixture
def root(scratch):
    return warm_workspace(scratch).root


def write(root, content, name="MEMORY.md"):
    return claude_tool(root, "Write", file_path=str(root / name), content=content)


def test_a_repeat_gets_advice_with_the_earlier_entry(root):
    output = write(root, f"{MEMORY}- {REPEAT}\n")
    assert f"[MEMORY.md:4] {REPEAT}" in output["additionalContext"]
    assert "permissionDecision" not in output


def test_the_owner_can_have_it_blocked_even_with_a_cold_cache(root, home):
    set_users('novelty_gate = "block"')
    shutil.rmtree(home / ".cache")
    output = claude_tool(root, "Bash", command=f'echo "- {REPEAT}" >> MEMORY.md')
    assert output["permissionDecision"] == "deny" and "MEMORY.md:4" in output["permissionDecisionReason"]
    set_users('novelty_gate = "off"')
    assert write(root, f"{MEMORY}- {REPEAT}\n") == {}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("MEMORY.md", f"{MEMORY}- {FIX}\n"),
        ("MEMORY.md", f"{MEMORY}- mailrelay listens on port 2587.\n"),
        ("MEMORY.md", MEMORY.replace(REPEAT, "Never force-push to the shop repository, ever.")),
        ("docs/rules.md", f"- {REPEAT}\n"),
    ],
    ids=["promoted from a diary", "another value", "reworded", "not memory"],
)
def test_what_is_no_repeat(root, name, content):
    set_users('novelty_gate = "block"')
    assert write(root, content, name) == {}


def test_a_diary_is_told_of_a_rediscovery_and_never_blocked(root):
    set_users('novelty_gate = "block"')
    output = write(root, f"- I just discovered that I {FIX.lower()}\n", "memory/2026-03-19.md")
    assert "memory/2026-03-01.md:1" in output["additionalContext"]


def test_an_index_line_may_repeat_its_topic_and_a_second_topic_may_not(scratch, home):
    memory = Scratch(home / ".claude/projects" / slug(scratch.root) / "memory")
    memory.write({"MEMORY.md": "- Be brief.\n", "pushing.md": f"{REPEAT}\n"})

    def add(name, content):
        return claude_tool(scratch.root, "Write", file_path=str(memory.root / name), content=content)

    assert add("MEMORY.md", f"- Be brief.\n- {REPEAT}\n") == {}
    assert "pushing.md:1" in add("git.md", REPEAT)["additionalContext"]


def test_openclaws_advice_comes_with_the_next_message_and_a_group_gets_none(root):
    call = {"toolName": "write", "params": {"path": "MEMORY.md", "content": f"{MEMORY}- {REPEAT}\n"}}
    openclaw(root, "agent:bootstrap")
    assert openclaw(None, "before_tool_call", **call) == {}
    assert "MEMORY.md:4" in openclaw(root, "before_prompt_build", prompt="thanks")["text"]
    assert openclaw(root, "before_prompt_build", prompt="thanks") == {}
    set_users('novelty_gate = "block"')
    assert openclaw(None, "before_tool_call", **call)["block"]
    assert openclaw(root, "before_tool_call", "agent:main:telegram:group:1", **call) == {}


def test_hermess_memory_tool(home, tmp_path):
    Scratch(home / ".hermes").write({"memories/MEMORY.md": f"{ENTRY}\n§\n{REPEAT}"})
    set_users('novelty_gate = "block"')
    hermes_says(tmp_path, "hello", is_first_turn=True)
    assert hermes_tool(tmp_path, "memory", action="add", target="memory", content=REPEAT)["action"] == "block"
    reworded = [{"action": "replace", "old_text": "force-push", "content": REPEAT.replace(".", ", ever.")}]
    assert hermes_tool(tmp_path, "memory", target="memory", operations=reworded) == {}


@pytest.mark.parametrize(
    ("tool", "arguments", "after"),
    [
        ("Edit", {"file_path": "M.md", "old_string": "a", "new_string": "a b"}, "a b"),
        ("Edit", {"file_path": "M.md", "old_string": "absent", "new_string": "b"}, "a"),
        ("edit", {"path": "M.md", "edits": [{"oldText": "a", "newText": "b"}]}, "b"),
        ("apply_patch", {"input": "*** Begin Patch\n*** Update File: M.md\n@@\n-a\n+b\n*** End Patch"}, "b"),
        ("exec", {"command": "cat >> 'M.md' << 'EOF'\nb\nEOF\necho done"}, "a b"),
        ("terminal", {"command": "echo 'b' | tee -a M.md"}, "a b"),
        ("Bash", {"command": 'printf "b\\n" > M.md'}, "b"),
    ],
)
def test_the_forms_of_a_write(tool, arguments, after):
    text = "a"
    for each in writes_of(tool, arguments):
        assert each.path == "M.md"
        text = each.applied_to(text)
    assert text.split() == after.split()


def test_a_high_stakes_call_is_held_once_and_only_with_something_to_say(root):
    assert claude_tool(root, "Bash", command=RISKY) == {}
    set_users('high_stakes = ["bash(quillpad * --crash)", "*(git push)"]')
    assert claude_tool(root, "Bash", command=RISKY.replace("--", "")) == {}
    assert claude_tool(root, "Bash", command="git push") == {}
    held = claude_tool(root, "Bash", command=RISKY)
    assert held["permissionDecision"] == "deny" and FIX in held["permissionDecisionReason"]
    assert claude_tool(root, "Bash", command=RISKY) == {}


@pytest.mark.parametrize("setting", ['novelty_gate = "warn"', 'high_stakes = ["git push"]'])
def test_a_wrong_setting_is_named(scratch, setting):
    set_users(setting)
    assert f"{setting.split()[0]} must" in run(scratch.write({"MEMORY.md": MEMORY}), "scan").stderr
