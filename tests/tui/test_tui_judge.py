"""The judge's key: consent, progress, stopping, and a model's fixes in the queue."""

import os
import shutil
import sys
import threading
from pathlib import Path

import pytest
from judges import ENTRY, FIXED, answer_to, completion, judge, orchard, reply_to, serving, set_up
from piloting import piloted, reviewing

from curator.service import verify
from curator.settings import user_settings_path

ANSWERS = "print(json.dumps({'type': 'result', 'result': judges.answer_to(text)}))"
HANGS = "time.sleep(600)"
PORT = "- The staging database listens on port 5432."


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """All of PATH, so that no real agent is found."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("git", "rm"):
        (folder / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setattr("curator_tui.scanner.PAUSE_SECONDS", 0.01)
    return folder


def install(programs, name="claude", code=ANSWERS):
    """Returns the file in which each call leaves its process id."""
    log = programs / f"{name}.log"
    (programs / name).write_text(
        f"#!{sys.executable}\nimport json, os, sys, time\n"
        f"sys.path.insert(0, {str(Path(__file__).parents[1] / 'support')!r})\n"
        "import judges\ntext = sys.stdin.read()\n"
        f"with open({str(log)!r}, 'a') as log: print(os.getpid(), file=log)\n{code}\n"
    )
    (programs / name).chmod(0o755)
    return log


def with_a_port(scratch):
    """The orchard, and an entry whose fault a rule finds."""
    orchard(scratch, "Moved the staging database from port 5432 to port 6543.")
    return scratch.commit("2026-03-03", {"USER.md": f"# User\n\n{PORT}\n"})


def memory(scratch):
    return (scratch.root / "MEMORY.md").read_text()


@piloted
async def test_an_empty_queue_says_what_nobody_has_read(scratch):
    async with reviewing(orchard(scratch), size=(80, 24)) as owner:
        assert not owner.queue and "✓" not in owner.sees
        for words in ("Nobody has read 1 entry", "Press v", "1 unread", "v Verify", "q Quit"):
            assert words in owner.sees
        await owner.press("v")
        assert "No judge is installed" in owner.warnings and "--export" in owner.warnings
        assert not owner.app.judging.is_running


@piloted
async def test_nothing_is_sent_unasked_and_once_is_once(scratch, programs):
    calls = install(programs)
    async with reviewing(orchard(scratch)) as owner:
        await owner.press("v")
        said = " ".join(owner.sees.replace("│", " ").split())
        assert all(words in said for words in ("Claude Code", "1 entry of MEMORY.md", "in 1 request"))
        await owner.press("escape")
        assert not calls.exists() and "Nothing was sent" in owner.sees
        await owner.press("v")
        await owner.press("enter")
        await owner.await_judge()
        assert "claude checked 1 entry, and found 1 fault" in owner.warnings
        assert "Read by claude on" in owner.sees and FIXED in owner.sees and "unread" not in owner.sees
        await owner.press("v")
        assert "No entry is due" in owner.warnings
    assert len(calls.read_text().split()) == 1 and not user_settings_path().exists()


@piloted
async def test_a_remembered_agent_needs_only_the_key(scratch, programs):
    calls, other = install(programs), install(programs, "codex")
    async with reviewing(orchard(scratch)) as owner:
        await owner.press("v")
        await owner.press("j", "j")
        assert "Codex (" in owner.sees and "Claude Code (" not in owner.sees
        await owner.press("k", "enter")
        await owner.await_judge()
        assert 'judge = "claude"' in user_settings_path().read_text()
        scratch.commit("2026-03-12", {"memory/2026-03-12.md": "- Printed the Airtable orchard ledger.\n"})
        await owner.press("ctrl+r", "m")
        assert "New notes have come since" in owner.memory.text.content.plain
        await owner.press("v")
        await owner.await_judge()
        assert "New notes" not in owner.memory.text.content.plain
    assert len(calls.read_text().split()) == 2 and not other.exists()


@piloted
async def test_a_failure_quotes_the_client_as_text_and_is_not_remembered(scratch, programs):
    install(programs, code="sys.exit('[bold]Not logged in[/oops] \\x1b[2J')")
    async with reviewing(orchard(scratch), notifications=True) as owner:
        await owner.press("v")
        await owner.press("j", "enter")
        await owner.await_judge()
        await owner.until(lambda: "[bold]Not logged in[/oops]" in owner.sees)
        assert "\x1b" not in owner.warnings and "1 unread" in owner.sees
    assert not user_settings_path().exists()


@pytest.mark.parametrize("key", ["V", "q"])
def test_stopping_or_quitting_leaves_no_process(scratch, programs, key):
    calls = install(programs, code=HANGS)
    set_up(judge="claude")

    @piloted
    async def stop():
        async with reviewing(orchard(scratch)) as owner:
            await owner.press("v")
            await owner.until(lambda: calls.exists() and calls.read_text())
            assert "packet 1 of 1 · 0:" in owner.sees and "V Stop" in owner.sees
            await owner.pilot.press(key)
            if key == "V":
                await owner.await_judge()
                assert all(words in owner.sees for words in ("was stopped", "1 unread", "v Verify"))

    stop()
    with pytest.raises(ProcessLookupError):
        os.kill(int(calls.read_text()), 0)


@piloted
async def test_findings_arrive_after_each_packet_and_the_selection_stays(scratch):
    sheds = "".join(f"- Shed {n} holds the {'long green ladders, ' * 8}and rake {n}.\n" for n in range(60))
    with_a_port(scratch).commit("2026-03-04", {"MEMORY.md": f"{memory(scratch)}\n## Sheds\n\n{sheds}"})
    may_end, found = threading.Event(), threading.Event()

    def reply(packet):
        if found.is_set():
            may_end.wait(60)
        elif "lives in Airtable" in packet:
            found.set()
            return completion(answer_to(packet))
        return completion(reply_to(packet))

    with serving(reply) as server:
        set_up(model_url=server.url, model="owl")
        async with reviewing(scratch) as owner:
            await owner.select("5432")
            await owner.press("v")
            await owner.until(lambda: ENTRY[2:] in owner.queue)
            assert owner.app.judging.is_running and owner.review.selected.entry.text == PORT
            await owner.press("a")
            assert "6543" in (scratch.root / "USER.md").read_text()
            may_end.set()
            await owner.await_judge()
            packets = len(server.packets)
            assert f"Tokens: {900 * packets:,} in, {70 * packets} out" in owner.warnings


@pytest.mark.parametrize(
    ("change", "words"),
    [({"quote": "words that no note has"}, "1 item refused"), ({"fix": "It has 977 rows."}, "1 fix dropped")],
)
@piloted
async def test_the_summary_says_what_did_not_pass(scratch, change, words):
    with serving(lambda packet: completion(answer_to(packet, **change))) as server:
        set_up(model_url=server.url, model="owl")
        async with reviewing(orchard(scratch)) as owner:
            await owner.press("v")
            await owner.await_judge()
            assert f"{words}:\n  MEMORY.md:5: " in owner.warnings


@piloted
async def test_a_models_fix_is_accepted_singly_and_never_in_bulk(scratch):
    judge(with_a_port(scratch))
    async with reviewing(scratch) as owner:
        await owner.press("A")
        assert "Accept 1 fix?" in owner.sees and "Left alone: 1 fix that cannot" in owner.sees
        await owner.press("y")
        assert owner.queue == [ENTRY[2:]]
        await owner.press("A")
        await owner.press("y")
        assert "Left alone: 1 fix that cannot" in owner.warnings and ENTRY in memory(scratch)
        assert f"- {ENTRY}" in owner.sees and f"+ - {FIXED}" in owner.sees
        await owner.press("a")
        assert FIXED in memory(scratch)
        await owner.press("u")
        await owner.press("e")
        await owner.press("ctrl+s")
        assert FIXED in memory(scratch)


@piloted
async def test_code_is_a_choice_of_its_own(scratch, programs):
    calls = install(programs, code=ANSWERS.replace("answer_to", "reply_to"))
    set_up(judge="claude")
    async with reviewing(orchard(scratch).commit("2026-03-10", {"ledger.py": "ROWS = 412\n"})) as owner:
        await owner.press("v")
        await owner.await_judge()
        await owner.press("v")
        assert "Ask claude with code this once" in owner.sees and len(calls.read_text().split()) == 1
        await owner.press("j", "enter")
        await owner.await_judge()
    assert "send_code = true" in user_settings_path().read_text() and len(calls.read_text().split()) == 2


@piloted
async def test_agents_that_have_read_nothing_share_one_plan(scratch, programs, monkeypatch):
    first, second = install(programs), install(programs, "codex")
    planned, plan = [], verify.plan
    monkeypatch.setattr(verify, "plan", lambda *given, **how: planned.append(how) or plan(*given, **how))
    async with reviewing(orchard(scratch)) as owner:
        await owner.press("v")
        await owner.press("j", "j")
        assert "Codex (" in owner.sees and len(planned) == 1
        await owner.press("enter")
        await owner.await_judge()
    assert second.exists() and not first.exists()
