"""What one fix of a batch means for the others."""

import os
from datetime import datetime

import pytest
from acting import scan, statuses, text_of, tree

from curator.service import review

PORTS = "- The staging database listens on port 5432.\n- The metrics exporter listens on port 9100.\n"
MOVED = (
    "- Moved the staging database from port 5432 to port 6543.\n"
    "- Moved the metrics exporter from port 9100 to port 9200.\n"
)
SHOP = """\
## Shop
- Orders placed before noon are sent on the same day, except on Sundays.
- Wholesale customers pay by invoice, within thirty days of delivery.
- Matcha always travels in opaque tins, because light turns it bitter.
- Pu-erh cakes are never packed in the same box as jasmine or smoked teas.
"""
REST = """\
- Gift orders get a handwritten card, and no price on the packing slip.
- Samples go out in paper sachets of five grams, three to a parcel.

## People
- Mei signs all customs forms, and keeps the copies in the blue cabinet by the door.
- Tomas drives the van on market days.
"""


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_move_takes_along_the_lines_that_were_mended(scratch, end):
    memory = (SHOP + PORTS + REST).replace("\n", end)
    limit = "limits.openclaw.file_chars = 480\n"
    scratch.commit("2026-03-02", {"MEMORY.md": memory, "SOUL.md": "Be brief.\n", "curator.toml": limit})
    report = scan(scratch.commit("2026-03-09", {"memory/2026-03-09.md": MOVED}))
    before, ids = tree(scratch), [f.id for f in report.findings if f.check in ("outdated", "unloaded")]
    (topic,) = (found.fix.target for found in report.findings if found.check == "unloaded")
    assert statuses(review.apply(report, ids, dry_run=True)) == ["applied"] * 3
    assert statuses(review.apply(report, ids)) == ["applied"] * 3
    assert "6543" in text_of(scratch, topic) and "9200" in text_of(scratch, topic)
    assert "unloaded" not in {found.check for found in scan(scratch).findings}
    review.undo(report)
    assert tree(scratch) == before


@pytest.mark.parametrize("name", ["AGENTS.md", "MEMORY.md"])
def test_an_edit_leaves_the_other_uncommitted_entries_their_date(scratch, name):
    scratch.write({"MEMORY.md": "- Mei signs.\n", "memory/2026-03-09.md": MOVED} | {name: PORTS})
    os.utime(scratch.root / name, (datetime(2026, 3, 1, 12).timestamp(),) * 2)
    report = scan(scratch)
    review.apply(report, [report.findings[0].id])
    assert [found.confidence for found in scan(scratch).findings if found.check == "outdated"] == ["high"]


@pytest.mark.parametrize("dry_run", [True, False])
def test_nothing_moves_once_the_other_fixes_have_made_room(scratch, dry_run):
    twin = SHOP.splitlines(keepends=True)[1]
    limit = f"limits.openclaw.file_chars = {len(SHOP + REST)}\n"
    files = {"MEMORY.md": SHOP + twin + REST, "SOUL.md": "Be brief.\n", "curator.toml": limit}
    report = scan(scratch.commit("2026-03-02", files))
    ids = [found.id for found in report.findings if found.check in ("duplicate", "unloaded")]
    result = review.apply(report, ids, dry_run=dry_run, commit=not dry_run)
    assert statuses(result) == ["applied"] * 2
    assert not any("topics" in diff.file for outcome in result.outcomes for diff in outcome.diffs)
    if not dry_run:
        assert sorted(text_of(scratch).splitlines()) == sorted((SHOP + REST).splitlines())


@pytest.mark.parametrize(("value", "notes"), [("ghp_" + "q7Zr4Tn1" * 4 + "Xk2p", 1), ("[redacted]", 0)])
def test_a_move_says_that_it_leaves_a_credential_out(scratch, value, notes):
    memory = f"{SHOP}- The till's token is {value}\n{REST}"
    limit = "limits.openclaw.file_chars = 480\n"
    report = scan(
        scratch.commit("2026-03-02", {"MEMORY.md": memory, "SOUL.md": "Hi.\n", "curator.toml": limit})
    )
    (move,) = (found for found in report.findings if found.check == "unloaded")
    assert sum("credential" in note for note in review.apply(report, [move.id]).notes) == notes
    assert "token is [redacted]" in text_of(scratch, move.fix.target)
