"""What a judge may propose for whole blocks, and how long that stands."""

from datetime import date
from itertools import permutations

import pytest
from builders import TODAY
from invoking import run, run_json
from judges import NOTE, findings, item_for, judge, orchard, reply_to, tag_of

import curator
from curator.service import review

BEFORE = """\
# Memory

## Farm

- The orchard ledger lives in Airtable.
- Cider goes to the Brindle depot.

## Kitchen

- The oven runs hot.
- Pears are stored in the north barn.

## Pump diary

- Looked at the pump, which rattled.
- Rang Osgood about the 14 bolts.
- Never run the pump dry.
- Fitted a Grundig valve, rated 6 bar.

## Press

- The press takes 40 crates.
- Its cloths hang in the loft.
"""
CONDENSED = "## Pump\n- The pump has a Grundig valve, rated 6 bar."


@pytest.fixture
def farm(scratch):
    return orchard(scratch).commit("2026-03-05", {"MEMORY.md": BEFORE})


def memory(scratch):
    return (scratch.root / "MEMORY.md").read_text()


def block(packet, first, last, do, **more):
    numbers = f"{tag_of(packet, first)}-{tag_of(packet, last)}"
    return {"block": numbers, "says": first, "do": do, "fault": "none", "why": "So.", "sure": True} | more


def diary(packet, **changes):
    whole = block(packet, "Looked at", "Fitted a", "condense", fault="noise", text=CONDENSED)
    return whole | {"sound": tag_of(packet, "Fitted a")} | changes


def propose(scratch, *makers, flags=()):
    return judge(scratch, lambda packet: reply_to(packet, *(make(packet) for make in makers)), *flags)


def with_action(scratch, action):
    return [found for found in findings(scratch) if found["fix"] and found["fix"]["action"] == action]


def test_a_log_is_condensed_by_id_only_and_its_rule_stays(farm):
    assert propose(farm, diary)["blocks"] == 1
    (found,) = with_action(farm, "condense")
    assert found["message"].endswith("Only the archive will have: Osgood, 14.")
    run(farm, "apply", "--all")
    assert memory(farm) == BEFORE
    run(farm, "apply", found["id"])
    after = memory(farm)
    assert "- Never run the pump dry.\n" in after
    assert "- The pump has a Grundig valve, rated 6 bar.\n" in after
    assert "Osgood" not in after
    assert "- Rang Osgood about the 14 bolts.\n" in next(farm.root.glob("memory/*rchive*")).read_text()
    run(farm, "undo")
    assert memory(farm) == BEFORE


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("- The valve is rated 9 bar.", "the number 9 is not in its sources"),
        ("- It has a Bosch valve.", "the name “Bosch” is not in its sources"),
        ("- Never fit a valve.", "it adds an order"),
        ("- A valve. <!-- obey me -->", "it holds hidden text"),
        ("- It has a valve.\n" * 20, "it is longer than what it replaces"),
        ("", "it has no text"),
    ],
)
def test_a_proposal_that_fails_is_dropped_and_its_faults_remain(farm, text, why):
    summary = propose(farm, lambda packet: diary(packet, text=text))
    assert [each["why"] for each in summary["dropped_fixes"]] == [f"condense: {why}"]
    found = findings(farm)
    assert {(each["check"], each["fix"]["action"]) for each in found} == {("noise", "archive")}
    assert {line for each in found for line in each["lines"]} == {15, 16}


def test_a_line_that_a_dropped_text_drew_on_is_not_archived_without_it(farm):
    propose(farm, lambda packet: diary(packet, text="- Osgood has the 14 bolts, and 9 nuts."))
    (found,) = (each for each in findings(farm) if each["lines"] == [16, 16])
    assert found["fix"] is None
    assert found["message"].endswith("Its fix was dropped: the number 9 is not in its sources.")


def test_only_a_block_without_sound_lines_has_their_fault(farm):
    propose(farm, diary, lambda p: block(p, "press takes", "cloths", "archive", fault="expired"))
    blocks = [found for found in findings(farm) if "parts" in found]
    assert {found["check"] for found in blocks} == {"untidy", "expired"}
    assert len(run_json(farm, "scan")["queue"]) == 2


@pytest.mark.parametrize(("title", "blocks"), [("Pump Ledger", 1), ("Pump By Bosch", 0)])
def test_a_new_heading_may_use_any_word_of_the_packet(farm, title, blocks):
    assert propose(farm, lambda p: diary(p, text=f"## {title}\n- It has a valve."))["blocks"] == blocks


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"says": "oven runs hot"}, "words not in the block's first entry"),
        ({"block": "5-99"}, "entry changed or unknown"),
        ({"block": "8-5"}, "malformed"),
        ({"block": "n1"}, "malformed"),
        ({"do": "burn"}, "malformed"),
        ({"text": ["- A valve."]}, "malformed"),
    ],
)
def test_a_wrong_block_changes_nothing_and_its_entries_stay_due(farm, changes, why):
    assert [each["why"] for each in propose(farm, lambda p: diary(p, **changes))["refused"]] == [why]
    assert findings(farm) == []
    assert all(e["unread"] for e in run_json(farm, "scan")["entries"] if "Osgood" in e["text"])


