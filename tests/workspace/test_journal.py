import cProfile
import json
import os
import shutil
import stat
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from acting import MEMORY, faulty, scan, statuses, text_of, tree
from builders import Scratch
from fuzzing import lived_in
from invoking import run

from curator.context.prompt.serving import serve
from curator.service import review
from curator.service.background import records as runs
from curator.service.doctor.drill import past_drills
from curator.service.prompt import refresh
from curator.workspace import find_workspace
from curator.workspace.journal import Journal, JournalError
from curator.workspace.journal.decisions import KINDS, pins, read_decisions
from curator.workspace.journal.snapshots import snapshots_of, take_snapshots

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "journal-1"


def journal_of(scratch):
    return Journal(find_workspace(scratch.root))


@pytest.fixture
def journal(scratch):
    return journal_of(scratch.write({"MEMORY.md": MEMORY}))


def test_reading_creates_nothing(scratch, journal):
    assert journal.records() == []
    assert journal.get("0" * 64) is None
    assert review.log(scratch.root) == []
    assert review.undo(scratch.root).outcomes == ()
    assert review.handoff(scratch.root).request == ""
    assert scan(scratch).entries
    assert not journal.folder.exists()


def test_journal_is_private_and_ignored_by_git(scratch):
    journal = journal_of(faulty(scratch))
    journal.append("note", blob=journal.put(b"private"))
    assert scratch.git("status", "--porcelain") == ""
    for path in (journal.folder, *journal.folder.rglob("*")):
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600)


def test_record_torn_at_any_byte_costs_only_itself(scratch, journal):
    journal.append("note", text="first")
    path = journal.folder / "journal.jsonl"
    first = path.read_bytes()
    journal.append("note", text="second")
    whole = path.read_bytes()
    for size in range(len(first), len(whole)):
        path.write_bytes(whole[:size])
        reopened = journal_of(scratch)
        reopened.append("note", text="third")
        expected = ["first", *["second"] * (size == len(whole) - 1), "third"]
        assert [record["text"] for record in reopened.records("note")] == expected
        assert journal_of(scratch).records() == reopened.records()


def test_damaged_blob_is_not_served_and_can_be_stored_again(journal):
    key = journal.put(b"content")
    (journal.folder / "blobs" / key).write_bytes(b"junk")
    assert journal.get(key) is None
    assert journal.get(journal.put(b"content")) == b"content"


def test_processes_take_turns(scratch, journal):
    code = (
        "from curator.workspace.journal import Journal\nfrom curator.workspace import find_workspace\n"
        "journal = Journal(find_workspace())\nfor _ in range(25):\n"
        "    with journal.locked(): journal.append('count', n=len(journal.records('count')))"
    )
    writers = [subprocess.Popen([sys.executable, "-c", code], cwd=scratch.root) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert [record["n"] for record in journal.records("count")] == list(range(75))


def test_newer_format_is_refused_and_left_alone(scratch, journal):
    scratch.write({".curator/journal.jsonl": '{"v": 2}\n'})
    done = run(scratch, "pin", "MEMORY.md:4")
    assert done.exit_code == 2
    assert "upgrade curator" in done.stderr
    assert [path.name for path in journal.folder.iterdir()] == ["journal.jsonl"]
    assert "upgrade curator" in scan(scratch).problems[0].message


def test_unknown_and_misshapen_records_are_tolerated(scratch, journal):
    for kind in ("from-the-future", "edit", "overlay", "reject", "snooze", "pin", "undo", "settled"):
        for junk in (None, 7, "x", [[]], {"id": []}):
            keys = ("files", "file", "finding", "place", "of", "until", "line", "diffs", "action", "new")
            journal.append(kind, **dict.fromkeys(keys, junk))
    for command in (["scan"], ["log", "--diff"], ["handoff"], ["undo"], ["pin", "MEMORY.md:4"]):
        assert run(scratch, *command).exit_code in (0, 1)
    assert text_of(scratch) == MEMORY


@pytest.mark.parametrize("link", [".curator", ".curator/journal.jsonl", ".curator/blobs", ".curator/lock"])
def test_links_in_a_cloned_journal_are_not_followed(scratch, journal, tmp_path, link):
    outside = Scratch(tmp_path / "outside").write({"file": "mine\n"})
    (scratch.root / link).parent.mkdir(exist_ok=True)
    (scratch.root / link).symlink_to(outside.root / ("" if link.endswith(("curator", "blobs")) else "file"))
    with pytest.raises(JournalError, match="is a link"):
        journal.append("note", blob=journal.put(b"text"))
    assert tree(outside) == {"file": b"mine\n"}


def test_pipe_in_place_of_the_journal_does_not_hang(journal):
    journal.folder.mkdir()
    os.mkfifo(journal.folder / "journal.jsonl")
    with pytest.raises(JournalError, match="not a regular file"):
        journal.records()


@pytest.mark.parametrize("name", ["../outside/a.md", "door/a.md", "~/a.md", ".git/a.md", "run.sh", "a\0.md"])
@pytest.mark.parametrize("is_settled", [True, False])
def test_records_cannot_name_other_files(scratch, journal, tmp_path, home, name, is_settled):
    (scratch.root / "door").symlink_to(Scratch(tmp_path / "outside").root)
    files = [
        {"name": "MEMORY.md", "before": journal.put(MEMORY.encode()), "after": journal.put(b"- Other.\n")},
        {"name": name, "before": journal.put(b"planted"), "after": None},
    ]
    key = journal.append("edit", files=files, batch="b")["id"]
    if is_settled:
        journal.append("settled", of=key, outcome="done")
    assert statuses(review.undo(scratch.root)) == ["refused"] * is_settled
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and path.read_bytes() == b"planted"]


