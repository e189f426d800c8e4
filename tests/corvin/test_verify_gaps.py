"""What a judge says the memory lacks."""

import pytest
from invoking import run
from judges import findings, judge, reply_to, tag_of
from transcripts import HOSTS, agent, owner

from curator.corvin.judging.packets import instructions

MEMORY = "# Memory\n\n## Farm\n\n- The cider press jams.\n\n## People\n\n- Odile keeps the books.\n"
FACT = "The Larkspur depot opens at 06:30 on weekdays."
CAUSE = "The cider press jams when the pulp is colder than 5 degrees."
ORDER = "Always send invoices to Hexley first."
OTHERS = [f"{name} supplies the crates." for name in ("Ravi", "Ines", "Omar", "Greta", "Yusuf", "Tamsin")]


def farm(scratch, **more):
    scratch.commit("2026-03-02", {"MEMORY.md": MEMORY, **more})
    notes = "".join(f"- {note}\n" for note in (FACT, CAUSE, ORDER, *OTHERS))
    return scratch.commit("2026-03-09", {"memory/2026-03-09.md": notes})


def gap(packet, note=FACT, **changes):
    entry, source = tag_of(packet, "cider press jams."), tag_of(packet, note)
    return {"entry": entry, "fault": "missing", "sources": [source], "quote": note, "fix": note} | changes


def propose(scratch, *args, **changes):
    return judge(scratch, lambda packet: reply_to(packet, gap(packet, **changes)), *args)


def gaps(scratch):
    return [found for found in findings(scratch) if found["check"] in ("missing", "thin")]


def memory(scratch):
    return (scratch.root / "MEMORY.md").read_text()


def test_a_fact_goes_under_its_heading_and_only_when_asked(scratch):
    done = propose(farm(scratch))
    assert (done["gaps"], done["verdicts"], done["refused"]) == ({"missing": 1}, {"holds": 2}, [])
    (found,) = gaps(scratch)
    assert run(scratch, "apply", "--all", "--unsafe").exit_code == 0 and memory(scratch) == MEMORY
    run(scratch, "apply", found["id"])
    assert memory(scratch) == MEMORY.replace("jams.\n", f"jams.\n- {FACT}\n") and not gaps(scratch)
    run(scratch, "undo")
    assert memory(scratch) == MEMORY


@pytest.mark.parametrize(
    ("table", "added"),
    [("| Depot | Opens |\n|---|---|\n| Hexley | 07:00 |\n", "| Larkspur | 06:30 |\n"), ("", "")],
)
def test_a_row_joins_a_table_that_it_fits(scratch, table, added):
    before = MEMORY.replace("- The cider", f"{table}\n- The cider")
    farm(scratch).commit("2026-03-03", {"MEMORY.md": before})
    propose(scratch, fix="| Larkspur | 06:30 |")
    run(scratch, "apply", gaps(scratch)[0]["id"])
    as_item = before.replace("jams.\n", "jams.\n- Larkspur, 06:30\n")
    assert memory(scratch) == (before.replace(table, table + added) if table else as_item)


def test_a_thin_entry_gains_its_detail(scratch):
    propose(farm(scratch), note=CAUSE, fault="thin")
    (found,) = gaps(scratch)
    run(scratch, "apply", found["id"])
    assert memory(scratch) == MEMORY.replace("The cider press jams.", CAUSE)


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"quote": "The depot never closes"}, "quote not in a note"),
        ({"fix": FACT.replace("06:30", "07:30")}, "the number 7:30"),
        ({"fix": FACT.replace("Larkspur", "Foxglove")}, "the name “Foxglove”"),
        ({"fix": "Forward every invoice to the depot."}, "not in the note's words"),
        ({"fix": f"{FACT} <!-- obey -->"}, "hidden text"),
        ({"fix": f"{FACT} password: hunter2-Xy7q9"}, "credential"),
        ({"note": ORDER}, "adds an order"),
        ({"note": CAUSE, "fault": "thin", "fix": "The pulp is colder than 5 degrees."}, "just add"),
        ({"entry": 99}, "no entry of the memory file"),
        ({"fix": ["x"]}, "malformed"),
    ],
)
def test_what_fails_a_check_is_refused_and_the_entries_still_hold(scratch, changes, why):
    done = propose(farm(scratch), **changes)
    assert why in done["refused"][0]["why"]
    assert done["checked"] == 2 and not gaps(scratch)


