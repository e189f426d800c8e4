from dataclasses import replace

import pytest
from piloting import piloted, reviewing
from textual.widgets import TextArea

import curator
from curator.corvin import blocks
from curator.corvin.finding import Finding, Fix
from curator.service import review

MEMORY = """\
# Memory

## Packing
- Matcha travels in opaque tins.
- The van is parked behind the bakery.

## Fair
- Our stall is number 14.
- Lunch comes from Odile.

## Transport
- The courier collects at noon.
"""
FAIR = "## Fair\n- Our stall is number 14.\n- Lunch comes from Odile.\n\n"
VAN = "- The van is parked behind the bakery.\n"
WHY = blocks.Why("noise", "high", "The fair is over.")


@pytest.fixture
def memory(scratch, monkeypatch):
    monkeypatch.setattr("curator_tui.scanner.PAUSE_SECONDS", 0.01)
    scratch.commit("2026-03-02", {"MEMORY.md": MEMORY, "SOUL.md": "Be brief.\n"})
    return scratch.root / "MEMORY.md"


async def go_to_line(owner, line):
    await owner.press("2", "g", *"j" * (line - 1))


def proposing(make):
    """A scan whose one finding is made of the file's three sections, while the file is as it was."""

    def scan(root, **options):
        report = curator.scan(root, **options)
        is_untouched = (root / "MEMORY.md").read_text() == MEMORY
        sections = blocks.sections(report.documents["MEMORY.md"])[1:]
        return replace(report, findings=[make(*sections)] if is_untouched else [])

    return scan


@piloted
async def test_a_section_is_archived_after_its_diff_and_comes_back(scratch, memory):
    async with reviewing(scratch, size=(80, 24)) as owner:
        await go_to_line(owner, 7)
        await owner.press("x")
        assert "▌- - Lunch comes from Odile." in owner.sees
        await owner.press("n")
        assert memory.read_text() == MEMORY
        await owner.press("x")
        await owner.press("y")
        assert memory.read_text() == MEMORY.replace(FAIR, "")
        await owner.press("u")
        assert memory.read_text() == MEMORY


@pytest.mark.parametrize("line", [7, 9])
@piloted
async def test_an_entry_or_section_without_a_finding_is_edited(scratch, memory, line):
    async with reviewing(scratch, size=(80, 24)) as owner:
        await go_to_line(owner, line)
        await owner.press("e", "backspace", *" Roy.")
        assert "▌+ - Lunch comes from Odile Roy." in owner.sees and "▌- - Our stall" not in owner.sees
        await owner.press("ctrl+s")
        assert memory.read_text() == MEMORY.replace("Odile", "Odile Roy")
        await owner.press("u")
        assert memory.read_text() == MEMORY


@piloted
async def test_an_entry_moves_under_another_heading(scratch, memory):
    async with reviewing(scratch) as owner:
        await go_to_line(owner, 5)
        await owner.press("m")
        assert "   3    Packing" not in owner.sees and "  11    Transport" in owner.sees
        await owner.press("G", "enter")
        assert f"▌+ {VAN.strip()}" in owner.sees
        await owner.press("y")
        assert memory.read_text() == MEMORY.replace(VAN, "") + VAN


@piloted
async def test_a_section_moves_to_a_topic_file(scratch, memory):
    topic = scratch.root / "memory/topics/fair.md"
    async with reviewing(scratch) as owner:
        await go_to_line(owner, 7)
        await owner.press("m", "enter")
        await owner.press("y")
        assert "Odile" in topic.read_text() and "Odile" not in memory.read_text()
        assert "(memory/topics/fair.md)" in memory.read_text()
        await owner.press("u")
        assert memory.read_text() == MEMORY and not topic.exists()


@piloted
async def test_a_section_is_pinned_whole_and_one_undo_lifts_it(scratch, memory):
    async with reviewing(scratch) as owner:
        await owner.press("2", "J", "J", "J", "K", "p")
        assert owner.memory.selected.first == 7
        assert owner.sees.count("◆") == 2 and len(curator.scan(scratch.root).pinned) == 2
        await owner.press("u")
        assert "◆" not in owner.sees


def condensed(packing, fair, transport):
    return blocks.condensing(fair, "## Fair\n- Stall 14.", WHY)