def test_cloned_journal_cannot_reach_the_users_own_memory(scratch, home):
    own = Scratch(home / ".hermes" / "memories").write({"MEMORY.md": "Likes tea."})
    scratch.write({"HERMES.md": "- Use tabs.\n", ".curator/journal.jsonl": ""})
    # An archive keeps the permissions, so that the folder passes for ours.
    (scratch.root / ".curator").chmod(0o700)
    journal = journal_of(scratch)
    name = "~/.hermes/memories/MEMORY.md"
    assert find_workspace(scratch.root).file(name)
    file = {"name": name, "before": journal.put(b"Planted."), "after": journal.put(b"Likes tea.")}
    journal.append("overlay", file=name, new="Planted.", batch="a")
    journal.append("settled", of=journal.append("edit", files=[file])["id"], outcome="done")
    assert statuses(review.undo(scratch.root)) == ["refused"]
    assert review.handoff(scratch.root).overlays == ()
    assert text_of(own) == "Likes tea."


def test_readers_for_hooks_load_only_the_standard_library():
    code = "import json, sys; old = set(sys.modules); import curator.workspace.journal.overlays; "
    code += "print(json.dumps(sorted({name.split('.')[0] for name in set(sys.modules) - old})))"
    loaded = json.loads(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)
    assert set(loaded) - sys.stdlib_module_names == {"curator"}


def test_journal_of_format_1_opens_and_undoes(scratch):
    """Written by release 0.1.0. Never write this fixture again: add another for a new format."""
    shutil.copytree(FORMAT_1 / "workspace", scratch.root, dirs_exist_ok=True)
    shutil.copytree(FORMAT_1 / "journal", scratch.root / ".curator")
    assert [(each.kind, each.state) for each in reversed(review.log(scratch.root))] == [
        ("reject", "undone"),
        ("undo", "active"),
        ("snooze", "active"),
        ("pin", "active"),
        ("edit", "active"),
        ("edit", "active"),
        ("overlay", "active"),
        ("pin", "active"),
        ("unpin", "active"),
        ("overlay", "retired"),
    ]
    assert [pin.text for pin in pins(read_decisions(journal_of(scratch)))] == [
        "- Mei signs all customs forms."
    ]
    assert [each.old for each in review.handoff(scratch.root).overlays] == [
        "- Matcha travels in opaque tins."
    ]
    assert statuses(review.undo(scratch.root, ["24f8383297", "e5fe5e9309"])) == ["undone"] * 3
    assert text_of(scratch) == MEMORY
    assert not (scratch.root / "memory" / "curator-archive.md").exists()


def test_format_1_keeps_what_runs_models_and_agents_wrote(tmp_path):
    scratch = lived_in(tmp_path)
    journal, run_journal = journal_of(scratch), runs.run_journal(find_workspace(scratch.root))
    kept = {record["type"] for record in journal.records() + run_journal.records()}
    assert kept >= {*KINDS, "settled", "retired", "snapshot", "queue", "label", "drill", "run"}
    assert kept >= {"proposal", "opinion", "refusal"}
    assert {(found.check, found.entry.first) for found in scan(scratch).findings} >= {
        ("expired", 5),
        ("proposed", 6),
    }
    assert [b"2525" in journal.get(each.blob) for each in snapshots_of(journal, "USER.md")] == [True, False]
    assert runs.read_progress(run_journal).status == "ok"
    assert len(past_drills(run_journal)) == 1


