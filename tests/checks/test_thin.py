from datetime import date

import pytest
from builders import TODAY

import curator

ENTRY = "- Fixed the label printer jams."


def fixes(scratch, entry, diary):
    scratch.commit("2026-03-03", {"MEMORY.md": f"{entry}\n", "memory/2026-03-02.md": f"{diary}\n"})
    report = curator.scan(scratch.root, as_of=date.fromisoformat(TODAY))
    return [(found.fix.action, found.fix.text) for found in report.findings if found.check == "thin"]


@pytest.mark.parametrize(
    ("entry", "diary"),
    [
        (ENTRY, "- Fixed the label printer jams by setting feed_gap to 3 mm."),
        ("- The glaze shop is slow.", "- The glaze shop is slow because imgproxy-v2 has 1 worker."),
        ("- 标签打印机卡纸已修复。", "- 标签打印机卡纸已修复，原因是 feed_gap 太小。"),
    ],
)
def test_the_fix_restores_what_the_source_knew(scratch, entry, diary):
    assert fixes(scratch, entry, diary) == [("enrich", diary)]


@pytest.mark.parametrize(
    ("entry", "diary"),
    [
        (ENTRY, "- Fixed the label printer jams because they annoyed me."),
        (ENTRY, "- Fixed the scanner by setting feed_gap to 3 mm."),
        (ENTRY, "- Might fix the label printer jams by setting feed_gap to 3 mm."),
        (
            f"{ENTRY}\n  - Set feed_gap to 3 mm.",
            "- Fixed the label printer jams by setting feed_gap to 3 mm.",
        ),
    ],
)
def test_nothing_useful_was_dropped(scratch, entry, diary):
    assert fixes(scratch, entry, diary) == []
