import os
import pty
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from curator_tui.drawing.diffs import add_patch
from curator_tui.drawing.wrapped_text import TextBlock
from invoking import run
from piloting import piloted, reviewing
from rich.cells import cell_len
from staging import DIARY, FILES, staged_scan
from transcripts import ClaudeCode, Step

import curator


@pytest.fixture
def staged(scratch):
    return scratch.write(FILES)


@piloted
async def test_draws_progress_while_the_scan_runs(staged):
    go_on = threading.Event()

    def scan(root, *, as_of, progress):
        progress("Checking entries", 1, 2)
        go_on.wait()
        return staged_scan(root, as_of=as_of, progress=progress)

    async with reviewing(staged, scan=scan, wait=False) as owner:
        try:
            await owner.until(lambda: "Checking entries ━━━━━┄" in owner.sees)
            await owner.pilot.press(*"arxn2cpx1")
        finally:
            go_on.set()
        await owner.press()
        assert len(owner.queue) == 5


@piloted
async def test_a_failed_scan_is_shown_and_mending_the_file_reloads(staged, monkeypatch):
    monkeypatch.setattr("curator_tui.scanner.WATCH_SECONDS", 0.05)
    staged.write({"curator.toml": "no_such_setting = 1\n"})
    async with reviewing(staged, scan=staged_scan) as owner:
        assert "The scan failed" in owner.sees and "no_such_setting" in owner.warnings
        staged.write(FILES)
        await owner.until(lambda: owner.queue)
        await owner.press("j")
        staged.write({"MEMORY.md": FILES["MEMORY.md"].replace("staging", "testing")})
        await owner.until(lambda: "testing" in owner.queue[0])
        assert "博客" in owner.review.selected.entry.text


@piloted
async def test_markup_and_escape_codes_stay_text_and_wide_characters_line_up(staged):
    async with reviewing(staged, scan=staged_scan, size=(170, 30)) as owner:
        for keys in ("jj", "m", "1e"):
            await owner.press(*keys)
            assert r"[bold]waiting[/bold] for the [@click=app.quit]courier[/] \x1b[31mtoday" in owner.sees
            assert "\x1b" not in owner.sees and "博客" in owner.sees
            assert {cell_len(line) for line in owner.sees.split("\n")} == {170}


@piloted
async def test_a_credential_known_from_another_file_is_masked_around_a_quote(staged):
    value = "invented-Zq81-Lm47"
    diary = FILES[DIARY].replace("the certificate", f"the certificate with {value}")
    staged.write({DIARY: diary, "TOOLS.md": f"- Router password: {value}\n"})

    def scan(root, **options):
        known = curator.scan(root, **options).known_credentials
        return replace(staged_scan(root, **options), known_credentials=known)

    async with reviewing(staged, scan=scan) as owner:
        assert "Renewed the certificate with" in owner.sees and value not in owner.sees


@piloted
async def test_filters(staged):
    async with reviewing(staged, scan=staged_scan) as owner:
        await owner.press("l")
        assert len(owner.queue) == 8
        await owner.press("l", "f", "j", "enter")
        assert [finding.check for finding in owner.review.shown] == ["outdated"] * 2
        await owner.press("slash", *"PORT", "enter")
        assert owner.queue == ["The staging database listens on port 5432."]
        await owner.press("slash", *"zzz")
        assert "No finding matches" in owner.sees
        await owner.press("escape", "f", "G", "enter")
        assert {finding.file for finding in owner.review.shown} == {DIARY}
        await owner.press("escape")
        assert len(owner.queue) == 5


@piloted
async def test_twenty_at_a_time(staged):
    staged.write({"MEMORY.md": FILES["MEMORY.md"] + "".join(f"- Shelf {n} holds tins.\n" for n in range(17))})
    async with reviewing(staged, scan=staged_scan) as owner:
        await owner.press("l")
        assert owner.review.rows.option_count == 20 and "1–20 of 25" in owner.sees
        await owner.press("n", "n")
        assert owner.review.rows.option_count == 5 and owner.review.selected is owner.review.shown[20]
        await owner.press("N")
        assert owner.review.selected is owner.review.shown[0]


