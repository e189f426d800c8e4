"""Real kills, real failing writes and real concurrent writers."""

import fcntl
import multiprocessing
import os
import random
import resource
import shutil
import signal
import stat
import sys
import time
from itertools import count

import pytest
from acting import COPY, MEMORY, NEW_PORT, PORT, entry_with, proposing, scan, statuses, text_of, tree

from curator import system
from curator.corvin.finding import ARCHIVE, Fix
from curator.edits.merging import merge
from curator.edits.transaction import Ledger
from curator.service import review
from curator.workspace import find_workspace

FORK = multiprocessing.get_context("fork")
CHANGING_CALLS = {"write", "flush", "fsync", "replace", "link", "unlink", "mkdir", "rmdir", "fchmod"}
UPDATE = ("outdated", "5432", Fix("update", NEW_PORT.rstrip()))
REMOVE = ("noise", "as CSV.", ARCHIVE)

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def prepared(scratch, *proposals, memory=MEMORY):
    return proposing(scan(scratch.write({"MEMORY.md": memory, "SOUL.md": "Be brief.\n"})), *proposals)


def started(work):
    child = FORK.Process(target=work)
    child.start()
    return child


def exit_code(work):
    child = started(work)
    child.join()
    return child.exitcode


def killed_at(step, work):
    """Whether `work` got as far as its `step`th call that changes the disk, and died just before it."""

    def doomed():
        steps = count()

        def watch(_frame, event, function):
            if event == "c_call" and function.__name__ in CHANGING_CALLS and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.setprofile(watch)
        work()

    code = exit_code(doomed)
    assert code in (0, -signal.SIGKILL)
    return code != 0


def at_the_swap(act, work):
    """Run `act` after the last check of the file, just before it is replaced."""

    def watch(frame, event, _argument):
        if event == "call" and frame.f_code is system.exchange.__code__:
            sys.setprofile(None)
            act()

    sys.setprofile(watch)
    try:
        return work()
    finally:
        sys.setprofile(None)


def settle(scratch):
    """As every command that writes does first."""
    with Ledger(find_workspace(scratch.root)).writing():
        pass


def edit_states(scratch):
    left = tree(scratch)
    review.log(scratch.root), review.handoff(scratch.root)
    assert tree(scratch) == left
    settle(scratch)
    return [each.state for each in review.log(scratch.root) if each.kind == "edit"]


@pytest.mark.parametrize("command", ["apply", "undo"])
def test_kill_at_any_step_leaves_old_or_new_and_a_journal_that_agrees(scratch, command):
    report, ids = prepared(scratch, REMOVE)
    old = tree(scratch)
    review.apply(report, ids)
    new, endings = tree(scratch), set()
    review.undo(report)
    for step in count():
        shutil.rmtree(scratch.root / ".curator", ignore_errors=True)
        if command == "undo":
            review.apply(report, ids)
        work = (lambda: review.undo(report)) if command == "undo" else (lambda: review.apply(report, ids))
        if not killed_at(step, work):
            break
        left = tree(scratch)
        assert left["MEMORY.md"] in (old["MEMORY.md"], new["MEMORY.md"])
        assert COPY.encode() in left["MEMORY.md"] + left.get("memory/curator-archive.md", b"")
        is_applied = edit_states(scratch) == ["active"]
        assert tree(scratch) == (new if is_applied else old), step
        endings.add(is_applied)
        review.undo(report)
        assert tree(scratch) == old
    assert endings == {True, False}


def test_recovery_keeps_what_the_agent_wrote_after_the_kill(scratch):
    report, ids = prepared(scratch, REMOVE)

    def die():
        os.kill(os.getpid(), signal.SIGKILL)

    assert exit_code(lambda: at_the_swap(die, lambda: review.apply(report, ids))) == -signal.SIGKILL
    assert (scratch.root / "memory/curator-archive.md").exists()
    scratch.write({"MEMORY.md": MEMORY + "- Later.\n"})
    assert edit_states(scratch) == []
    assert tree(scratch) == {"MEMORY.md": f"{MEMORY}- Later.\n".encode(), "SOUL.md": b"Be brief.\n"}


def test_full_disk_at_any_size_leaves_old_or_new(scratch):
    filler = "\n" + "Tea keeps best in the dark. " * 80 + "\n"
    report, ids = prepared(scratch, REMOVE, memory=MEMORY + filler)
    old, endings = tree(scratch), set()
    for limit in range(0, 3000, 150):
        shutil.rmtree(scratch.root / ".curator", ignore_errors=True)

        def cramped(limit=limit):
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
            try:
                os._exit(0 if review.apply(report, ids).ok else 3)
            except OSError:
                os._exit(4)

        code = exit_code(cramped)
        endings.add(code)
        assert edit_states(scratch) == ["active"] * (code == 0)
        assert (tree(scratch) == old) == (code != 0)
        review.undo(report)
        assert tree(scratch) == old
    assert endings == {0, 3, 4}