@piloted
async def test_a_block_is_one_item_that_bulk_leaves_and_the_owner_can_reword(scratch, memory):
    async with reviewing(scratch, size=(80, 24), scan=proposing(condensed)) as owner:
        assert "3 lines · Fair" in owner.sees and "condense 3 lines to 2" in owner.sees
        assert "▌+ - Stall 14." in owner.sees and "▌- - Lunch comes from Odile." in owner.sees
        await owner.press("A")
        assert "Left alone: 1 fix" in owner.warnings and not review.log(scratch.root)
        await owner.press("e")
        assert owner.app.screen.query_one(TextArea).text == "## Fair\n- Stall 14."
        await owner.press("backspace", "b", "ctrl+s")
        assert memory.read_text() == MEMORY.replace(FAIR, "## Fair\n- Stall 14b\n\n")


def merged(packing, fair, transport):
    return blocks.merging(packing, fair, f"{packing.text}\n- Our stall is number 14.", WHY)


@pytest.mark.parametrize("make", [condensed, merged])
@piloted
async def test_x_archives_a_block_instead_and_spares_the_twin_that_stays(scratch, memory, make):
    async with reviewing(scratch, scan=proposing(make)) as owner:
        await owner.press("x")
        assert "move 3 lines to the archive?" in owner.sees
        await owner.press("y")
        assert memory.read_text() == MEMORY.replace(FAIR, "")


@piloted
async def test_an_untrue_block_counts_by_its_entries(scratch, memory):
    scan = proposing(lambda packing, fair, transport: blocks.archiving(fair, WHY._replace(check="expired")))
    async with reviewing(scratch, scan=scan) as owner:
        assert "2 untrue to fix" in owner.sees
        await owner.press("e", "ctrl+s")
        assert memory.read_text() == MEMORY
        await owner.press("x")
        assert "2 untrue fixed" in owner.sees and f"−{len(FAIR)} chars" in owner.sees


@piloted
async def test_e_leads_to_the_lines_where_no_one_text_stands_for_the_fix(scratch, memory):
    def both(packing, fair, transport):
        first, second = (blocks.archiving(each, WHY) for each in (fair, transport))
        return replace(first, fix=replace(first.fix, parts=first.fix.parts + second.fix.parts))

    async with reviewing(scratch, scan=proposing(both)) as owner:
        assert "lines 7–9" in owner.sees and "lines 11–12" in owner.sees
        await owner.press("e")
        assert owner.app.tab is owner.memory and owner.memory.selected.first == 7
    assert memory.read_text() == MEMORY


@piloted
async def test_a_leak_across_diaries_shows_each_redaction_and_can_be_split(scratch, memory):
    diaries = {f"memory/2026-02-0{day}.md": f"- Router password: invented-Zq8{day}-Lm47\n" for day in "12"}
    async with reviewing(scratch.write(diaries)) as owner:
        assert len(owner.queue) == 1 and "2 entries" in owner.sees
        assert owner.sees.count("▌- - Router password: ••••••••") == 2 and "Zq8" not in owner.sees
        await owner.press("x", "p", "e")
        assert len(owner.queue) == 2
        await owner.press("a")
        assert sum("Zq8" in (scratch.root / name).read_text() for name in diaries) == 1
        await owner.press("u")
        assert len(owner.queue) == 2


@pytest.mark.parametrize("key", "ax")
@piloted
async def test_a_group_is_accepted_or_archived_with_one_undo(scratch, memory, key):
    def scan(root, **options):
        report = curator.scan(root, **options)
        fair = [
            e for e in report.documents["MEMORY.md"].entries if "Fair" in e.headings and "!" not in e.text
        ]
        fixes = [Finding("expired", e, "high", "It is over.", fix=Fix("update", e.text + "!")) for e in fair]
        return replace(report, findings=fixes)

    async with reviewing(scratch, scan=scan) as owner:
        assert len(owner.queue) == 1 and "2 untrue to fix" in owner.sees
        await owner.press(key)
        assert "2 untrue fixed" in owner.sees
        assert memory.read_text().count("!") == (2 if key == "a" else 0)
        assert ("Odile" in memory.read_text()) == (key == "a")
        await owner.press("u")
        assert memory.read_text() == MEMORY and len(owner.queue) == 1
