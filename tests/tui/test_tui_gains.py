import pytest
from piloting import piloted, reviewing
from staging import FILES, staged_scan
from transcripts import ClaudeCode, Step

PORT = "- The staging database listens on port 5432.\n"
EXPORT = "- The nightly export starts at 02:00.\n"
DIARY = """\
- Moved the staging database from port 5432 to port 6543.
- Moved the nightly export from 02:00 to 03:30.
"""


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr("curator_tui.scanner.PAUSE_SECONDS", 0.01)


def gains(owner):
    return [" ".join(line.split()) for line in owner.sees.split("\n")[1:3]]


@piloted
async def test_gains_follow_fixes_and_undo_and_not_rejections(scratch):
    memory = f"# Memory\n{PORT}{EXPORT}"
    limit = f"limits.openclaw.file_chars = {len(memory) + 99}\n"
    scratch.commit("2026-03-02", {"MEMORY.md": memory, "SOUL.md": "Be brief.\n", "curator.toml": limit})
    scratch.commit("2026-03-09", {"memory/2026-03-09.md": DIARY})
    async with reviewing(scratch, size=(80, 24)) as owner:
        so_far, on_offer = start = gains(owner)
        assert "0 untrue fixed" in so_far and "MEMORY.md 100 under limit" in so_far
        assert "2 untrue to fix" in on_offer
        await owner.select("5432")
        await owner.press("x")
        so_far, on_offer = gains(owner)
        assert f"1 untrue fixed −{len(PORT)} chars" in so_far and f"{100 + len(PORT)} under" in so_far
        assert "1 untrue to fix" in on_offer
        await owner.press("u")
        assert gains(owner) == start
        await owner.press("a", "r")
        assert "1 untrue fixed" in gains(owner)[0] and "0 untrue to fix" in gains(owner)[1]
    async with reviewing(scratch) as owner:
        assert "0 untrue fixed" in gains(owner)[0]


@piloted
async def test_the_offer_is_what_accepting_then_gains(scratch):
    twice = "- Invoices go to the finance folder as PDF files, named by order number.\n"
    scratch.commit("2026-03-02", {"MEMORY.md": f"# Memory\n{twice}{PORT}{twice}", "SOUL.md": "Be brief.\n"})
    async with reviewing(scratch) as owner:
        offer = gains(owner)[1].partition("to fix ")[2]
        assert offer.startswith(f"−{len(twice)} chars")
        await owner.press("a")
        assert gains(owner)[0].endswith(offer)


@piloted
async def test_room_is_in_lines_where_those_run_out_first(home):
    host = ClaudeCode(home).remember("\n".join(f"- Shelf {n}." for n in range(150)), day="2026-03-01")
    host.talk("2026-03-09", Step("owner", "Hello."))
    async with reviewing(host, size=(80, 24)) as owner:
        assert "MEMORY.md 48 lines under limit" in gains(owner)[0]


@piloted
async def test_a_redaction_shows_a_change_and_no_credential(scratch):
    scratch.write({"MEMORY.md": "- Router password: invented-Zq81-Lm47\n"})
    async with reviewing(scratch, size=(80, 24)) as owner:
        assert "▌- - Router password: ••••••••" in owner.sees
        assert "▌+ - Router password: [redacted]" in owner.sees and "Zq81" not in owner.sees


@piloted
async def test_a_small_screen_shows_eight_findings_a_fix_and_its_evidence(scratch):
    shelves = "".join(f"- Shelf {n} holds tins.\n" for n in range(9))
    scratch.write(FILES | {"MEMORY.md": FILES["MEMORY.md"] + shelves})
    async with reviewing(scratch, size=(80, 24), scan=staged_scan) as owner:
        await owner.press("l")
        assert sum("●" in line[:4] for line in owner.sees.split("\n")) >= 8
        assert "▌+ - The staging database listens on port 6543." in owner.sees
        assert "┃ - Moved the staging database" in owner.sees
        await owner.press("z", "j")
        assert sum("●" in line[:4] for line in owner.sees.split("\n")[:6]) == 1
        assert "博客" in owner.sees.split("\n")[4] and "The van is parked" in owner.sees


@piloted
async def test_scores_are_one_key_away(scratch):
    async with reviewing(scratch.write(FILES), scan=staged_scan) as owner:
        for tab in "1m":
            await owner.press(tab)
            assert "0.81" not in owner.sees and "i scores" in owner.sees
            await owner.press("i")
            assert "0.81  a source contradicts it" in owner.sees
            await owner.press("i")
