import random
from datetime import date

import pytest

from curator.corvin.finding import ARCHIVE, Fix
from curator.edits.planning import plan_edit
from curator.edits.request import RefusedError, Request
from curator.workspace import find_workspace
from curator.workspace.loading import load_document

TODAY = date(2026, 3, 20)


def read(path):
    return path.read_bytes() if path.exists() else None


def plan(scratch, words, fix=ARCHIVE, *, name="MEMORY.md", then=None, **more):
    """The new bytes by file name. `then` is written between the scan and the edit."""
    workspace = find_workspace(scratch.root)
    entry = next(e for e in load_document(workspace.file(name)).entries if words in e.text)
    scratch.write(then or {})
    changes = plan_edit(workspace, Request(entry, fix, "It is old.", **more), TODAY, (), read)
    return {change.name: change.after for change in changes}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- a1\n- gone\n- b1\n", "- a1\n- b1\n"),
        ("- a1\n- gone\n  - child\n    - deeper\n- b1\n", "- a1\n- b1\n"),
        ("- a1\n  - gone\n- b1\n", "- a1\n- b1\n"),
        ("One.\n\ngone.\n\nTwo.\n", "One.\n\nTwo.\n"),
        ("- a1\n- gone", "- a1"),
        ("# M\n\n## A\n- gone\n\n## B\n- b1\n", "# M\n\n## B\n- b1\n"),
        ("# M\n\n- a1\n\n## A\n### B\n\n- gone\n", "# M\n\n- a1\n"),
        ("# M\n\n- gone\n", "# M\n"),
        ("# M\n\n## A\n- gone\n\n---\nFooter.\n", "# M\n\n---\nFooter.\n"),
        ("## A\n- gone\n\n### B\n- b1\n", "## A\n\n### B\n- b1\n"),
        ("# M\n\nA\n---\n- gone\n\nB\n---\n- b1\n", "# M\n\nB\n---\n- b1\n"),
        ("- a1\n\n---\n\n## A\n- gone\n\n---\n\n## B\n- b1\n", "- a1\n\n---\n\n## B\n- b1\n"),
        ("- a1\n\n---\n\n*gone*\n", "- a1\n"),
        ("- a1\n\n---\n*gone*\n\n---\n*b1*\n", "- a1\n\n---\n*b1*\n"),
        ("|k|v|\n|-|-|\n|a|1|\n|gone|2|\n", "|k|v|\n|-|-|\n|a|1|\n"),
        ("Jobs.\n\n|k|v|\n|-|-|\n|gone|2|\n\nEnd.\n", "Jobs.\n\nEnd.\n"),
        ("Steps\n1. gone\n2. two\n", "Steps\n\n2. two\n"),
        ("- a1\n<!-- openclaw-memory-promotion:x -->\n- gone\n- b1\n", "- a1\n- b1\n"),
        ("---\nk: no # why\n---\n- gone\n- b1\n", "---\nk: no # why\n---\n- b1\n"),
        ("one\n§\ngone\n§\ntwo", "one\n§\ntwo"),
        ("one\n§\ngone", "one"),
        ("gone\nover two lines\n§\ntwo", "two"),
    ],
)
def test_archiving_leaves_sound_markdown(scratch, before, after):
    changed = plan(scratch.write({"MEMORY.md": before}), "gone")
    archive, memory = changed.values()
    assert memory.decode() == after
    assert b"gone" in archive
    assert ("child" in before) == (b"  - child\n    - deeper" in archive)


def test_an_archived_row_keeps_its_columns_and_its_place(scratch):
    scratch.write({"MEMORY.md": "## Jobs\n|job|at|\n|-|-|\n|a|1|\n|gone|2|\n", "memory/2026-03-01.md": "x\n"})
    archive = plan(scratch, "gone")["memory/curator-archive.md"].decode()
    assert archive.endswith("## 2026-03-20 · MEMORY.md › Jobs\n\nIt is old.\n\n|job|at|\n|-|-|\n|gone|2|\n")


def test_an_ignored_memory_is_not_archived_where_git_would_publish_it(scratch):
    scratch.commit("2026-03-01", {".gitignore": "MEMORY.md\n", "MEMORY.md": "- gone\n"})
    assert list(plan(scratch, "gone")) == [".curator/curator-archive.md", "MEMORY.md"]


def test_an_archive_that_is_a_link_is_refused(scratch, tmp_path):
    scratch.write({"MEMORY.md": "- gone\n"})
    (scratch.root / "curator-archive.md").symlink_to(tmp_path / "elsewhere.md")
    with pytest.raises(RefusedError, match="link"):
        plan(scratch, "gone")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_encoding_and_mixed_line_ends_stay(scratch, encoding):
    text = "\ufeff" * (encoding == "utf-16-be") + "# Mémoire\r\n- port 1\r\n- 猫\n- last\r"
    scratch.write({"MEMORY.md": text.encode(encoding)})
    assert plan(scratch, "port", Fix("update", "- port 2")) == {
        "MEMORY.md": text.replace("1", "2").encode(encoding)
    }


def test_nul_bytes_elsewhere_stay_and_in_the_entry_refuse(scratch):
    scratch.write({"MEMORY.md": b"- port 1\n- cafe\0 1 in the old town\n"})
    assert (
        plan(scratch, "port", Fix("update", "- port 2"))["MEMORY.md"]
        == b"- port 2\n- cafe\0 1 in the old town\n"
    )
    with pytest.raises(RefusedError, match="not text"):
        plan(scratch, "caf", Fix("update", "- cafe 2"))


