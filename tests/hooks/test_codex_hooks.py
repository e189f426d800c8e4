"""Codex's hooks, in a project and for the memory that Codex keeps by itself."""

import os

import pytest
from builders import Scratch
from hooking import (
    DIARIES,
    ENTRY,
    FIX,
    MEMORY,
    QUESTION,
    answer,
    await_refresh,
    claude_event,
    claude_start,
    set_users,
)
from invoking import invoke, run, run_json
from transcripts import append_lines

from curator.service.prompt import refresh

SUMMARY, REGISTRY = "memories/memory_summary.md", "memories/MEMORY.md"


@pytest.fixture
def codex(home):
    return Scratch(home / ".codex").write({"config.toml": "[features]\nmemories = true\n"})


@pytest.fixture
def project(scratch, codex):
    scratch.commit("2026-02-01", {"AGENTS.md": MEMORY})
    scratch.commit("2026-03-10", DIARIES)
    refresh(scratch.root)
    return scratch


def reply(cwd, name, **fields):
    return answer("codex", claude_event(cwd, name, **fields)).get("hookSpecificOutput", {})


def told(cwd, name="SessionStart", **fields):
    return reply(cwd, name, **fields).get("additionalContext", "")


def test_the_start_corrects_and_a_message_recalls(project):
    assert "2587" in told(project.root)
    assert not told(project.root, "UserPromptSubmit", prompt=QUESTION, agent_id="a1")
    assert FIX in told(project.root, "UserPromptSubmit", prompt=QUESTION)


def test_an_overridden_file_is_not_corrected_for_codex(project):
    refresh(project.write({"AGENTS.override.md": "- Be brief.\n"}).root)
    assert not told(project.root)
    assert "2587" in claude_start(project.root)


def test_only_codex_is_given_what_lies_past_its_cut(project, codex):
    codex.write({"config.toml": "project_doc_max_bytes = 12\n"})
    refresh(project.root)
    assert "force-push" in told(project.root)
    for_claude = claude_start(project.root)
    assert "force-push" not in for_claude and "2587" in for_claude


def test_a_patch_meets_the_gate_from_any_folder(project, tmp_path):
    set_users('novelty_gate = "block"\n')
    told(project.root)
    line = "+- Never force-push to the shop repository."
    patch = f"*** Begin Patch\n*** Update File: workspace/AGENTS.md\n@@\n{line}\n*** End Patch"
    held = reply(tmp_path, "PreToolUse", tool_name="apply_patch", tool_input={"command": patch})
    assert held["permissionDecision"] == "deny"


def outdate(codex, name):
    """The owner says so in a project that has nothing to do with this one."""
    codex.write({SUMMARY: "v1\n"} | {name: MEMORY})
    os.utime(codex.root / name, (1_767_300_000,) * 2)
    text = "I changed the mailrelay port from 2525 to 2587."
    message = {"type": "message", "role": "user", "content": [{"text": text}]}
    records = [("session_meta", {"id": "s0", "cwd": "/elsewhere"}), ("response_item", message)]
    lines = [{"timestamp": "2026-03-02T12:00:00Z", "type": kind, "payload": each} for kind, each in records]
    append_lines(codex.root / "sessions/rollout-s0.jsonl", lines)


def test_its_own_memory_is_corrected_in_every_project_and_never_edited(scratch, codex, tmp_path):
    scratch.write({"AGENTS.md": "- Be brief.\n"})
    outdate(codex, SUMMARY)
    told(scratch.root)
    await_refresh(codex.root)
    assert f"{SUMMARY}:3" in told(scratch.root)
    await_refresh(codex.root)

    [finding] = run_json(codex, "scan", "--all")["findings"]
    done = invoke("apply", finding["id"], "--workspace", codex.root)
    assert "Codex rewrites" in done.output
    assert (codex.root / SUMMARY).read_text() == MEMORY
    assert not run(codex, "handoff").stdout
    for folder in (scratch.root, tmp_path):
        text = told(folder)
        await_refresh(codex.root)
        assert "The owner" in text and ENTRY in text


def test_its_registry_is_corrected_when_it_is_read(project, codex):
    outdate(codex, REGISTRY)
    refresh(codex.root)
    assert REGISTRY not in told(project.root)
    await_refresh(codex.root)
    call = {"tool_name": "Bash", "tool_input": {"command": f"rg mailrelay ~/.codex/{REGISTRY}"}}
    assert f"{REGISTRY}:3" in told(project.root, "PreToolUse", **call)
    assert not told(project.root, "PreToolUse", **call)
