"""Text never moves to a more public place, and what root makes for a user is that user's."""

import os

import pytest
from acting import MEMORY, entry_with, faulty, proposing, scan, statuses, text_of
from builders import Scratch
from invoking import invoke, run, run_json

from curator.corvin.finding import Fix
from curator.service import review

PRIVATE = "# Mine\n\n- Ottoline is asking for a raise.\n- Tea keeps best in the dark.\n"
NOBODY = 65534


def kept_back(scratch, how):
    scratch.commit("2026-03-01", {"SOUL.md": "Be brief.\n"}).write({"MEMORY.md": PRIVATE})
    if how == "ignored":
        scratch.commit("2026-03-02", {".gitignore": "/MEMORY.md\n"})
    if how == "excluded":
        scratch.write({".git/info/exclude": "/MEMORY.md\n"})
    if how == "archive tracked though ignored":
        scratch.commit("2026-03-02", {".gitignore": "/MEMORY.md\n", "memory/curator-archive.md": "# Old\n"})
        scratch.write({".gitignore": "/MEMORY.md\ncurator-archive.md\n"})
    if how == "filtered":
        scratch.git("config", "filter.crypt.clean", "base64")
        scratch.commit("2026-03-02", {".gitattributes": "/MEMORY.md filter=crypt\n"})
    if how in ("--skip-worktree", "--assume-unchanged"):
        scratch.commit("2026-03-02", {"MEMORY.md": "# Mine\n"}).git("update-index", how, "MEMORY.md")
        scratch.write({"MEMORY.md": PRIVATE})
    if how == "in another repository":
        Scratch(scratch.root / "inner").commit("2026-03-02", {"mine.md": PRIVATE})
        scratch.write({"MEMORY.md": None})
        (scratch.root / "MEMORY.md").symlink_to("inner/mine.md")
    return scratch


@pytest.mark.parametrize(
    "how",
    [
        *("ignored", "excluded", "untracked", "filtered", "--skip-worktree", "--assume-unchanged"),
        *("archive tracked though ignored", "in another repository"),
    ],
)
def test_git_gets_no_text_that_it_was_not_given(scratch, how):
    report = scan(kept_back(scratch, how))
    move = ("unloaded", "Ottoline", Fix("move", "- See pay.md.", "memory/pay.md"))
    [refusal] = review.apply(*proposing(report, move)).outcomes
    assert "git would publish memory/pay.md" in refusal.message
    assert review.archive(report, [entry_with(report, "Ottoline").id]).ok
    assert "Ottoline" in text_of(scratch, ".curator/curator-archive.md")
    scratch.git("add", "-A")
    assert "Ottoline" not in scratch.git("diff", "--cached", "--diff-filter=AM", "--", ":!MEMORY.md")
    assert review.undo(report).ok and text_of(scratch) == PRIVATE


def test_a_strict_file_is_not_archived_in_an_open_archive(scratch):
    scratch.write({"MEMORY.md": PRIVATE, "SOUL.md": "Be brief.\n", "memory/curator-archive.md": "# Old\n"})
    (scratch.root / "MEMORY.md").chmod(0o600)
    (scratch.root / "memory/curator-archive.md").chmod(0o644)
    report = scan(scratch)
    assert review.archive(report, [entry_with(report, "Ottoline").id]).ok
    assert text_of(scratch, "memory/curator-archive.md") == "# Old\n"
    assert "Ottoline" in text_of(scratch, ".curator/curator-archive.md")


def test_a_tracked_journal_gets_no_text_of_an_ignored_file(scratch):
    kept_back(scratch, "ignored").write({"MEMORY.md": PRIVATE + "- Ottoline is asking for a raise.\n"})
    scratch.commit("2026-03-03", {".curator/journal.jsonl": ""})
    report = scan(scratch)
    assert statuses(review.archive(report, [entry_with(report, "Ottoline").id])) == ["refused"]
    assert run(scratch, "pin", "MEMORY.md:3").exit_code == 2
    assert run_json(scratch, "run")["status"] == "ok"
    assert "Ottoline" not in scratch.git("diff")


@pytest.mark.parametrize(("in_git", "on_disk"), [("+x", 0o644), ("-x", 0o755)])
def test_a_commit_keeps_the_mode_that_git_has(scratch, in_git, on_disk):
    faulty(scratch).git("config", "core.fileMode", "false")
    scratch.git("update-index", f"--chmod={in_git}", "MEMORY.md")
    scratch.git("commit", "-qm", "Mode", "--allow-empty")
    (scratch.root / "MEMORY.md").chmod(on_disk)
    mode = scratch.git("ls-tree", "HEAD", "MEMORY.md")[:6]
    assert run_json(scratch, "apply", "--all", "--unsafe", "--commit")["commits"]
    assert scratch.git("ls-tree", "HEAD", "MEMORY.md")[:6] == mode
    assert scratch.git("status", "--porcelain") == ""


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_what_root_makes_belongs_to_the_user(scratch, home):
    faulty(scratch)
    home.mkdir(exist_ok=True)

    def paths():
        return [path for top in (scratch.root, home) for path in (top, *top.rglob("*"))]

    for path in paths():
        os.chown(path, NOBODY, NOBODY)
    assert run_json(scratch, "apply", "--all", "--unsafe", "--commit")["commits"]
    assert run(scratch, "run").exit_code == run(scratch, "undo").exit_code == 0
    assert invoke("install", "claude-code").exit_code == 0
    assert (home / ".claude" / "settings.json").exists()
    assert text_of(scratch) == MEMORY
    assert [path for path in paths() if (path.stat().st_uid, path.stat().st_gid) != (NOBODY, NOBODY)] == []