def test_an_update_keeps_the_credential_and_a_redaction_drops_it(scratch):
    scratch.write({"MEMORY.md": "- NAS on port 1, password: invented-Tr0mbone-77\n"})
    masked = "- NAS on port 2, password: [redacted]"
    assert plan(scratch, "NAS", Fix("update", masked))["MEMORY.md"].endswith(
        b"2, password: invented-Tr0mbone-77\n"
    )
    assert plan(scratch, "NAS", Fix("redact", masked))["MEMORY.md"].endswith(b"password: [redacted]\n")
    with pytest.raises(RefusedError, match="which credential"):
        plan(scratch, "NAS", Fix("update", f"{masked} or [redacted]"))


def test_the_same_line_under_another_heading_is_not_edited_in_its_place(scratch):
    scratch.write({"MEMORY.md": "## Shop\n- Status: live\n## Blog\n- Status: live\n"})
    edited = {"MEMORY.md": "## Shop\n- Status: paused\n## Blog\n- Status: live\n"}
    with pytest.raises(RefusedError, match="changed"):
        plan(scratch, "live", then=edited)


def test_an_edit_that_would_swallow_its_neighbours_is_refused(scratch):
    scratch.write({"MEMORY.md": "one\n\ntwo\n\n```\ncode\n```\n"})
    with pytest.raises(RefusedError, match="around it"):
        plan(scratch, "one", Fix("update", "```"))


def test_a_merge_needs_the_other_copy(scratch):
    scratch.write({"MEMORY.md": "- one copy\n- gone copy\n"})
    kept = load_document(find_workspace(scratch.root).static[0]).entries[0]
    assert plan(scratch, "gone", Fix("merge", ""), kept=kept)["MEMORY.md"] == b"- one copy\n"
    with pytest.raises(RefusedError, match="copy that was to stay"):
        plan(scratch, "gone", Fix("merge", ""), kept=kept, then={"MEMORY.md": "- gone copy\n"})


def test_moved_text_is_written_first_and_is_no_evidence(scratch):
    scratch.write({"MEMORY.md": "- Quillpad uses port 7100.\n\n## Old\n- Quillpad uses port 7100 too.\n"})
    fix = Fix("move", "- [More](memory/topics/old.md)", "memory/topics/old.md")
    changed = plan(scratch, "too", fix, span="- Quillpad uses port 7100 too.")
    assert list(changed) == ["memory/topics/old.md", "MEMORY.md"]
    assert changed["memory/topics/old.md"].endswith(b"# Old\n\n- Quillpad uses port 7100 too.\n")
    assert scratch.write(changed).json("scan")["entries"][0]["evidence"] == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "- New.\n"),
        ("# M\n- a1\n", "# M\n- a1\n- New.\n"),
        ("## Host A\n- a1\n", "## Host A\n- a1\n\n## From the diaries\n\n- New.\n"),
        ("## From the diaries\n- a1\n\n## B\n- b1\n", "## From the diaries\n- a1\n- New.\n\n## B\n- b1\n"),
        ("one\n§\ntwo", "one\n§\ntwo\n§\nNew."),
    ],
)
def test_promotion(scratch, before, after):
    scratch.write({"MEMORY.md": before, "memory/2026-03-01.md": "- New.\n"})
    changed = plan(scratch, "New", Fix("promote", "- New.", "MEMORY.md"), name="memory/2026-03-01.md")
    assert changed == {"MEMORY.md": after.encode()}


def test_hermes_is_not_taken_past_its_limit(scratch):
    scratch.write({"MEMORY.md": "one\n§\n" + "word " * 430 + "end"})
    with pytest.raises(RefusedError, match="2,200"):
        plan(scratch, "one", Fix("update", "one " * 30))


BLOCKS = [
    "- item {0}\n- item {0}b",
    "1. step {0}\n   - sub {0}\n2. step {0}b",
    "## Title {0}",
    "**Label {0}:**\n- under {0}",
    "| k | v |\n|---|---|\n| row {0} | 1 |\n| row {0}b | 2 |",
    "Key{0}: value\nOther{0}: 值",
    "Prose {0} that\nwraps.",
    "```\ncode {0}\n```",
    "> quoted {0}",
    "---",
]


@pytest.mark.parametrize("seed", range(25))
def test_archiving_everything_in_any_order_loses_nothing_and_touches_nothing_else(scratch, seed):
    chance = random.Random(seed)
    text = "# M\n\n" + "\n\n".join(chance.choice(BLOCKS).format(number) for number in range(8)) + "\n"
    scratch.write({"MEMORY.md": text.replace("\n", chance.choice(["\n", "\r\n"]))})
    workspace = find_workspace(scratch.root)
    memory = workspace.static[0]
    original = load_document(memory).entries
    while entries := load_document(memory).entries:
        entry, lines = chance.choice(entries), memory.path.read_bytes().splitlines(keepends=True)
        scratch.write(
            {c.name: c.after for c in plan_edit(workspace, Request(entry, ARCHIVE), TODAY, (), read)}
        )
        for other in (e for e in entries if not entry.first <= e.first <= entry.end):
            assert b"".join(lines[other.first - 1 : other.last]) in memory.path.read_bytes()
    archive = (scratch.root / "curator-archive.md").read_text()
    assert all(entry.text.strip() in archive for entry in original)
