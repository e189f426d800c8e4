"""Fixes that cover a section or a run of entries."""

import random
from dataclasses import replace

import pytest
from acting import entry_with, scan, statuses, text_of, tree

import curator
from curator.corvin import blocks
from curator.service import review

WHY = blocks.Why("untidy", "medium", "It is in the way.")
ARCHIVE = "curator-archive.md"
RULE = "- Never prune in frost.\n"
ORCHARD = f"## Orchard\n- Twelve pear trees\n{RULE}- The ladder is in the barn\n\n"
HIVES = "## Hives\n- Four hives\n  - One is new\n\n"
SHED = "## Shed\n- The mower takes diesel\n"
MEMORY = f"# Farm\n\n{ORCHARD}{HIVES}{SHED}"


def farm(scratch, text=MEMORY):
    scratch.write({"MEMORY.md": text})
    return scan(scratch)


def section(report, title):
    return next(each for each in blocks.sections(report.documents["MEMORY.md"]) if each.heading.body == title)


def applied(report, *findings):
    return review.apply(replace(report, findings=list(findings)), [found.id for found in findings])


def test_a_rule_and_a_pin_stay_with_their_heading(scratch):
    report = farm(scratch)
    review.pin(report, [entry_with(report, "ladder").id])
    report = scan(scratch)
    applied(report, *(blocks.archiving(section(report, title), WHY) for title in ("Orchard", "Hives")))
    assert text_of(scratch) == MEMORY.replace("- Twelve pear trees\n", "").replace(HIVES, "")
    assert HIVES.strip() in text_of(scratch, ARCHIVE)


def test_condensing_keeps_the_rule_that_the_new_text_lacks(scratch):
    report = farm(scratch)
    applied(report, blocks.condensing(section(report, "Orchard"), "## Orchard\n- Pears; ladder in barn", WHY))
    assert text_of(scratch) == MEMORY.replace(ORCHARD, f"## Orchard\n- Pears; ladder in barn\n{RULE}\n")


def test_merging_is_one_operation(scratch):
    report, whole = farm(scratch), "## Hives\n- Four hives, one new\n- Diesel mower"
    before = tree(scratch)
    applied(report, blocks.merging(section(report, "Hives"), section(report, "Shed"), whole, WHY))
    assert text_of(scratch) == f"# Farm\n\n{ORCHARD}{whole}\n"
    assert len(review.undo(report).outcomes) == 1
    assert tree(scratch) == before


@pytest.mark.parametrize("change", [("Four", "Five"), ("is new\n", "is new\n- A swarm came\n")])
def test_a_changed_block_is_refused(scratch, change):
    report = farm(scratch)
    scratch.write({"MEMORY.md": MEMORY.replace(*change)})
    assert statuses(applied(report, blocks.archiving(section(report, "Hives"), WHY))) == ["refused"]
    assert text_of(scratch) == MEMORY.replace(*change)


def test_a_block_is_never_fixed_in_bulk(scratch):
    report = farm(scratch)
    report = replace(report, findings=[blocks.archiving(section(report, "Hives"), WHY)])
    assert review.fixes_in_bulk(report, [], unsafe=True) == ([], 1)


def test_a_moved_entry_takes_its_credential_along(scratch):
    line = "- Gate password: invented-Tr0mbone-77\n"
    report = farm(scratch, MEMORY.replace(RULE, line))
    result = review.move(report, entry_with(report, "Gate").id, under=section(report, "Shed").heading.id)
    assert text_of(scratch) == MEMORY.replace(RULE, "") + line
    assert "Tr0mbone" not in str(result)


def test_sections_by_hand(scratch):
    report = farm(scratch)
    review.move(report, section(report, "Hives").heading.id, topic_file="hives.md")
    assert HIVES.strip() in text_of(scratch, "hives.md")
    review.edit(report, section(report, "Orchard").heading.id, "## Trees\n- Pears")
    review.move(report := scan(scratch), section(report, "Shed").heading.id, under="MEMORY.md:3")
    assert text_of(scratch) == (
        f"# Farm\n\n## Trees\n- Pears\n\n#{SHED}\n## Hives\n\n- Hives: see [hives.md](hives.md)\n"
    )
    assert RULE in text_of(scratch, ARCHIVE)


def random_memory(chance):
    numbers = iter(range(1000))
    shapes = [
        "- Crate {} is full",
        "- Never open crate {}.",
        "- Shelf {}\n  - Box {}",
        "<!-- observed: {} -->\n- Jar {} is sealed",
        "\nA note on bay {}.\n",
        "\n| Bin {} | Size |\n|---|---|\n| b{} | 1 |\n| Never tip b{} | 2 |\n",
        "\n```\nlift {}\n```\n",
    ]
    lines = ["# Store"]
    for _ in range(5):
        lines.append(f"\n{'#' * chance.choice([2, 2, 3])} Aisle {next(numbers)}")
        lines += [chance.choice(shapes).format(*[next(numbers) for _ in range(3)]) for _ in range(3)]
    return ("\n".join(lines) + chance.choice(["", "\n"])).replace("\n", chance.choice(["\n", "\r\n"]))


def random_fix(chance, document, name):
    def block():
        first = chance.randrange(3, len(document.lines) - 8)
        return chance.choice([blocks.block_at(document, first, first + 6), *blocks.sections(document)[1:3]])

    return chance.choice(
        [
            lambda: blocks.archiving(block(), WHY),
            lambda: blocks.condensing(block(), "- In short", WHY),
            lambda: blocks.merging(block(), block(), "## Both\n- In short", WHY),
            lambda: blocks.moving(block(), chance.choice(document.headings), WHY),
            lambda: blocks.filing(block(), name, f"- See {name}", WHY),
        ]
    )()


def test_no_line_is_lost_and_undo_restores_every_byte(scratch):
    made = 0
    for seed in range(25):
        chance = random.Random(seed)
        text = random_memory(chance)
        report, findings = farm(scratch, text.encode()), []
        before = tree(scratch)
        for number in range(3):
            try:
                findings.append(random_fix(chance, report.documents["MEMORY.md"], f"topic{number}.md"))
            except ValueError:
                continue
        done = statuses(applied(report, *findings)).count("applied")
        made += done
        everywhere = "\n".join(path.read_text() for path in scratch.root.rglob("*.md"))
        for line in text.splitlines():
            assert line.strip("# ") in (text_of(scratch) if "Never" in line else everywhere), seed
        if done:
            review.undo(report)
        assert tree(scratch) == before, seed
    assert made > 25


def test_a_run_of_hermes_records_leaves_sound_records(scratch, home):
    memory = home / ".hermes" / "memories" / "MEMORY.md"
    memory.parent.mkdir(parents=True)
    memory.write_text("Twelve pear trees\n§\nNever prune in frost.\n§\nFour hives\n§\nA diesel mower")
    report = curator.scan(memory.parent.parent)
    (document,) = report.documents.values()
    assert statuses(applied(report, blocks.archiving(blocks.block_at(document, 1, 7), WHY))) == ["applied"]
    assert memory.read_text().strip() == "Never prune in frost."