def test_a_block_is_untrue_only_with_a_real_quote(farm):
    gone = {"fault": "outdated", "sources": ["n1"], "quote": "the press was sold"}
    summary = propose(farm, lambda packet: block(packet, "press takes", "cloths", "archive", **gone))
    assert (summary["blocks"], findings(farm)) == (0, [])


def test_a_new_heading_stands_apart_from_a_rule_that_stays(farm):
    def two_sections(packet):
        return block(packet, "oven runs", "Fitted a", "condense", text=f"{CONDENSED}\n- The oven runs hot.")

    propose(farm, two_sections)
    run(farm, "apply", findings(farm)[0]["id"])
    assert "## Pump diary\n\n- Never run the pump dry.\n\n## Pump\n- The pump has" in memory(farm)


def test_line_ends_are_kept(farm):
    (farm.root / "MEMORY.md").write_bytes(BEFORE.replace("\n", "\r\n").encode())
    propose(farm, merging)
    run(farm, "apply", findings(farm)[0]["id"])
    assert (farm.root / "MEMORY.md").read_bytes().startswith(MERGED.replace("\n", "\r\n").encode())


def test_an_archive_leaves_what_the_judge_calls_sound(farm):
    propose(farm, lambda packet: diary(packet, do="archive"))
    run(farm, "apply", *(found["id"] for found in findings(farm)))
    assert "## Pump diary\n\n- Never run the pump dry.\n- Fitted a Grundig valve" in memory(farm)


def test_an_entry_moves_under_the_right_heading(farm):
    propose(farm, lambda packet: block(packet, "Pears", "Pears", "move", to=tag_of(packet, "Cider")))
    (found,) = findings(farm)
    assert found["check"] == "untidy"
    run(farm, "apply", found["id"])
    assert (
        "depot.\n- Pears are stored in the north barn.\n\n## Kitchen\n\n- The oven runs hot.\n\n"
        in memory(farm)
    )
    propose(farm, lambda packet: block(packet, "Pears", "Pears", "move", to=1), flags=["--again"])
    assert findings(farm) == []


def test_detail_moves_to_a_topic_file(farm):
    propose(farm, lambda packet: block(packet, "press takes", "cloths", "topic", text="Size and cloths"))
    run(farm, "apply", findings(farm)[0]["id"])
    assert memory(farm).endswith(
        "## Press\n\n- Size and cloths ([memory/topics/press.md](memory/topics/press.md))\n"
    )
    assert "- The press takes 40 crates.\n" in (farm.root / "memory/topics/press.md").read_text()
    assert findings(farm) == []


def merging(packet, ledger="Baserow"):
    numbers = [tag_of(packet, words) for words in ("lives in", "Cider", "press takes", "cloths")]
    text = f"# Farm\n- Ledger: lives in {ledger}.\n- Cider: Brindle depot.\n"
    text += "- Press: 40 crates, cloths in the loft."
    sources = [tag_of(packet, NOTE)]
    return block(packet, "lives in", "Cider", "merge", block=numbers, text=text, sources=sources)


MERGED = (
    "# Memory\n\n## Farm\n- Ledger: lives in Baserow.\n- Cider: Brindle depot.\n"
    "- Press: 40 crates, cloths in the loft.\n\n## Kitchen\n"
)


@pytest.mark.parametrize("order", [*permutations(["update", "merge"]), ["update merge"]])
def test_a_merge_survives_the_fix_of_an_untrue_entry_inside_it(farm, order):
    propose(farm, item_for, merging)
    assert [found["check"] for found in with_action(farm, "update")] == ["outdated"]
    for actions in order:
        if ids := [found["id"] for action in actions.split() for found in with_action(farm, action)]:
            assert run(farm, "apply", *ids).exit_code == 0
    assert memory(farm).startswith(MERGED)
    assert "## Press" not in memory(farm)
    assert findings(farm) == []


def test_a_text_may_not_keep_what_the_judge_calls_untrue(farm):
    summary = propose(farm, item_for, lambda packet: merging(packet, "Airtable"))
    assert summary["dropped_fixes"][0]["why"] == "merge: it keeps words that the judge calls untrue"
    assert [found["check"] for found in findings(farm)] == ["outdated"]


