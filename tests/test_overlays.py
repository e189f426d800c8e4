import hashlib
import json
import sqlite3
from contextlib import closing

import pytest
from acting import COPY, MEMORY, NEW_PORT, PORT, entry_with, faulty, finding_id, scan, statuses, text_of, tree
from builders import Scratch
from invoking import run, run_json

from curator.api import review
from curator.journal import Journal
from curator.journal.decisions import read_decisions
from curator.journal.overlays import overlaid, read_overlays
from curator.text.credentials import mask
from curator.workspace import find_workspace

FIXED = MEMORY.replace(PORT, NEW_PORT).replace(COPY, "")


def record_trust(home, scratch, **changes):
    """As OpenClaw does when its agent writes MEMORY.md."""
    row = {
        "relativePath": "MEMORY.md",
        "fileHash": hashlib.sha256((scratch.root / "MEMORY.md").read_bytes()).hexdigest(),
        "originClass": "agent",
        "workspaceKey": hashlib.sha256(bytes(scratch.root.resolve())).hexdigest(),
    }
    state = Scratch(home / ".openclaw" / "state")
    with closing(sqlite3.connect(state.root / "openclaw.sqlite")) as database, database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("CREATE TABLE plugin_state_entries (plugin_id, value_json)")
        values = ("core:memory-artifact-provenance", json.dumps(row | changes))
        database.execute("INSERT INTO plugin_state_entries VALUES (?, ?)", values)
    return state


def in_prompt(scratch):
    overlays = read_overlays(read_decisions(Journal(find_workspace(scratch.root))))
    return overlaid(mask(text_of(scratch)), overlays)


def test_fix_to_a_covered_file_waits_as_an_overlay_until_the_agent_makes_it(scratch, home):
    state = record_trust(home, faulty(scratch))
    record = tree(state)
    result = run_json(scratch, "apply", "--all")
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
    run_json(scratch, "apply", "--all")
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
