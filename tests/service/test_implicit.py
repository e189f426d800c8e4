"""Fixes that the owner makes or takes back by hand."""

from dataclasses import replace

import pytest
from acting import COPY, MEMORY, NEW_PORT, PORT, faulty, finding_id, proposing, scan, text_of
from invoking import run
from piloting import piloted, reviewing

from curator.corvin.finding import ARCHIVE, Fix
from curator.service import review
from curator.service.feedback.report import feedback, record_implicit_labels
from curator.workspace.journal import Journal


def notice(scratch):
    return record_implicit_labels(scan(scratch))


def implicit(scratch):
    return tuple(feedback(scratch.root).counts["implicit"].values())


def by_hand(scratch, old, new):
    assert old in text_of(scratch)
    scratch.write({"MEMORY.md": text_of(scratch).replace(old, new)})


def apply(scratch, check):
    report = scan(scratch)
    assert review.apply(report, [finding_id(report, check)]).ok


def journal_bytes(scratch):
    return (scratch.root / ".curator/journal.jsonl").read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "labels"),
    [
        (PORT, NEW_PORT, 1),
        (PORT, "- ledger-api now listens on port 6543\n", 1),
        (COPY, "", 1),
        (PORT, PORT.replace("5432", "7000"), 0),
        (PORT, "", 0),
        (COPY, "- Invoices are exported to Ledgerly as PDF.\n", 0),
        (MEMORY, "# Memory\n\n- Starting over.\n", 0),
    ],
)
def test_only_the_proposed_change_counts_as_accepted(scratch, old, new, labels):
    notice(faulty(scratch))
    by_hand(scratch, old, new)
    assert notice(scratch) == labels
    assert notice(scratch) == 0
    assert implicit(scratch) == (labels, 0)


def test_scan_and_feedback_record_nothing(scratch):
    run(faulty(scratch), "scan")
    run(scratch, "feedback")
    assert not (scratch.root / ".curator").exists()
    by_hand(scratch, PORT, NEW_PORT)
    assert notice(scratch) == 0


def test_an_unchanged_queue_is_recorded_once(scratch):
    notice(faulty(scratch))
    before = journal_bytes(scratch)
    notice(scratch)
    assert journal_bytes(scratch) == before


def test_our_own_fix_is_not_taken_for_the_owners(scratch):
    notice(faulty(scratch))
    apply(scratch, "outdated")
    apply(scratch, "duplicate")
    assert notice(scratch) == 0
    review.undo(scratch.root)
    assert notice(scratch) == 0
    by_hand(scratch, COPY, "")
    assert notice(scratch) == 1


def test_a_child_that_left_with_its_parent_is_no_label(scratch):
    by_hand(faulty(scratch), PORT, "- Old kiosk\n  - Its awning is striped.\n")
    report, ids = proposing(scan(scratch), ("noise", "kiosk", ARCHIVE), ("noise", "awning", ARCHIVE))
    record_implicit_labels(report)
    review.apply(report, ids[:1])
    assert "awning" not in text_of(scratch)
    assert notice(scratch) == 0


@pytest.mark.parametrize("check", ["outdated", "duplicate"])
def test_a_fix_taken_back_by_hand_is_rejected_once(scratch, check):
    apply(faulty(scratch), check)
    assert notice(scratch) == 0
    scratch.write({"MEMORY.md": MEMORY + "- Tea arrives on Fridays.\n"})
    assert (notice(scratch), notice(scratch)) == (1, 0)
    found = feedback(scratch.root)
    assert (found.counts["person"]["accepted"], implicit(scratch)) == (1, (0, 1))
    assert found.trials["owner"][:2] == (0, 1)


def test_a_promotion_is_seen_made_and_taken_back(scratch):
    fact = "- The kiln is serviced by Oakhurst every spring."
    report, ids = proposing(scan(faulty(scratch)), ("missing", "Mei", Fix("promote", fact, "MEMORY.md")))
    record_implicit_labels(report)
    scratch.write({"MEMORY.md": f"{MEMORY}{fact}\n"})
    assert notice(scratch) == 1
    scratch.write({"MEMORY.md": MEMORY})
    assert review.apply(report, ids).ok
    assert record_implicit_labels(report) == 0
    scratch.write({"MEMORY.md": MEMORY})
    assert record_implicit_labels(report) == 1
    assert implicit(scratch) == (0, 1)


def test_a_fix_applied_after_the_scan_is_not_taken_for_undone(scratch):
    report = scan(faulty(scratch))
    review.apply(report, [finding.id for finding in report.findings])
    assert record_implicit_labels(report) == 0


def test_a_finding_that_stops_being_reported_is_no_label(scratch):
    report = scan(faulty(scratch))
    record_implicit_labels(report)
    assert record_implicit_labels(replace(report, findings=[])) == 0


def test_an_entry_that_was_only_away_loses_its_label(scratch):
    notice(faulty(scratch))
    by_hand(scratch, COPY, "")
    assert notice(scratch) == 1
    scratch.write({"MEMORY.md": MEMORY})
    notice(scratch)
    assert implicit(scratch) == (0, 0)


def test_a_proposed_credential_is_masked(scratch):
    token = "ghp_" + "k3Vq8ZpL2mXw9RtY5bNc7HdJ4sFg6AeU1oIx"
    notice(faulty(scratch).write({"MEMORY.md": f"{MEMORY}- The deploy token is {token}\n"}))
    assert b'"secret"' in journal_bytes(scratch)
    assert token.encode() not in journal_bytes(scratch)


def test_records_of_the_wrong_shape_are_skipped(scratch):
    journal = Journal(scan(faulty(scratch)).workspace)
    odd = [7, {}, {"finding": {"id": "x", "proposed": 3}, "watch": {"file": "MEMORY.md", "alike": "1"}}]
    journal.append("queue", findings=odd, closed=[[], None])
    journal.append("label", source=[], accepted=True, finding={"id": "y", "check": []}, assessment=4)
    assert notice(scratch) == 0
    assert implicit(scratch) == (0, 0)


def test_a_run_notices_what_was_done_since_the_last(scratch):
    assert run(faulty(scratch), "run").exit_code == 0
    by_hand(scratch, PORT, NEW_PORT)
    assert run(scratch, "run").exit_code == 0
    assert implicit(scratch) == (1, 0)


@piloted
async def test_review_notices_what_was_done_since_it_was_last_open(scratch):
    async with reviewing(faulty(scratch)):
        pass
    by_hand(scratch, PORT, NEW_PORT)
    async with reviewing(scratch):
        assert implicit(scratch) == (1, 0)