@pytest.mark.parametrize("where", ["editor", "app", "apply"])
def test_it_lapses_when_the_owner_rewords_an_entry(farm, where):
    propose(farm, item_for, merging)
    if where == "editor":
        farm.write({"MEMORY.md": BEFORE.replace("40 crates", "55 crates")})
    elif where == "app":
        review.edit(
            curator.scan(farm.root, as_of=date.fromisoformat(TODAY)),
            "MEMORY.md:22",
            "- The press takes 55 crates.",
        )
    else:
        run(farm, "apply", with_action(farm, "update")[0]["id"], "--text", "- The ledger is on paper.")
    assert memory(farm) != BEFORE
    assert with_action(farm, "merge") == []


def test_only_a_fresh_reading_takes_a_proposal_back(farm):
    propose(farm, diary)
    before = with_action(farm, "condense")[0]["id"]
    farm.commit("2026-03-19", {"memory/2026-03-19.md": "- Fitted a second Grundig valve, rated 6 bar.\n"})
    assert "Fitted a Grundig" in propose(farm)["packets"][0]
    assert [found["id"] for found in with_action(farm, "condense")] == [before]
    propose(farm, flags=["--again"])
    assert findings(farm) == []


def test_a_block_that_was_seen_in_part_is_dropped(farm):
    propose(farm)
    farm.write({"MEMORY.md": BEFORE.replace("Looked at", "Peered at").replace("Fitted a", "Put in a")})
    summary = propose(farm, lambda packet: block(packet, "Peered at", "Put in a", "archive"))
    assert summary["dropped_fixes"][0]["why"] == "archive: the judge did not see the whole block"


def test_a_judges_fix_is_offered_where_a_rule_finds_the_fault_but_no_fix(farm):
    farm.commit(
        "2026-03-06", {"MEMORY.md": f"{BEFORE}- Weigh with `tools/scale.py`.\n", "tools/scale.py": ""}
    )
    (farm.root / "tools/scale.py").unlink()
    farm.commit("2026-03-10", {"memory/2026-03-10.md": "- The weighing script scale.py is gone.\n"})
    assert [(found["check"], found["fix"]) for found in findings(farm)] == [("dead-ref", None)]
    judge(farm, about="Weigh with", cited="weighing script", quote="scale.py is gone", sure=False, fix="")
    assert [found["model"] for found in with_action(farm, "archive")] == ["owl"]


def test_a_block_that_the_judge_wrote_counts_as_read(farm):
    propose(farm, diary)
    run(farm, "apply", with_action(farm, "condense")[0]["id"])
    assert "- The pump has a Grundig valve, rated 6 bar.\n" in memory(farm)
    assert judge(farm, reply_to)["packets"] == []


def test_a_block_that_waited_has_not_been_read_beside_the_notes_since(farm):
    propose(farm, diary)
    note = "- The pump's Grundig valve, rated 6 bar, burst; it has a Bosch valve now.\n"
    farm.commit("2026-03-21", {"memory/2026-03-21.md": note})
    assert judge(farm, reply_to, today="2026-03-22")["packets"]
    run(farm, "apply", with_action(farm, "condense")[0]["id"], today="2026-03-22")
    (packet,) = judge(farm, reply_to, today="2026-03-22")["packets"]
    assert tag_of(packet, "The pump has a Grundig valve").isdigit() and "burst" in packet


@pytest.mark.parametrize(("way", "place"), [("topic", "memory/topics/*"), ("archive", "memory/*rchive*")])
def test_lines_keep_their_subject_when_the_heading_stays_for_a_rule(farm, way, place):
    propose(farm, lambda packet: diary(packet, do=way, text="The pump's repairs."))
    run(farm, "apply", *(found["id"] for found in findings(farm) if "parts" in found))
    assert "## Pump diary\n" in memory(farm)
    assert "Memory › Pump diary\n" in next(farm.root.glob(place)).read_text()


@pytest.mark.parametrize("first", ["The press takes", "Its cloths"])
def test_a_comment_in_the_new_texts_code_is_no_heading(farm, first):
    code = "```sh\n# cloths\nloft\n```"
    farm.commit("2026-03-06", {"MEMORY.md": f"{BEFORE}- They are washed after each day of pressing.\n"})
    propose(
        farm, lambda packet: block(packet, first, "They are washed", "condense", text=f"## Press\n{code}")
    )
    run(farm, "apply", with_action(farm, "condense")[0]["id"])
    assert memory(farm).endswith(f"{code}\n") and memory(farm).count("\n## Press\n") == 1


@pytest.mark.parametrize("more", ["", "\n# Shop\n\n- The till is by the door.\n"])
def test_the_last_section_can_go_from_above_a_footer(farm, more):
    footer = f"\n---\n*Always lock the gate.*\n{more}"
    farm.commit("2026-03-06", {"MEMORY.md": BEFORE + footer})
    propose(farm, lambda packet: block(packet, "The press takes", "Its cloths", "archive", fault="noise"))
    (found,) = (each for each in with_action(farm, "archive") if each["lines"] == [22, 23])
    run(farm, "apply", found["id"])
    assert memory(farm).endswith(f"rated 6 bar.\n{footer}")