@piloted
async def test_memory_search_crosses_files_and_the_cut_is_drawn(staged):
    async with reviewing(staged, scan=staged_scan) as owner:
        await owner.press("2", "c")
        assert "The host cuts the file here" in owner.sees
        await owner.press("g", "slash", *"BRIEF", "enter")
        assert owner.memory.file == "SOUL.md"
        await owner.press("escape", "f", "enter")
        await owner.press("slash", *"teas", "enter")
        assert owner.memory.selected.first == 9
        await owner.press("escape", "g", "slash", *"all", "enter")
        assert "Match 1 of 1" in owner.sees
        await owner.press("escape", "g", "slash", *"the", "enter", "n", "n", "N")
        assert "Match 2 of 3" in owner.sees and owner.memory.selected.first == 5


@piloted
async def test_mouse_selects_and_never_decides(staged):
    async with reviewing(staged, scan=staged_scan) as owner:
        await owner.pilot.click(owner.review.rows, offset=(6, 3), times=2)
        await owner.press()
        assert "博客" in owner.review.selected.entry.text and len(owner.queue) == 5
        await owner.pilot.click("#--content-tab-history")
        await owner.press()
        assert "Nothing has been changed yet" in owner.sees


def test_a_removed_rule_is_not_taken_for_a_file_header():
    block = TextBlock()
    add_patch(block, "--- a/M.md\n+++ b/M.md\n@@ -1,2 +1,2 @@\n kept\n--- old\n+++ new\n")
    assert block.plain.split("\n") == ["", "M.md", "   kept", "▌- -- old", "▌+ ++ new"]


def test_review_needs_a_terminal(staged):
    done = run(staged, "review")
    assert done.exit_code == 2 and "needs a terminal" in done.stderr


def test_demo_opens_the_app_in_a_terminal(home):
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([sys.executable, "-m", "curator", "demo"], **streams) as demo:
        os.close(theirs)
        seen = b""
        while b"On offer" not in seen:
            seen += os.read(ours, 65536)
        os.write(ours, b"q")
        while b"run `curator review`" not in seen:
            seen += os.read(ours, 65536)
    os.close(ours)
    assert demo.returncode == 0 and not list(home.iterdir())


def test_the_help_of_every_command_loads_no_textual():
    code = "import sys; from curator.cli.group import curator; curator(['--help'], standalone_mode=False)"
    code += "; sys.exit('textual' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0 and "review" in done.stdout


@piloted
async def test_the_chosen_theme_is_remembered_and_an_override_is_not(staged, monkeypatch):
    monkeypatch.delenv("TEXTUAL_THEME", raising=False)
    async with reviewing(staged, scan=staged_scan) as owner:
        await owner.press("t")
    monkeypatch.setenv("TEXTUAL_THEME", "nord")
    async with reviewing(staged, scan=staged_scan) as owner:
        assert owner.app.theme == "nord"
    monkeypatch.delenv("TEXTUAL_THEME")
    async with reviewing(staged, scan=staged_scan) as owner:
        assert owner.app.theme == "curator-light"


@piloted
async def test_claude_codes_long_paths_leave_room_for_the_news(home):
    host = ClaudeCode(home).remember("mailrelay listens on port 2525.", day="2026-03-01")
    host.talk("2026-03-09", Step("owner", "Changed the mailrelay port from 2525 to 2587."))
    async with reviewing(host, size=(100, 30)) as owner:
        await owner.press("a")
        assert "…/memory/MEMORY.md:3: updated the entry" in owner.sees
        assert "against 1 turn in 1 conversation" in owner.sees
        assert "only with each other" not in owner.sees
