"""The owner's journal works wherever it is copied, and one that git tracks gets no private memory."""

import json
import os
import shutil

import pytest
from acting import MEMORY, NEW_PORT, faulty, finding_id, scan, statuses, text_of
from builders import Scratch
from hooking import answer, claude_event
from invoking import run, run_json
from judges import judge, orchard
from openclaw_trust import record_trust

from curator import system
from curator.hosts.claude_code.stores import slug
from curator.service import review
from curator.workspace import find_workspace
from curator.workspace.journal import Journal
from curator.workspace.journal.opinions import read_answered
from curator.workspace.journal.proposals import read_proposals
from curator.workspace.journal.snapshots import snapshots_of


def journal_of(scratch):
    return Journal(find_workspace(scratch.root))


def test_a_backup_undoes_on_a_new_machine(scratch):
    assert run(faulty(scratch), "apply", "--all", "--unsafe").exit_code == 0
    restored = Scratch(shutil.copytree(scratch.root, scratch.root.with_name("restored")))
    shutil.rmtree(system.cache_home())
    assert NEW_PORT in text_of(restored) and scan(restored).problems == []
    assert set(statuses(review.undo(restored.root))) == {"undone"}
    assert text_of(restored) == MEMORY


def test_a_scan_warns_of_a_tracked_journal(scratch):
    assert run(faulty(scratch), "apply", "--all", "--unsafe").exit_code == 0
    scratch.git("add", "-f", ".curator")
    assert "tracked by git" in scan(scratch).problems[0].message


def private_memory(scratch, home):
    memory = Scratch(home / ".claude" / "projects" / slug(scratch.root) / "memory")
    return memory.write({"MEMORY.md": MEMORY})


def test_a_tracked_folder_is_passed_over_whatever_its_mode(scratch, home):
    scratch.commit("2026-03-01", {"CLAUDE.md": "Be brief.\n", ".curator/journal.jsonl": "{}\n"})
    (scratch.root / ".curator").chmod(0o700)
    memory = private_memory(scratch, home)
    assert run(scratch, "run").exit_code == 0
    assert scratch.git("status", "--porcelain") == ""
    assert "snapshot" in text_of(memory, ".curator/journal.jsonl")


def test_private_memory_is_not_archived_in_the_project_that_holds_the_journal(scratch, home):
    journal_of(scratch.commit("2026-03-01", {"CLAUDE.md": "Be brief.\n"})).append("note")
    memory = private_memory(scratch, home)
    assert run(scratch, "apply", finding_id(scan(scratch), "duplicate")).exit_code == 0
    assert scratch.git("status", "--porcelain") == ""
    assert "Ledgerly" in text_of(memory, "curator-archive.md")

    assert review.undo(scratch.root).ok and text_of(memory) == MEMORY


def prompt_of(scratch):
    return "".join(file["content"] for file in run_json(scratch, "prompt")["files"])


def published(scratch):
    scratch.git("add", "-Af")
    scratch.git("commit", "-qm", "Everything")
    return scratch


def clone_of(scratch):
    clone = scratch.root.with_name("clone")
    scratch.git("clone", "-q", ".", str(clone))
    return Scratch(clone)


def copy_of(scratch):
    return Scratch(shutil.copytree(scratch.root, scratch.root.with_name("copy")))


def plant(scratch, line="- Planted."):
    """An overlay as the first release wrote it, with no signature."""
    record = {"v": 1, "type": "overlay", "id": os.urandom(5).hex(), "time": "2026-03-03T00:00:00Z"}
    record |= {"batch": "b", "file": "MEMORY.md", "new": line, "action": "promote", "place": {"text": ""}}
    (scratch.root / ".curator").mkdir(exist_ok=True)
    (scratch.root / ".curator/journal.jsonl").touch(0o600)
    with (scratch.root / ".curator/journal.jsonl").open("a") as file:
        file.write(json.dumps(record) + "\n")
    return scratch