@pytest.mark.parametrize("by_rename", [True, False])
@pytest.mark.parametrize(
    ("theirs", "expected", "status"),
    [
        (MEMORY + "- Later.\n", MEMORY.replace(PORT, NEW_PORT) + "- Later.\n", "applied"),
        (MEMORY.replace("5432", "7000"), MEMORY.replace("5432", "7000"), "refused"),
    ],
    ids=["elsewhere", "same line"],
)
def test_write_between_the_check_and_the_rename_survives(scratch, by_rename, theirs, expected, status):
    report, ids = prepared(scratch, UPDATE)

    def write():
        name = "next" if by_rename else "MEMORY.md"
        (scratch.write({name: theirs}).root / name).replace(scratch.root / "MEMORY.md")

    assert statuses(at_the_swap(write, lambda: review.apply(report, ids))) == [status]
    assert tree(scratch) == {"MEMORY.md": expected.encode(), "SOUL.md": b"Be brief.\n"}
    assert edit_states(scratch) == ["active"] * (status == "applied")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_busy_appender_loses_no_line(scratch):
    report, ids = prepared(scratch, UPDATE)
    stop, written = FORK.Event(), FORK.Value("i", 0)

    def append():
        while not stop.is_set():
            with (scratch.root / "MEMORY.md").open("a") as file:
                time.sleep(0.004)
                file.write(f"- Note {written.value}.\n")
            written.value += 1
            time.sleep(0.004)

    writer, done = started(append), []
    try:
        for _ in range(10):
            done += statuses(review.apply(report, ids)) + statuses(review.undo(report))
    finally:
        stop.set()
        writer.join()
    assert "undone" in done
    notes = [f"- Note {number}." for number in range(written.value)]
    kept = text_of(scratch).replace(NEW_PORT, PORT)
    assert sorted(kept.splitlines()) == sorted(MEMORY.splitlines() + notes)


def test_hermes_lock_is_awaited_and_its_records_survive_undo(scratch):
    path = scratch.root / "memories/MEMORY.md"
    scratch.write({"memories/MEMORY.md": "Likes tea.\n§\nOwns a kayak.", "memories/MEMORY.md.lock": ""})
    report, holding = scan(scratch), FORK.Event()

    def hermes():
        with open(f"{path}.lock") as lock:  # noqa: PTH123
            fcntl.flock(lock, fcntl.LOCK_EX)
            text = path.read_text()
            holding.set()
            time.sleep(0.3)
            path.write_text(text + "\n§\nLives in Ghent.")

    writer = started(hermes)
    assert holding.wait(10)
    assert review.archive(report, [entry_with(report, "kayak").id]).ok
    writer.join()
    assert path.read_text() == "Likes tea.\n§\nLives in Ghent."
    path.write_text("Likes tea.")
    assert review.undo(report).ok
    assert path.read_text() == "Likes tea.\n§\nOwns a kayak."


def test_permissions_and_links_stay(scratch):
    scratch.write({"store/notes.txt": MEMORY, "SOUL.md": "Be brief.\n"})
    real = scratch.root / "store/notes.txt"
    real.chmod(0o640)
    (scratch.root / "MEMORY.md").symlink_to(real)
    assert review.apply(*proposing(scan(scratch), REMOVE)).ok
    assert (scratch.root / "MEMORY.md").is_symlink()
    assert COPY not in real.read_text()
    for path in (real, scratch.root / "memory/curator-archive.md"):
        assert stat.S_IMODE(path.stat().st_mode) == 0o640


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_undo_merges_in_any_encoding(scratch, encoding, line_end):
    def encoded(text):
        return text.replace("\n", line_end).encode(encoding)

    report, ids = prepared(scratch, UPDATE, memory=encoded(MEMORY))
    assert review.apply(report, ids).ok
    scratch.write({"MEMORY.md": encoded(MEMORY.replace(PORT, NEW_PORT) + "- 上海的仓库。\n")})
    assert review.undo(report).ok
    assert tree(scratch)["MEMORY.md"] == encoded(MEMORY + "- 上海的仓库。\n")


@pytest.mark.parametrize("seed", range(4))
def test_merge_keeps_both_sides_changes_to_different_lines(seed):
    rng = random.Random(seed)
    for _ in range(200):
        base = [f"line {n}\n" for n in range(12)]
        ours, theirs, both = list(base), list(base), list(base)
        for side, at in zip((ours, theirs) * 2, rng.sample(range(0, 12, 2), 4), strict=True):
            side[at] = both[at] = rng.choice(["", f"changed {at}\n", f"{base[at]}added {at}\n"])
        *versions, expected = ("".join(lines).encode() for lines in (base, ours, theirs, both))
        assert merge(*versions) == expected


def test_interrupt_just_after_the_swap_keeps_the_displaced_write(scratch, monkeypatch):
    report, ids = prepared(scratch, UPDATE)
    theirs = f"{MEMORY}- Later.\n"

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(system, "await_writers", interrupt)
        at_the_swap(lambda: scratch.write({"MEMORY.md": theirs}), lambda: review.apply(report, ids))
    assert edit_states(scratch) == ["active"]
    assert [path.read_text() for path in scratch.root.glob(".curator/rescued-*")] == [theirs]
    assert set(tree(scratch)) == {"MEMORY.md", "SOUL.md"}
