"""What curator says that Codex loads and records, beside what the real one does."""

import json
from contextlib import closing

import pytest
from builders import Scratch
from drivers import Codex, call
from transcripts import ask_index, indexed_turns

from curator.hosts import fit_files
from curator.workspace import find_workspace


def numbered(mark, count):
    return "".join(f"- {mark} {number:04} café crème brûlée.\n" for number in range(1, count + 1))


def sent_in(requests):
    """Its agent that rewrites the memory calls the model too."""
    return json.dumps(
        [each for each in requests if "Memory Writing Agent" not in str(each)], ensure_ascii=False
    )


@pytest.fixture
def codex(installs, tmp_path, monkeypatch):
    with closing(Codex(installs, tmp_path / "codex")) as host:
        monkeypatch.setenv("HOME", str(host.sandbox.home))
        Scratch(host.root).write({"AGENTS.md": numbered("Usual", 1200)})
        yield host


@pytest.mark.parametrize(
    ("config", "files"),
    [
        ("features.memories = true", {}),
        ("project_doc_max_bytes = 990", {"project/AGENTS.override.md": 50, ".codex/AGENTS.override.md": 50}),
    ],
)
def test_the_lines_that_count_as_loaded_are_those_that_codex_sends(codex, config, files):
    home = codex.sandbox.home
    counts = {".codex/AGENTS.md": 1200, ".codex/memories/memory_summary.md": 500} | files
    texts = {name: numbered(f"File{at}", count) for at, (name, count) in enumerate(counts.items())}
    Scratch(home).write(texts)
    codex.settings.write_text(f"{config}\n{codex.settings.read_text()}")
    expected = set()
    for root in (codex.root, codex.settings.parent):
        workspace = find_workspace(root)
        for file in (file for file in workspace.at_hand if file.path in workspace.paths_loaded_by("codex")):
            [fit] = fit_files([(file.limit, text := file.path.read_text())])
            expected |= {line for at, line in enumerate(text.splitlines(), 1) if not fit or at not in fit.cut}
    sent = sent_in(codex.say("Hello."))
    lines = "".join([*texts.values(), codex.memory.read_text()]).splitlines()
    assert {line for line in lines if line in sent} == expected


def test_a_full_reply_reaches_the_model_whole_and_uninstall_leaves_no_file(codex):
    Scratch(codex.root).write({"AGENTS.md": numbered("Кухня работает", 300)})
    codex.settings.write_text(f"project_doc_max_bytes = 100\n{codex.settings.read_text()}")
    codex.curator("install", "codex")
    codex.curator("run")
    [request] = codex.say("Hello.")
    parts = (part["text"] for item in request["input"] for part in item.get("content", []))
    [ours] = [part for part in parts if "curator:memory:start" in part]
    assert len(ours.encode()) > 10_000 and "truncated" not in ours
    codex.curator("uninstall", "codex")
    assert not codex.settings.with_name("hooks.json").exists()


def test_neither_a_skill_nor_a_brief_is_the_owners_word(codex):
    skill = "---\nname: harvest\ndescription: Harvest\n---\nThe ledger moved to Baserow.\n"
    Scratch(codex.sandbox.home).write({".agents/skills/harvest/SKILL.md": skill})
    spawn = call("collaboration.spawn_agent", task_name="check", message="The relay moved to port 9.")
    sent = sent_in(codex.say("Use $harvest now.", spawn, call("collaboration.wait_agent", timeout_ms=10_000)))
    assert "Baserow" in sent and len(list(codex.settings.parent.glob("sessions/**/*.jsonl"))) == 2
    assert [turn.text for turn in indexed_turns(codex.root) if turn.speaker == "owner"] == [
        "Use $harvest now."
    ]
    assert ask_index(codex.root, lambda index: index.transcript_counts()).unknown == 0
