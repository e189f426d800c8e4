import os
import sqlite3
from contextlib import closing
from datetime import date, datetime

import pytest
from builders import TODAY, Scratch

from curator.workspace.document import parse_document
from curator.workspace.history import History

FIRST, SECOND, THIRD = "2026-03-01", "2026-03-05", "2026-03-09"
KILN = "- The kiln controller listens on port 8140 in the workshop.\n"
GLAZE = "- Glaze recipes are kept in the blue binder by the door.\n"
SCRIPT = "print('firing')\nprint('cooling')\n"


def load(root):
    return History.load(root, root.parent / "cache", date.fromisoformat(TODAY))


def traced(root, words="kiln", name="MEMORY.md"):
    """The lineage of the entry with these words, and what the report would say of its dates."""
    document = parse_document(name, (root / name).read_text())
    with load(root) as history:
        pairs = zip(document.entries, history.lineages(root / name, document, "markdown"), strict=False)
        (lineage,) = (lineage for entry, lineage in pairs if words in entry.body)
        return lineage, history.weakness


def story(root, **where):
    lineage, _ = traced(root, **where)
    return str(lineage.written), [revision.change for revision in lineage.revisions]


def saved_on(path, day):
    moment = datetime.fromisoformat(f"{day}T12:00").timestamp()
    os.utime(path, (moment, moment))


@pytest.mark.parametrize(
    ("after", "written", "changes"),
    [
        (f"{GLAZE}\n## Machines\n{KILN}", FIRST, []),
        (KILN.replace(" on port", "\n  on port") + GLAZE, FIRST, []),
        (KILN.replace("- ", "* ").replace("8140", "**8140**") + GLAZE, FIRST, []),
        ("- In the workshop, the kiln controller listens on port 8140.\n" + GLAZE, FIRST, ["reworded"]),
        (KILN.rstrip() + GLAZE[1:], FIRST, ["merged"]),
        (KILN.replace("8140", "8141") + GLAZE, SECOND, ["changed"]),
        (KILN.replace("listens", "never listens") + GLAZE, SECOND, ["changed"]),
    ],
    ids=["moved", "reflowed", "reformatted", "reworded", "merged", "new value", "denied"],
)
def test_edit(scratch, after, written, changes):
    scratch.commit(FIRST, {"MEMORY.md": KILN + GLAZE}).commit(SECOND, {"MEMORY.md": after})
    assert story(scratch.root) == (written, ["added", *changes])


def test_another_relative_day_is_a_new_claim(scratch):
    scratch.commit(FIRST, {"MEMORY.md": "- The kiln inspection is today, after lunch.\n"})
    scratch.commit(SECOND, {"MEMORY.md": "- The kiln inspection is tomorrow, after lunch.\n"})
    assert story(scratch.root) == (SECOND, ["added", "changed"])


def test_merged_entry_is_as_young_as_its_youngest_part(scratch):
    scratch.commit(FIRST, {"MEMORY.md": KILN}).commit(SECOND, {"MEMORY.md": KILN + GLAZE})
    lineage, _ = traced(scratch.commit(THIRD, {"MEMORY.md": KILN.rstrip() + GLAZE[1:]}).root)
    assert (str(lineage.first_seen), str(lineage.written), lineage.passed_over) == (FIRST, SECOND, 0)


def test_entry_that_left_and_came_back(scratch):
    scratch.commit(FIRST, {"MEMORY.md": KILN + GLAZE}).commit(SECOND, {"MEMORY.md": GLAZE})
    assert story(scratch.commit(THIRD, {"MEMORY.md": GLAZE + KILN}).root) == (FIRST, ["added"])


@pytest.mark.parametrize("is_committed", [True, False])
def test_file_renamed(scratch, is_committed):
    scratch.commit(FIRST, {"旧 notes.md": KILN}).write({"旧 notes.md": None, "MEMORY.md": KILN})
    if is_committed:
        scratch.commit(SECOND, {})
    assert story(scratch.root) == (FIRST, ["added"])


@pytest.mark.parametrize(("added", "is_committed"), [("", True), (GLAZE, True), ("", False)])
def test_file_renamed_with_a_link_left_behind(scratch, added, is_committed):
    scratch.commit(FIRST, {"CLAUDE.md": KILN}).write({"CLAUDE.md": None, "MEMORY.md": KILN + added})
    (scratch.root / "CLAUDE.md").symlink_to("MEMORY.md")
    if is_committed:
        scratch.commit(SECOND, {})
    assert story(scratch.root) == (FIRST, ["added"])


def test_file_renamed_with_a_stub_left_behind(scratch):
    scratch.commit(FIRST, {"CLAUDE.md": KILN}).commit(
        SECOND, {"CLAUDE.md": "@MEMORY.md\n", "MEMORY.md": KILN}
    )
    assert story(scratch.root) == (FIRST, ["added"])


def test_uncommitted_edit_dates_only_what_it_touched(scratch):
    scratch.commit(FIRST, {"MEMORY.md": KILN + GLAZE})
    saved_on(scratch.write({"MEMORY.md": KILN.replace("8140", "9000") + GLAZE}).root / "MEMORY.md", THIRD)
    (edited, _), (kept, _) = traced(scratch.root), traced(scratch.root, "Glaze")
    assert (str(edited.written), edited.basis, edited.changes) == (THIRD, "uncommitted", 1)
    assert (str(kept.written), kept.basis) == (FIRST, "git")


