from growing import grown
from piloting import piloted, reviewing


@piloted
async def test_every_section_reads_at_80_by_24(scratch):
    async with reviewing(grown(scratch), size=(80, 24)) as owner:
        await owner.press("5")
        assert "curator install openclaw" in owner.sees
        await owner.press("j")
        assert "Without transcripts" in owner.sees
        await owner.press("j")
        assert "95% interval" in owner.sees and "Too small to trust" in owner.sees
        await owner.press("j")
        assert "passes the limit about" in owner.sees and "┄ limit" in owner.sees
        await owner.pilot.resize_terminal(80, 16)
        await owner.press("space", "space")
        assert "┄ limit" not in owner.sees
        await owner.press("b", "b")
        assert "┄ limit" in owner.sees
