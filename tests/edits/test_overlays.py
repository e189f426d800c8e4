import pytest
from acting import (
    COPY,
    MEMORY,
    NEW_PORT,
    PORT,
    entry_with,
    faulty,
    finding_id,
    proposing,
    scan,
    statuses,
    text_of,
    tree,
)
from builders import Scratch
from invoking import run, run_json
from openclaw_trust import record_trust

import curator
from curator.corvin.finding import Fix
from curator.service import review
from curator.text.credentials import mask
from curator.workspace import find_workspace
from curator.workspace.journal import Journal
from curator.workspace.journal.decisions import read_decisions
from curator.workspace.journal.overlays import overlaid, read_overlays

FIXED = MEMORY.replace(PORT, NEW_PORT).replace(COPY, "")


def in_prompt(scratch):
    overlays = read_overlays(read_decisions(Journal(find_workspace(scratch.root))))
    return overlaid(mask(text_of(scratch)), overlays)


def test_fix_to_a_covered_file_waits_as_an_overlay_until_the_agent_makes_it(scratch, home):
    state = record_trust(home, faulty(scratch))
    record = tree(state)
    result = run_json(scratch, "apply", "--all", "--unsafe")
    assert [each["status"] for each in result["outcomes"]] == ["overlaid"] * 2
    assert "curator handoff" in result["notes"][0]
    assert (text_of(scratch), in_prompt(scratch), tree(state)) == (MEMORY, FIXED, record)
    assert COPY in text_of(scratch, "memory/curator-archive.md")
    assert run_json(scratch, "scan")["summary"]["set_aside"] == {"overlaid": 2}
    assert f"```\n{PORT}```\nwith:\n```\n{NEW_PORT}```" in run(scratch, "handoff").stdout

    scratch.write({"MEMORY.md": MEMORY.replace(PORT, NEW_PORT)})
    assert in_prompt(scratch) == FIXED
    assert [each["old"] + "\n" for each in run_json(scratch, "handoff")["overlays"]] == [COPY]
    scratch.write({"MEMORY.md": MEMORY})
    assert PORT in in_prompt(scratch)


def test_undoing_overlays_brings_the_findings_back(scratch, home):
    record_trust(home, faulty(scratch))
    before = tree(scratch)
    run_json(scratch, "apply", "--all", "--unsafe")
    run_json(scratch, "undo")
    assert (tree(scratch), in_prompt(scratch), scan(scratch).set_aside) == (before, MEMORY, ())


def test_accepting_an_overlay_twice_leaves_one_to_undo(scratch, home):
    record_trust(home, faulty(scratch))
    report = scan(scratch)
    ids = [finding_id(report, "outdated")]
    assert [statuses(review.apply(report, ids)) for _ in range(2)] == [["overlaid"], ["refused"]]
    review.undo(report)
    assert in_prompt(scratch) == MEMORY


def test_write_anyway_takes_the_place_of_the_overlay(scratch, home):
    record_trust(home, faulty(scratch))
    key = finding_id(scan(scratch), "duplicate")
    run_json(scratch, "apply", key)
    assert "may stop loading" in run(scratch, "apply", key, "--write-anyway").stdout
    assert COPY not in text_of(scratch)
    assert text_of(scratch, "memory/curator-archive.md").count(COPY) == 1
    run_json(scratch, "undo")
    assert (text_of(scratch), in_prompt(scratch)) == (MEMORY, MEMORY.replace(COPY, ""))


@pytest.mark.parametrize(
    ("changes", "status", "said"),
    [
        ({"workspaceKey": "other"}, "applied", ""),
        ({"relativePath": "USER.md"}, "applied", ""),
        ({"fileHash": "other"}, "overlaid", "edited already"),
        ({"originClass": "untrusted"}, "overlaid", "leaving it out"),
    ],
)
def test_what_the_record_covers(scratch, home, changes, status, said):
    record_trust(home, faulty(scratch), **changes)
    report = scan(scratch)
    result = review.apply(report, [finding_id(report, "outdated")])
    assert statuses(result) == [status]
    assert said in "".join(result.notes)