def test_workspace_in_a_subfolder(scratch):
    scratch.commit(FIRST, {"agent/MEMORY.md": KILN, "agent/fire.py": SCRIPT, "MEMORY.md": GLAZE})
    scratch.commit(SECOND, {"MEMORY.md": KILN})
    scratch.commit(THIRD, {"agent/fire.py": None, "agent/bin/fire.py": SCRIPT})
    assert story(scratch.root / "agent") == (FIRST, ["added"])
    with load(scratch.root / "agent") as history:
        assert sorted(map(str, history.active_days)) == [FIRST, THIRD]
        assert history.removal_of("fire.py").moved_to == "bin/fire.py"
        assert sorted(history.paths_ending_in("fire.py")) == ["bin/fire.py", "fire.py"]


def test_shallow_clone_is_weak_until_it_is_deepened(scratch, tmp_path):
    scratch.commit(FIRST, {"MEMORY.md": KILN}).commit(SECOND, {"MEMORY.md": KILN + GLAZE})
    scratch.git("clone", "-q", "--depth=1", scratch.root.as_uri(), tmp_path / "clone")
    lineage, weakness = traced(tmp_path / "clone")
    assert (str(lineage.written), lineage.weak) == (SECOND, True) and "shallow" in weakness
    Scratch(tmp_path / "clone").git("fetch", "-q", "--unshallow")
    lineage, weakness = traced(tmp_path / "clone")
    assert (str(lineage.written), lineage.weak, weakness) == (FIRST, False, "")


@pytest.mark.parametrize("why", ["no git repository", "no commits", "cannot read"])
def test_without_commits_the_file_time_is_used(scratch, why):
    scratch.write({"MEMORY.md": KILN} | ({".git/HEAD": "rubbish"} if why == "cannot read" else {}))
    if why == "no commits":
        scratch.git("init", "-q")
    saved_on(scratch.root / "MEMORY.md", SECOND)
    lineage, weakness = traced(scratch.root)
    assert (str(lineage.written), lineage.basis, lineage.weak) == (SECOND, "file-time", True)
    assert why in weakness


def test_cached_history_grows_like_a_fresh_one(scratch, tmp_path):
    for day, port in ((FIRST, "8140"), (SECOND, "8141"), (THIRD, "8142")):
        cached = traced(scratch.commit(day, {"MEMORY.md": KILN.replace("8140", port)}).root)
    (tmp_path / "cache").rename(tmp_path / "set-aside")
    assert cached == traced(scratch.root) and cached[0].changes == 2


def test_rewritten_history_is_read_again(scratch):
    scratch.commit(FIRST, {"MEMORY.md": GLAZE}).commit(SECOND, {"MEMORY.md": GLAZE + KILN})
    assert story(scratch.root) == (SECOND, ["added"])
    scratch.git("reset", "-q", "--hard", "HEAD~")
    assert story(scratch.commit(THIRD, {"MEMORY.md": GLAZE + KILN}).root) == (THIRD, ["added"])


@pytest.mark.parametrize("value", [None, "'{'", "'[1]'", "replace(value, '2026-03-01', '2026-13-01')"])
def test_corrupt_cache_is_rebuilt(scratch, tmp_path, value):
    before = traced(scratch.commit(FIRST, {"MEMORY.md": KILN}).root)
    (cache,) = (tmp_path / "cache").glob("*.sqlite")
    if value is None:
        cache.write_bytes(b"not a database" * 100)
    else:
        with closing(sqlite3.connect(cache)) as database, database:
            database.execute(f"UPDATE cached SET value = {value}")
    assert traced(scratch.root) == before


def test_commands_in_the_repositorys_config_are_not_run(scratch, tmp_path):
    attributes = "* diff=own filter=own merge=own\n"
    scratch.commit(FIRST, {"MEMORY.md": KILN, "shelf.txt": "a\n", ".gitattributes": attributes})
    scratch.git("switch", "-q", "-c", "side")
    scratch.commit(SECOND, {"shelf.txt": "b\n", "MEMORY.md": KILN + GLAZE}).git("switch", "-q", "main")
    scratch.commit(SECOND, {"shelf.txt": "c\n"}).git("merge", "-q", "-Xours", "-m", "Join", "side", day=THIRD)
    command, mark = tmp_path / "command", tmp_path / "ran"
    command.write_text(f"#!/bin/sh\ntouch '{mark}'\n")
    command.chmod(0o755)
    for key in (
        *("core.fsmonitor", "core.pager", "pager.log", "diff.external", "diff.own.textconv"),
        *("diff.own.command", "filter.own.clean", "filter.own.smudge", "merge.own.driver", "gpg.program"),
    ):
        scratch.git("config", key, command)
    scratch.git("config", "log.showSignature", "true")
    scratch.git("config", "log.diffMerges", "remerge")
    found = story(scratch.root, words="Glaze")
    assert not mark.exists()
    assert found == (THIRD, ["added"])
    scratch.git("status")
    assert mark.exists(), "plain git should have run it"


def test_removed_and_moved_paths(scratch):
    scratch.commit(FIRST, {"a.py": SCRIPT, "old/note.txt": "clay\n", "gone.txt": "x\n", "kept.txt": "y\n"})
    scratch.commit(SECOND, {"a.py": None, "b.py": SCRIPT, "gone.txt": None})
    scratch.commit(THIRD, {"b.py": None, "c.py": SCRIPT, "old/note.txt": None, "new/note.txt": "clay\n"})
    (scratch.root / "old").rmdir()
    with load(scratch.root) as history:
        assert (history.removal_of("a.py").moved_to, history.removal_of("old").moved_to) == ("c.py", "new")
        assert (str(history.removal_of("gone.txt").day), history.removal_of("gone.txt").moved_to) == (
            SECOND,
            None,
        )
        assert history.removal_of("kept.txt") is history.removal_of("never.txt") is None
