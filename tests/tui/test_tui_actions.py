import hashlib
import json
import shlex
import sqlite3
import sys
import threading
from contextlib import closing

import pytest
from piloting import piloted, reviewing

import curator
from curator.service import review

MEMORY = """\
# Memory
- The staging database listens on port 5432.
- The nightly export starts at 02:00.
- Mei signs all customs forms.
"""
DIARY = """\
- Moved the staging database from port 5432 to port 6543.
- Moved the nightly export from 02:00 to 03:30.
"""


@pytest.fixture
def memory(scratch, monkeypatch):
    monkeypatch.setattr("curator_tui.scanner.PAUSE_SECONDS", 0.01)
    scratch.commit("2026-03-02", {"MEMORY.md": MEMORY}).commit("2026-03-09", {"memory/2026-03-09.md": DIARY})
    return scratch.root / "MEMORY.md"


def kinds(scratch):
    return [(operation.kind, operation.state) for operation in review.log(scratch.root)]


def editor(code):
    return shlex.join([sys.executable, "-c", f"import sys, pathlib; p = pathlib.Path(sys.argv[1]); {code}"])


@piloted
async def test_accept_and_undo_change_the_queue_before_any_rescan(scratch, memory):
    scans = threading.Semaphore(1)

    def scan(*args, **options):
        scans.acquire()
        return curator.scan(*args, **options)

    async with reviewing(scratch, scan=scan) as owner:
        try:
            await owner.select("5432")
            before = owner.queue
            await owner.pilot.press("a")
            assert owner.queue == ["The nightly export starts at 02:00."]
            await owner.until(lambda: "✓" in owner.sees.splitlines()[-2])
            assert memory.read_text() == MEMORY.replace("5432", "6543")
            await owner.pilot.press("u")
            await owner.until(lambda: owner.queue == before)
            assert memory.read_text() == MEMORY
            assert "5432" in owner.review.selected.entry.text
        finally:
            scans.release(100)


@piloted
async def test_quick_keys_all_land_before_quitting(scratch, memory):
    async with reviewing(scratch) as owner:
        await owner.pilot.press("a", "a", "q")
        await owner.app.workers.wait_for_complete([w for w in owner.app.workers if w.group != "scans"])
    assert memory.read_text() == MEMORY.replace("5432", "6543").replace("02:00", "03:30")


@piloted
async def test_edit_inline(scratch, memory):
    async with reviewing(scratch) as owner:
        await owner.select("5432")
        await owner.press("e", "x", "escape")
        assert memory.read_text() == MEMORY
        await owner.press("e", "backspace", "!", "ctrl+s")
        assert memory.read_text() == MEMORY.replace("5432.", "6543!")


@piloted
async def test_edit_in_the_owners_editor(scratch, memory, monkeypatch):
    monkeypatch.delenv("VISUAL", raising=False)
    async with reviewing(scratch) as owner:
        await owner.select("5432")
        for broken, said in (
            ("", "$EDITOR"),
            ("no-such-editor", "No such file"),
            (editor("sys.exit(3)"), "3"),
        ):
            monkeypatch.setenv("EDITOR", broken)
            await owner.press("E")
            assert said in owner.warnings and memory.read_text() == MEMORY
        monkeypatch.setenv("EDITOR", editor("p.write_text(p.read_text().replace('listens', 'runs'))"))
        await owner.press("E")
        assert memory.read_text() == MEMORY.replace("listens on port 5432", "runs on port 6543")


@piloted
async def test_reject_and_snooze_empty_the_queue_which_says_what_was_checked(scratch, memory):
    async with reviewing(scratch) as owner:
        await owner.press("r")
        await owner.press("s", "j", "enter")
        assert owner.queue == []
        assert "Checked 3 entries in 1 file against 1 diary or note" in owner.sees
        assert "1 rejected, 1 snoozed" in owner.sees
        await owner.press(*"aeErspxAm")
    assert kinds(scratch) == [("snooze", "active"), ("reject", "active")]
    assert "2026-03-21" in review.log(scratch.root)[0].summary
    assert memory.read_text() == MEMORY


@piloted
async def test_pin_and_unpin(scratch, memory):
    async with reviewing(scratch) as owner:
        entry = owner.review.selected.entry.id
        await owner.press("p")
        assert owner.app.state.report.pinned == {entry}
        await owner.press("p")
        assert not owner.app.state.report.pinned


@piloted
async def test_archive_from_the_queue_and_from_the_file(scratch, memory):
    async with reviewing(scratch) as owner:
        await owner.select("5432")
        await owner.press("x")
        await owner.press("2", "G", "p")
        assert kinds(scratch)[0] == ("pin", "active")
        await owner.press("p")
        await owner.press("x")
        await owner.press("y")
        assert memory.read_text() == "# Memory\n- The nightly export starts at 02:00.\n"
    archived = "".join(path.read_text() for path in scratch.root.rglob("*.md"))
    assert "port 5432" in archived and "Mei signs" in archived