def test_unreadable_record_is_taken_to_cover_the_file(scratch, home):
    Scratch(home).write({".openclaw/state/openclaw.sqlite": "not a database " * 20})
    report = scan(faulty(scratch))
    assert statuses(review.apply(report, [finding_id(report, "outdated")])) == ["overlaid"]


def test_undo_spares_a_file_that_came_under_the_record_since(scratch, home):
    report = scan(faulty(scratch))
    review.apply(report, [finding_id(report, "outdated")])
    record_trust(home, scratch)
    assert statuses(review.undo(report)) == ["refused"]
    assert statuses(review.undo(report, write_anyway=True)) == ["undone"]


def test_overlay_removes_one_of_two_identical_lines(scratch, home):
    record_trust(home, scratch.write({"MEMORY.md": f"{COPY}{PORT}{COPY}", "SOUL.md": "Be brief.\n"}))
    review.archive(scan(scratch), ["MEMORY.md:3"])
    assert in_prompt(scratch) == COPY + PORT
    assert "copy 2 of the 2" in review.handoff(scratch.root).request
    scratch.write({"MEMORY.md": COPY + PORT})
    assert in_prompt(scratch) == COPY + PORT


def test_redaction_waits_while_the_credential_is_in_the_file(scratch, home):
    memory = "- Router admin password: invented-Tr0mbone-77\n- The spare takes invented-Tr0mbone-77 too.\n"
    record_trust(home, scratch.write({"MEMORY.md": memory, "SOUL.md": "Be brief.\n"}))
    report = scan(scratch)
    review.apply(report, [finding_id(report, "secret")])
    review.archive(report, [entry_with(report, "spare").id])
    handoff = review.handoff(report)
    assert len(handoff.overlays) == 2
    assert "Tr0mbone" not in handoff.request + in_prompt(scratch)
    scratch.write({"MEMORY.md": "- Router admin password: [redacted]\n"})
    assert review.handoff(report).overlays == ()


LATER = {"memory/2026-03-15.md": "- Moved the ledger-api service from port 6543 to port 7654.\n"}
LAST_PORT = PORT.replace("5432", "7654")


def overtaken_twice(scratch, home):
    """The first fix waits as an overlay. Returns its finding's id."""
    record_trust(home, faulty(scratch))
    key = finding_id(scan(scratch), "outdated")
    review.apply(scan(scratch), [key])
    assert "outdated" not in {found.check for found in scan(scratch).findings}
    scratch.commit("2026-03-15", LATER)
    return key


def test_a_later_note_overtakes_the_overlaid_wording(scratch, home):
    overtaken_twice(scratch, home)
    report = scan(scratch)
    [found] = (found for found in report.findings if found.check == "outdated")
    assert (found.entry.text + "\n", found.fix.text + "\n", found.lines) == (NEW_PORT, LAST_PORT, (4, 4))
    assert f"{NEW_PORT.strip()} [curator 2026-03-15: outdated" in curator.build_prompt(report).text


@pytest.mark.parametrize("by_id", [False, True])
def test_a_further_overlay_is_handed_off_as_one_change_and_undone_step_by_step(scratch, home, by_id):
    overtaken_twice(scratch, home)
    report = scan(scratch)
    [outcome] = review.apply(report, [finding_id(report, "outdated")]).outcomes
    assert (outcome.status, text_of(scratch)) == ("overlaid", MEMORY)
    assert in_prompt(scratch) == MEMORY.replace(PORT, LAST_PORT)
    assert [(o.old + "\n", o.new + "\n") for o in review.handoff(scratch.root).overlays] == [
        (PORT, LAST_PORT)
    ]
    assert "outdated" not in {found.check for found in scan(scratch).findings}
    run_json(scratch, "undo", *[outcome.operation] * by_id)
    assert in_prompt(scratch) == MEMORY.replace(PORT, NEW_PORT)
    run_json(scratch, "undo")
    assert in_prompt(scratch) == MEMORY


