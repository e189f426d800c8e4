"""A workspace whose memory has grown day by day from its diaries."""

CROPS = ("barley", "chard", "fennel", "garlic", "kale", "leeks", "onions", "parsnips", "radishes", "squash")


def grown(scratch):
    scratch.write({"SOUL.md": "Be brief.\n", "curator.toml": "limits.openclaw.file_chars = 2000\n"})
    memory = ""
    for at, crop in enumerate(CROPS):
        day = f"2026-03-{2 * at + 1:02}"
        memory += (
            f"- The {crop} seedlings stand beside greenhouse GH-{at} under netting, watered twice weekly.\n"
        )
        diary = f"- Put {crop} seedlings under netting beside greenhouse GH-{at}; watered twice weekly.\n"
        scratch.commit(day, {"MEMORY.md": memory, f"memory/{day}.md": diary})
    return scratch
