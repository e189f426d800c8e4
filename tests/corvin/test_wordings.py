"""Invented wordings of each kind of fault, and their look-alikes, from the tables in wordings/.

A table's `[section]` names what must happen to the rows under it. Cells are parted by ` :: `, and ` // `
starts the next day's diary. In a conversation, the agent says any cell before the owner's last.
"""

import os
from datetime import date, datetime
from pathlib import Path

import pytest
from builders import TODAY
from transcripts import HOSTS, agent, owner

import curator
from curator.service.recall import novelty


def rows(*sections):
    """Each row's cells, after whether it stands under the first of the sections."""
    for table in sorted(Path(__file__).with_name("wordings").glob("*.txt")):
        section = ""
        for line in filter(None, table.read_text("utf-8").split("\n")):
            if line.startswith("["):
                section = line.strip("[]")
            elif section in sections:
                cells = line.replace("\\n", "\n").split(" :: ")
                yield pytest.param(section == sections[0], cells, id=f"{section}: {line}")


def scan(root):
    return curator.scan(root, as_of=date.fromisoformat(TODAY))


def found(root, check=""):
    sure = (each for each in scan(root).findings if each.confidence != "low")
    return [each for each in sure if each.check == check or (not check and each.check != "thin")]


def expect(root, is_fault, check, fixed=()):
    if not is_fault:
        assert [each.message for each in found(root)] == []
        return
    findings = found(root, check)
    assert findings
    assert all(any(each.fix and text in each.fix.text for each in findings) for text in fixed)


def remember(scratch, day, text):
    """Without git, a file's time dates its entries."""
    scratch.write({"MEMORY.md": text + "\n"})
    os.utime(scratch.root / "MEMORY.md", (datetime.fromisoformat(f"{day}T12:00").timestamp(),) * 2)
    return scratch


def remember_then_note(scratch, entry, diaries):
    scratch.commit("2026-03-02", {"MEMORY.md": entry + "\n"})
    scratch.write({f"memory/2026-03-{n}.md": f"{text}\n" for n, text in enumerate(diaries.split(" // "), 10)})


@pytest.mark.parametrize(("is_fault", "cells"), rows("overtaken", "standing"))
def test_an_entry_against_later_diaries(scratch, is_fault, cells):
    entry, diaries, *fixed = cells
    remember_then_note(scratch, entry, diaries)
    expect(scratch.root, is_fault, "outdated", fixed)


@pytest.mark.parametrize(("is_fault", "cells"), rows("taken back", "not taken back"))
def test_an_entry_against_the_owners_later_words(home, is_fault, cells):
    host = HOSTS["claude-code"](home)
    host.remember(cells[0], day="2026-03-02")
    host.talk("2026-03-10", *map(agent, cells[1:-1]), owner(cells[-1]), agent("Noted."))
    expect(host.root, is_fault, "outdated")


@pytest.mark.parametrize(("is_fault", "cells"), rows("garbled", "faithful"))
def test_an_entry_against_its_source(scratch, is_fault, cells):
    diary, entry, *fixed = cells
    scratch.commit("2026-03-02", {"MEMORY.md": entry + "\n", "memory/2026-03-01.md": diary + "\n"})
    expect(scratch.root, is_fault, "outdated", fixed)


@pytest.mark.parametrize(("is_thin", "cells"), rows("enriched", "supported"))
def test_what_the_source_adds(scratch, is_thin, cells):
    scratch.commit("2026-03-02", {"MEMORY.md": cells[1] + "\n", "memory/2026-03-01.md": cells[0] + "\n"})
    assert scan(scratch.root).entries[-1].verdict.name == ("enriched" if is_thin else "supported")


@pytest.mark.parametrize(("is_fault", "cells"), rows("conflict", "compatible"))
def test_two_entries_that_differ(scratch, is_fault, cells):
    scratch.commit("2026-03-01", {"MEMORY.md": f"{cells[0]}\n"})
    scratch.commit("2026-03-10", {"MEMORY.md": f"{cells[0]}\n\n## Notes\n{cells[1]}\n"})
    expect(scratch.root, is_fault, "conflict")


@pytest.mark.parametrize(("is_fault", "cells"), rows("duplicate", "distinct"))
def test_two_entries_that_are_alike(scratch, is_fault, cells):
    expect(remember(scratch, "2026-03-10", "\n".join(cells)).root, is_fault, "duplicate")


@pytest.mark.parametrize(("is_fault", "cells"), rows("expired", "timeless"))
def test_an_entry_from_the_second_of_february(scratch, is_fault, cells):
    scratch.commit("2026-02-02", {"MEMORY.md": cells[0] + "\n"})
    expect(scratch.root, is_fault, "expired", cells[1:])


@pytest.mark.parametrize(("is_fault", "cells"), rows("dead", "not dead"))
def test_a_mention_of_a_file_that_moved_or_went(scratch, is_fault, cells):
    files = {"bin/sync_photos.py": "print('syncing')\n", "docs/run-book.md": "Restart it.\n"}
    scratch.commit("2026-03-01", {"MEMORY.md": cells[0] + "\n", **files})
    scratch.commit("2026-03-05", {**dict.fromkeys(files), "jobs/photos.py": files["bin/sync_photos.py"]})
    expect(scratch.root, is_fault, "dead-ref", cells[1:])


@pytest.mark.parametrize(("is_fault", "cells"), rows("scrap", "worth promoting"))
def test_a_line_that_the_host_promoted(scratch, is_fault, cells):
    tag = "[score=0.801 recalls=1 avg=0.600 source=memory/2026-03-19.md:3-3]"
    expect(remember(scratch, TODAY, f"- {cells[0]} {tag}").root, is_fault, "noise")


@pytest.mark.parametrize(("is_fault", "cells"), rows("secret", "no secret"))
def test_a_credential(scratch, is_fault, cells):
    expect(remember(scratch, TODAY, cells[0]).root, is_fault, "secret")
    assert not any(hidden in each.message for each in found(scratch.root) for hidden in cells[1:])


@pytest.mark.parametrize(("is_old", "cells"), rows("restyled", "rewritten"))
def test_the_age_of_an_edited_entry(scratch, is_old, cells):
    scratch.commit("2026-01-10", {"MEMORY.md": f"- Be kind.\n{cells[0]}\n"})
    scratch.commit("2026-03-15", {"MEMORY.md": f"- Be kind.\n\n## Moved\n{cells[1]}\n"})
    last = max(scan(scratch.root).entries, key=lambda each: each.claim.entry.first)
    assert str(last.claim.written) == ("2026-01-10" if is_old else "2026-03-15")


@pytest.mark.parametrize(("is_known", "cells"), rows("known", "novel"))
def test_the_novelty_gate(scratch, is_known, cells):
    remember(scratch, TODAY, cells[0])
    assert bool(novelty(cells[1], scratch.root)) == is_known