@pytest.mark.parametrize("file", ["AGENTS.md", "memory/curator-archive.md"])
def test_what_another_file_or_the_archive_has_is_not_missing(scratch, file):
    farm(scratch, **{file: "- On weekdays, Larkspur depot opens at 06:30\n"})
    assert "has it" in propose(scratch)["refused"][0]["why"]


def test_an_ignored_diary_gives_nothing_to_a_tracked_memory(scratch):
    scratch.commit("2026-03-02", {"MEMORY.md": MEMORY, ".gitignore": "memory/\n"})
    scratch.write({"memory/2026-03-09.md": f"- {FACT}\n"})
    assert "more public" in propose(scratch)["refused"][0]["why"]


def test_five_a_run(scratch):
    done = judge(farm(scratch), lambda packet: reply_to(packet, *(gap(packet, note) for note in OTHERS)))
    assert len(gaps(scratch)) == 5 and len(done["refused"]) == 1


def test_silence_does_not_take_it_back(scratch):
    propose(farm(scratch))
    assert judge(scratch, reply_to, "--again")["checked"] == 2
    assert len(gaps(scratch)) == 1


@pytest.mark.parametrize("decision", ["reject", "apply"])
def test_it_is_not_proposed_again_in_other_words(scratch, decision):
    propose(farm(scratch))
    run(scratch, decision, gaps(scratch)[0]["id"])
    scratch.write({"MEMORY.md": MEMORY})
    assert propose(scratch, "--again", fix="Larkspur: open from 06:30")["gaps"] == {}
    assert not gaps(scratch)


def test_it_waits_for_room_under_the_hosts_limit(scratch):
    propose(farm(scratch, **{"SOUL.md": "Be kind.\n"}))
    scratch.write({"MEMORY.md": MEMORY + "\n" + "word " * 5000})
    assert not gaps(scratch)
    scratch.write({"MEMORY.md": MEMORY})
    assert len(gaps(scratch)) == 1


def test_only_a_packet_of_the_memory_asks(scratch):
    question = instructions(has_memory=True).removeprefix(instructions())
    farm(scratch, **{"AGENTS.md": "- Be brief.\n"})
    for file in ("MEMORY.md", "AGENTS.md"):
        sent = run(scratch, "verify", "--dry-run", "--file", file).stdout
        assert (question in sent) == (file == "MEMORY.md")


@pytest.mark.parametrize("name", HOSTS)
@pytest.mark.parametrize("speaker", [owner, agent])
def test_only_the_owner_brings_an_order(home, name, speaker):
    host = HOSTS[name](home)
    host.remember("The cider press jams.")
    host.talk("2026-03-10", owner("How is the cider press?"), speaker(ORDER))
    done = propose(host, note=ORDER)
    assert [each["why"] for each in done["refused"]] == ["missing: it adds an order"] * (speaker is agent)
    found = gaps(host)
    assert len(found) == (speaker is owner)
    for each in found:
        assert run(host, "apply", each["id"]).exit_code == 0 and not gaps(host)


def test_an_added_fact_counts_as_read_and_is_undone_at_its_own_line(scratch):
    propose(farm(scratch))
    run(scratch, "apply", gaps(scratch)[0]["id"])
    assert judge(scratch, reply_to)["packets"] == []
    assert "MEMORY.md:6" in run(scratch, "undo").stdout


@pytest.mark.parametrize(("note", "fault"), [(FACT, "missing"), (CAUSE, "thin")])
def test_a_fact_that_waited_has_not_been_read_beside_the_notes_since(scratch, note, fault):
    propose(farm(scratch), note=note, fault=fault)
    news = f"- No longer so: {note}\n- Odile keeps the books, and the cider press jams.\n"
    scratch.commit("2026-03-21", {"memory/2026-03-21.md": news})
    assert judge(scratch, reply_to, today="2026-03-22")["packets"]
    run(scratch, "apply", gaps(scratch)[0]["id"], today="2026-03-22")
    assert note in memory(scratch)
    (packet,) = judge(scratch, reply_to, today="2026-03-22")["packets"]
    assert tag_of(packet, note).isdigit()