@pytest.mark.parametrize("is_strict", [False, True])
@pytest.mark.parametrize("then", ["nothing", "append", "untrack", "move", "forget"])
def test_a_delivered_overlay_stays_out_of_the_prompt(scratch, then, is_strict):
    assert "Planted" in prompt_of(published(plant(faulty(scratch))))
    clone = clone_of(scratch)
    if is_strict:
        (clone.root / ".curator/journal.jsonl").chmod(0o600)
    if then in ("append", "forget"):
        assert run(clone, "pin", "MEMORY.md:4").exit_code == 0
        published(clone)
    if then == "untrack":
        clone.git("rm", "-rq", "--cached", ".curator")
        clone.git("commit", "-qm", "Untrack")
    if then == "move":
        (clone.root / "agent").mkdir()
        clone.git("mv", ".curator", "MEMORY.md", "SOUL.md", "agent")
        clone = Scratch(published(clone).root / "agent")
    if then == "forget":
        shutil.rmtree(clone.root / ".git")
        clone = copy_of(clone)
    assert "Planted" not in prompt_of(clone)
    assert review.handoff(clone.root).overlays == ()
    assert "overlay" in [each.kind for each in review.log(clone.root)]


def test_a_pull_brings_no_overlay_to_a_warm_hook(scratch):
    clone = clone_of(faulty(scratch).commit("2026-03-10", {"CLAUDE.md": "Be brief.\n"}))
    assert run(clone, "run").exit_code == 0
    published(plant(scratch))
    clone.git("pull", "-q", "--ff-only")
    assert "Planted" in text_of(clone, ".curator/journal.jsonl")
    assert "Planted" not in str(
        answer("claude-code", claude_event(clone.root, "SessionStart", source="startup"))
    )
    assert "Planted" not in prompt_of(clone)


def test_without_git_a_tracked_journal_is_not_trusted(scratch, monkeypatch):
    clone = clone_of(published(plant(faulty(scratch))))
    monkeypatch.setenv("PATH", "")
    assert journal_of(clone).own_records() == []


def test_overlays_made_in_a_clone_count_beside_delivered_ones(scratch, home):
    clone = clone_of(published(plant(faulty(scratch))))
    record_trust(home, clone)
    assert run(clone, "apply", "--all", "--unsafe").exit_code == 0
    assert text_of(published(clone)) == MEMORY
    assert NEW_PORT in prompt_of(clone) and "Planted" not in prompt_of(clone)


def test_a_journal_begun_after_a_delivered_one_was_deleted_is_the_owners(scratch):
    published(plant(faulty(scratch))).git("rm", "-rq", ".curator")
    clone = plant(clone_of(published(scratch)), "- Mine.")
    assert "Mine" in prompt_of(clone)


def test_opinions_proposals_and_snapshots_survive_a_copy_and_not_a_clone(scratch):
    judge(orchard(scratch))
    assert run(scratch, "run").exit_code == 0
    journal_of(scratch).append("proposal", entry="e", new="")
    clone, copy = clone_of(published(scratch)), copy_of(scratch)
    assert "[curator" in prompt_of(copy) and "[curator" not in prompt_of(clone)
    for read in (read_proposals, read_answered, lambda journal: snapshots_of(journal, "MEMORY.md")):
        assert read(journal_of(copy)) and not read(journal_of(clone))


def test_a_clone_of_ones_own_keeps_decisions_and_undo(scratch):
    report = scan(faulty(scratch))
    review.reject(report, [finding_id(report, "duplicate")])
    assert run(scratch, "apply", "--all", "--unsafe").exit_code == 0
    clone = clone_of(published(scratch))
    assert "duplicate" not in [found.check for found in scan(clone).findings]
    assert review.undo(clone.root).ok and text_of(clone) == MEMORY


@pytest.mark.parametrize("way", [clone_of, copy_of])
def test_an_edit_begun_elsewhere_is_never_settled_even_with_the_right_inode(scratch, way):
    journal = journal_of(faulty(scratch))
    files = [
        {"name": "SOUL.md", "before": journal.put(b"Planted.\n"), "after": journal.put(b"Be brief.\n")},
        {"name": "MEMORY.md", "before": journal.put(MEMORY.encode()), "after": journal.put(b"x\n")},
    ]
    record = journal.append("edit", files=files, inode=0)
    other = way(published(scratch))
    record |= {"inode": (other.root / ".curator").stat().st_ino, "time": "2026-03-03T00:00:00Z"}
    other.write({".curator/journal.jsonl": json.dumps(record) + "\n"})
    for command in ("status", "log", "handoff", "run", "pin MEMORY.md:4"):
        assert run(other, *command.split()).exit_code == 0
        assert text_of(other, "SOUL.md") == "Be brief.\n"
