from piloting import piloted, reviewing

SHELVES = "".join(f"- Shelf {n} of the [b]Larkspur[/b] depot holds crate {n * 37}.\n" for n in range(20))


@piloted
async def test_tab_shows_the_view_the_budget_and_what_was_left_out(scratch):
    memory = f"- Never deploy on a Friday.\n{SHELVES}"
    scratch.write(
        {"MEMORY.md": memory, "SOUL.md": "Be kind.\n", "curator.toml": "limits.openclaw.file_chars = 500\n"}
    )
    async with reviewing(scratch) as owner:
        await owner.press("4")
        for words in ("of 500 characters", "a view of MEMORY.md", "Never deploy", "[b]Larkspur[/b]"):
            assert words in owner.sees
        await owner.press("o")
        assert "over budget" in owner.sees and "Never deploy" not in owner.sees
        await owner.press("o", "a")
        assert "Be kind." in owner.sees and "MEMORY.md" not in owner.sees