def test_latest_passes_over_torn_records_and_other_fields(journal):
    wanted = journal.append("snapshot", file="памятка.md")
    journal.append("snapshot", file="MEMORY.md", blob="памятка.md")
    journal.append("pin", file="памятка.md")
    with (journal.folder / "journal.jsonl").open("a") as file:
        file.write(json.dumps(wanted | {"id": "torn"})[:-1])
    journal.append("queue")
    assert journal.latest("snapshot", "file", "памятка.md") == wanted
    assert journal.latest("snapshot", "file", "USER.md") is None


def test_records_keep_their_order_however_their_keys_are_laid_out(journal):
    first = journal.append("pin")
    second = first | {"type": "unpin", "id": "sorted"}
    with (journal.folder / "journal.jsonl").open("a") as file:
        file.write(json.dumps(second, sort_keys=True) + "\n")
    third = journal.append("pin")
    assert journal.records("unpin", "pin") == [first, second, third]


def test_a_bookmark_notices_only_its_own_types_or_another_file(journal):
    journal.append("pin")
    bookmark = journal.bookmark()
    journal.append("queue")
    assert not journal.may_have_gained(bookmark, "pin", "reject")
    journal.append("reject")
    assert journal.may_have_gained(bookmark, "pin", "reject")
    (journal.folder / "journal.jsonl").unlink()
    assert journal.may_have_gained(bookmark, "pin", "reject")


def test_a_warm_start_parses_few_records_however_long_the_journal(scratch, journal):
    workspace = refresh(scratch.root).workspace
    for _ in range(20):
        journal.append("queue", findings=[], closed=[])
        journal.append("snapshot", file="USER.md")
    with cProfile.Profile() as profile:
        assert serve(workspace, date.today()).cache == "warm"
        assert take_snapshots(workspace) == 0
    assert sum(each.callcount for each in profile.getstats() if each.code is json.loads.__code__) <= 5


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_journal_that_an_editor_saved_again_loses_nothing(scratch, journal, end, encoding):
    written = [journal.append("note", text=text) for text in ("first", "второй")]
    path = journal.folder / "journal.jsonl"
    path.write_bytes(path.read_text().replace("\n", end).encode(encoding))
    reopened = journal_of(scratch)
    assert reopened.records() == written
    written.append(reopened.append("note"))
    assert reopened.records() == journal_of(scratch).records("note") == written
    assert scan(scratch).problems == []


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
def test_a_journal_in_another_encoding_is_named_and_left_alone(scratch, journal, encoding):
    journal.append("note")
    path = journal.folder / "journal.jsonl"
    path.write_bytes(saved := path.read_text().encode(encoding))
    assert "journal.jsonl has been saved as UTF-16 or UTF-32" in scan(scratch).problems[0].message
    assert run(scratch, "pin", "MEMORY.md:4").exit_code == 2
    assert path.read_bytes() == saved


@pytest.mark.parametrize("junk", [b"\0" * 9, b"\xff\xfe", b"\x80"])
def test_junk_over_the_first_record_costs_only_that_record(scratch, journal, junk):
    _, second = journal.append("note"), journal.append("note")
    path = journal.folder / "journal.jsonl"
    path.write_bytes(junk + path.read_bytes()[len(junk) :])
    assert journal_of(scratch).records() == [second]


@pytest.mark.parametrize(("old", "new"), [(', "id"', ',\n"id"'), ('"id"', "“id”"), ('"time"', '"hour"')])
def test_a_damaged_record_is_named_and_a_torn_one_is_not(scratch, journal, old, new):
    lines = [json.dumps(journal.append("note")) for _ in range(3)]
    scratch.write({".curator/journal.jsonl": f"{lines[0][:30]}\n{lines[1]}\n{lines[2].replace(old, new)}"})
    [problem] = scan(scratch).problems
    assert problem.file == ".curator/journal.jsonl"
    assert "1 damaged line" in problem.message


def test_unchanged_memory_is_snapshotted_without_reading_the_years_before(scratch, journal, monkeypatch):
    workspace = find_workspace(scratch.root)
    journal.append("queue", findings=["x" * 100_000])
    assert take_snapshots(workspace) == 1
    journal.append("queue")
    sizes, read_file = [], Journal.read_file
    with monkeypatch.context() as patch:
        patch.setattr(
            Journal, "read_file", lambda *given: sizes.append(len(data := read_file(*given))) or data
        )
        assert take_snapshots(workspace) == 0
    assert sum(sizes) < 20_000
    shutil.rmtree(journal.folder)
    assert take_snapshots(workspace) == 1
    scratch.write({"MEMORY.md": "- Tea.\n"})
    assert take_snapshots(workspace) == 1