@pytest.mark.parametrize("accepted_first", [False, True])
def test_the_final_wording_can_be_written_and_undone(scratch, home, accepted_first):
    first = overtaken_twice(scratch, home)
    second = finding_id(scan(scratch), "outdated")
    if accepted_first:
        review.apply(scan(scratch), [second])
    before = in_prompt(scratch)
    result = review.apply(scan(scratch), [first if accepted_first else second], write_anyway=True)
    assert (statuses(result), text_of(scratch)) == (["applied"], MEMORY.replace(PORT, LAST_PORT))
    assert review.handoff(scratch.root).overlays == ()
    run_json(scratch, "undo")
    assert (text_of(scratch), in_prompt(scratch)) == (MEMORY, before)


def test_a_value_that_changes_back_withdraws_the_overlay(scratch, home):
    overtaken_twice(scratch, home)
    scratch.commit("2026-03-15", {name: text.replace("7654", "5432") for name, text in LATER.items()})
    report = scan(scratch)
    assert statuses(review.apply(report, [finding_id(report, "outdated")])) == ["applied"]
    assert (text_of(scratch), in_prompt(scratch)) == (MEMORY, MEMORY)
    run_json(scratch, "undo")
    assert in_prompt(scratch) == MEMORY.replace(PORT, NEW_PORT)


def test_an_overlaid_entry_is_archived_as_it_reads(scratch, home):
    overtaken_twice(scratch, home)
    assert statuses(review.archive(scan(scratch), ["MEMORY.md:4"])) == ["overlaid"]
    assert in_prompt(scratch) == MEMORY.replace(PORT, "")
    assert NEW_PORT in text_of(scratch, "memory/curator-archive.md")
    assert not any("ledger-api" in each.claim.entry.text for each in scan(scratch).entries)
    run_json(scratch, "undo")
    assert in_prompt(scratch) == MEMORY.replace(PORT, NEW_PORT)


@pytest.mark.parametrize("write_anyway", [False, True])
def test_an_added_entry_is_checked_too(scratch, home, write_anyway):
    record_trust(home, scratch.commit("2026-03-02", {"MEMORY.md": COPY, "SOUL.md": "Be brief.\n"}))
    fix = Fix("promote", NEW_PORT.strip(), "MEMORY.md")
    review.apply(*proposing(scan(scratch, "2026-03-10"), ("missing", "Invoices", fix)))
    scratch.commit("2026-03-15", LATER)
    report = scan(scratch)
    review.apply(report, [finding_id(report, "outdated")], write_anyway=write_anyway)
    assert (in_prompt(scratch), text_of(scratch)) == (COPY + LAST_PORT, COPY + LAST_PORT * write_anyway)
    run_json(scratch, "undo")
    assert (in_prompt(scratch), text_of(scratch)) == (COPY + NEW_PORT, COPY)


def test_the_judge_reads_the_overlaid_wording(scratch, home, tmp_path):
    overtaken_twice(scratch, home)
    review.apply(scan(scratch), [finding_id(scan(scratch), "duplicate")])
    run(scratch, "verify", "--export", str(tmp_path / "packets.txt"))
    packets = (tmp_path / "packets.txt").read_text()
    assert NEW_PORT[2:-1] in packets
    assert PORT[2:-1] not in packets and COPY[2:-1] not in packets


def test_a_copy_of_an_overlaid_wording_can_be_merged(scratch, home):
    record_trust(home, faulty(scratch))
    review.apply(scan(scratch), [finding_id(scan(scratch), "outdated")])
    scratch.write({"MEMORY.md": MEMORY + NEW_PORT})
    report = scan(scratch)
    assert review.apply(report, [found.id for found in report.findings if "6543" in found.entry.text]).ok
    assert in_prompt(scratch).count(NEW_PORT) == 1 and PORT not in in_prompt(scratch)


def test_a_credential_survives_two_fixes_to_its_line(scratch, home):
    line = "- The ledger-api service listens on port 5432, password: invented-Tr0mbone-77\n"
    record_trust(home, scratch.write({"MEMORY.md": line, "SOUL.md": "Be brief.\n"}))
    for port, write_anyway in (("6543", False), ("7654", True)):
        fix = Fix("update", mask(line).strip().replace("5432", port))
        assert review.apply(
            *proposing(scan(scratch), ("outdated", "ledger", fix)), write_anyway=write_anyway
        ).ok
    assert text_of(scratch) == line.replace("5432", "7654")