@piloted
async def test_bulk_accept_shows_its_work_first_and_is_one_undo(scratch, memory):
    async with reviewing(scratch) as owner:
        await owner.press("A")
        assert all(words in owner.sees for words in ("Accept 2 fixes?", "port 6543", "at 03:30"))
        await owner.press("n")
        assert memory.read_text() == MEMORY
        await owner.press("A")
        await owner.pilot.click("#yes")
        await owner.press()
        assert memory.read_text() == MEMORY.replace("5432", "6543").replace("02:00", "03:30")
        await owner.press("u")
        assert memory.read_text() == MEMORY and len(owner.queue) == 2
        assert owner.review.position == 0


@piloted
async def test_history_reverts_an_earlier_edit_alone(scratch, memory):
    async with reviewing(scratch) as owner:
        await owner.select("5432")
        await owner.press("a", "a")
        await owner.press("3")
        await owner.press("j")
        assert "- - The staging database listens on port 5432." in owner.sees
        await owner.press("r")
        assert memory.read_text() == MEMORY.replace("02:00", "03:30")
        assert owner.history.selected.state == "undone"


@piloted
async def test_an_entry_that_changed_meanwhile_is_refused(scratch, memory, monkeypatch):
    monkeypatch.setattr("curator_tui.scanner.WATCH_SECONDS", 600)
    async with reviewing(scratch) as owner:
        await owner.select("5432")
        memory.write_text(MEMORY.replace("5432", "7000"))
        await owner.press("a")
        assert "MEMORY.md:2" in owner.warnings
        assert memory.read_text() == MEMORY.replace("5432", "7000")


@piloted
async def test_a_broken_journal_is_reported_and_the_finding_returns(scratch, memory):
    (scratch.root / ".curator").write_text("not a folder")
    async with reviewing(scratch) as owner:
        before = owner.queue
        await owner.press("a")
        assert "✗" in owner.sees.splitlines()[-2] and owner.queue == before
        assert memory.read_text() == MEMORY


@piloted
async def test_palette_offers_what_fits_the_tab(scratch, memory):
    async with reviewing(scratch) as owner:

        def offered():
            return {command.title for command in owner.app.get_system_commands(owner.app.screen)}

        assert {"Accept", "Open History"} <= offered() and "Next page" not in offered()
        await owner.press("3")
        assert not {"Accept", "Revert"} & offered()
        await owner.press("1", "ctrl+p", *"reject")
        await owner.until(lambda: "new evidence (r)" in owner.sees and "Accept the page" not in owner.sees)
        await owner.press("enter")
        await owner.until(lambda: kinds(scratch) == [("reject", "active")])


def trust(home, memory):
    """OpenClaw's record that its own tools wrote the file as it stands."""
    path = home / ".openclaw" / "state" / "openclaw.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    row = {
        "workspaceKey": hashlib.sha256(bytes(memory.parent.resolve())).hexdigest(),
        "relativePath": memory.name,
        "fileHash": hashlib.sha256(memory.read_bytes()).hexdigest(),
        "originClass": "agent",
    }
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE plugin_state_entries (plugin_id, value_json)")
        sql = "INSERT INTO plugin_state_entries VALUES ('core:memory-artifact-provenance', ?)"
        database.execute(sql, (json.dumps(row),))


async def answer(owner, key, *answers):
    await owner.pilot.press(key)
    await owner.until(lambda: "OpenClaw guards this file" in owner.sees)
    await owner.press(*answers)


@piloted
async def test_a_guarded_file_gets_overlays_after_one_question(scratch, memory, home):
    trust(home, memory)
    async with reviewing(scratch) as owner:
        await answer(owner, "a", "escape")
        assert len(owner.queue) == 2 and kinds(scratch) == []
        await answer(owner, "a", "enter")
        await owner.press("a")
        assert owner.queue == []
        assert sum("trust record" in each.message for each in owner.app._notifications) == 1
    assert kinds(scratch) == [("overlay", "active")] * 2 and memory.read_text() == MEMORY


@piloted
async def test_a_guarded_file_is_written_only_when_the_owner_says_so(scratch, memory, home):
    trust(home, memory)
    async with reviewing(scratch) as owner:
        await answer(owner, "a", "j", "enter")
    assert memory.read_text() != MEMORY
    trust(home, memory)
    async with reviewing(scratch) as owner:
        await answer(owner, "u", "enter")
        assert memory.read_text() != MEMORY
        await answer(owner, "u", "j", "enter")
        assert memory.read_text() == MEMORY


@piloted
async def test_a_change_by_hand_to_a_guarded_file_is_an_overlay_too(scratch, memory, home):
    trust(home, memory)
    async with reviewing(scratch) as owner:
        await owner.press("2", "G", "e", "!")
        await answer(owner, "ctrl+s", "enter")
        assert "Mei signs all customs forms.!" in owner.sees
    assert kinds(scratch) == [("overlay", "active")] and memory.read_text() == MEMORY
