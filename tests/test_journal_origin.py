"""The owner's journal works wherever it is copied, and one that git tracks gets no private memory."""

import shutil

from acting import MEMORY, NEW_PORT, faulty, finding_id, scan, statuses, text_of
from builders import Scratch
from invoking import run

from curator import system
from curator.api import review
from curator.hosts.claude_code import slug
from curator.journal import Journal
from curator.workspace import find_workspace


def journal_of(scratch):
    return Journal(find_workspace(scratch.root))


def test_a_backup_undoes_on_a_new_machine(scratch):
    assert run(faulty(scratch), "apply", "--all").exit_code == 0
    restored = Scratch(shutil.copytree(scratch.root, scratch.root.with_name("restored")))
    shutil.rmtree(system.cache_home())
    assert NEW_PORT in text_of(restored) and scan(restored).problems == []
    assert set(statuses(review.undo(restored.root))) == {"undone"}
    assert text_of(restored) == MEMORY


def test_a_scan_warns_of_a_tracked_journal(scratch):
    assert run(faulty(scratch), "apply", "--all").exit_code == 0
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
