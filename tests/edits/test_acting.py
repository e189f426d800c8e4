"""Applying, undoing and deciding, as the owner meets them."""

import json
import random
import shutil
from dataclasses import replace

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
from invoking import run, run_json

from curator.checks.scan.decisions import with_decisions
from curator.corvin.finding import ARCHIVE, Fix
from curator.retrieval.passage import Citation
from curator.service import review
from curator.workspace.journal import Journal

PASSWORD = "invented-Tr0mbone-77"
FIXED = MEMORY.replace(PORT, NEW_PORT).replace(COPY, "")


@pytest.fixture
def report(scratch):
    return scan(faulty(scratch))


def checks(scratch, **when):
    return {found.check for found in scan(scratch, **when).findings if found.confidence != "low"}


def test_apply_undo_and_redo_on_the_command_line(scratch, report):
    before, ids = tree(scratch), [finding_id(report, "outdated"), finding_id(report, "duplicate")]
    assert all(key in run(scratch, "scan").stdout for key in ids)
    assert [each["status"] for each in run_json(scratch, "apply", *ids)["outcomes"]] == ["applied"] * 2
    assert text_of(scratch) == FIXED
    assert checks(scratch) == set()
    assert f"+{NEW_PORT}" in run(scratch, "log", "--diff").stdout
    assert run(scratch, "undo").exit_code == 0
    assert tree(scratch) == before
    assert run(scratch, "undo").exit_code == 1
    log = run_json(scratch, "log")["operations"]
    assert [(each["kind"], each["state"]) for each in log] == [("undo", "active")] * 2 + [
        ("edit", "undone")
    ] * 2
    assert run(scratch, "undo", log[0]["batch"]).exit_code == 0
    assert text_of(scratch) == FIXED


def test_dry_run_prints_the_diff_and_writes_nothing(scratch, report):
    before = tree(scratch)
    shown = run(scratch, "apply", "--all", "--unsafe", "--dry-run").stdout
    assert f"-{PORT}+{NEW_PORT}" in shown
    assert f"-{COPY}" in shown
    assert tree(scratch) == before
    assert not (scratch.root / ".curator").exists()


def test_changed_entry_is_refused_and_the_rest_go_on(scratch, report):
    ids = [finding_id(report, "outdated"), finding_id(report, "duplicate")]
    changed = MEMORY.replace("port 5432", "a socket")
    for attempt in (lambda: statuses(review.apply(report, ids)), lambda: _cli_statuses(scratch, ids)):
        scratch.write({"MEMORY.md": changed})
        assert attempt() == ["refused", "applied"]
        assert text_of(scratch) == changed.replace(COPY, "")


def _cli_statuses(scratch, ids):
    done = run(scratch, "apply", *ids, "--format", "json")
    assert done.exit_code == 1
    return [each["status"] for each in json.loads(done.stdout)["outcomes"]]


@pytest.mark.parametrize(
    "words", ["apply", "apply nonsense", "reject x", "pin MEMORY.md:999", "undo x", "apply --all --text x"]
)
def test_bad_requests_are_errors(scratch, report, words):
    done = run(scratch, *words.split())
    assert (done.exit_code, done.stderr[:6]) == (2, "error:")
    assert text_of(scratch) == MEMORY


def test_of_two_overlapping_fixes_one_is_applied(scratch, report):
    both, ids = proposing(report, ("outdated", "5432", Fix("update", "- Gone.")), ("noise", "5432", ARCHIVE))
    result = review.apply(both, ids)
    assert statuses(result) == ["applied", "refused"]
    assert f"overlaps the fix {ids[0]}" in result.outcomes[1].message


def test_own_text_is_applied_and_the_proposal_is_kept_as_a_label(scratch, report):
    review.apply(report, [finding_id(report, "outdated")], text="- Ask Mei for the port.", source="agent")
    assert text_of(scratch) == MEMORY.replace(PORT, "- Ask Mei for the port.\n")
    (record,) = Journal(report.workspace).records("edit")
    assert (record["source"], record["finding"]["proposed"]) == ("agent", NEW_PORT.rstrip())
    assert record["assessment"]["verdict"] == "contradicted"


def test_undo_is_refused_where_the_agent_rewrote_the_line(scratch, report):
    review.apply(report, [finding_id(report, "outdated")])
    scratch.write({"MEMORY.md": MEMORY.replace("5432", "7000")})
    assert statuses(review.undo(report)) == ["refused"]
    assert "7000" in text_of(scratch)


def test_entry_is_not_restored_under_the_wrong_heading(scratch, report):
    first, _ = (review.archive(report, [entry_with(report, words).id]) for words in ("5432", "Hollin"))
    assert "## Services" not in text_of(scratch)
    assert statuses(review.undo(report, [first.outcomes[0].operation])) == ["refused"]
    assert statuses(review.undo(report)) + statuses(review.undo(report)) == ["undone"] * 2
    assert text_of(scratch) == MEMORY


def test_entry_comes_back_though_the_archive_was_deleted(scratch, report):
    review.archive(report, [entry_with(report, "Mei").id])
    scratch.write({"memory/curator-archive.md": None})
    assert review.undo(report).ok
    assert text_of(scratch) == MEMORY


@pytest.mark.parametrize("seed", range(5))
def test_edits_can_be_undone_in_any_order(scratch, seed):
    rng = random.Random(seed)
    lines = [f"- Shelf {n} holds crate k{n}x.\n" for n in range(12)]
    report = scan(scratch.write({"MEMORY.md": "".join(lines), "SOUL.md": "Be brief.\n"}))
    before = tree(scratch)
    fixes = {n: rng.choice([ARCHIVE, Fix("update", f"- Empty {n}.")]) for n in rng.sample(range(0, 12, 2), 4)}
    result = review.apply(*proposing(report, *(("noise", f"k{n}x", fix) for n, fix in fixes.items())))
    assert all(line in text_of(scratch) for n, line in enumerate(lines) if n not in fixes)
    for outcome in rng.sample(result.outcomes, 4):
        assert review.undo(report, [outcome.operation]).ok
    assert tree(scratch) == before


def test_redaction_warns_and_no_output_or_record_holds_the_credential(scratch):
    memory = f"- Router admin password: {PASSWORD}\n- Mei signs all customs forms.\n"
    scratch.write({"MEMORY.md": memory})
    commands = ("apply --all --dry-run", "apply --all", "log --diff", "undo --dry-run", "undo", "log --diff")
    shown = "".join(run(scratch, *words.split()).stdout for words in commands)
    assert "Rotate" in shown
    assert "+- Router admin password: [redacted]" in shown
    assert PASSWORD not in shown + text_of(scratch, ".curator/journal.jsonl")
    assert text_of(scratch) == memory


def test_rejection_outlives_the_cache_and_returns_with_new_evidence(scratch, report):
    run_json(scratch, "reject", finding_id(report, "outdated"))
    shutil.rmtree(report.workspace.cache_dir)
    scratch.commit("2026-03-11", {"memory/2026-03-11.md": "- Answered the mail.\n"})
    assert checks(scratch) == {"duplicate"}
    assert run_json(scratch, "scan")["summary"]["set_aside"] == {"rejected": 1}
    assert "1 finding set aside: 1 rejected." in run(scratch, "scan").stdout
    news = "- Changed the ledger-api service port from 5432 to 7654.\n"
    scratch.commit("2026-03-15", {"memory/2026-03-15.md": news})
    assert "outdated" in checks(scratch)


def test_snooze_ends_on_its_day(scratch, report):
    run_json(scratch, "snooze", finding_id(report, "outdated"), "--days", 3)
    assert "outdated" not in checks(scratch, today="2026-03-22")
    assert "outdated" in checks(scratch, today="2026-03-23")


def test_pin_stops_archiving_but_not_correcting_and_follows_the_fix(scratch, report):
    run_json(scratch, "pin", "MEMORY.md:4", finding_id(report, "duplicate"))
    assert checks(scratch) == {"outdated"}
    run_json(scratch, "apply", "--all", "--unsafe")
    pinned = [entry["text"] + "\n" for entry in run_json(scratch, "scan")["entries"] if entry["pinned"]]
    assert pinned == [NEW_PORT, COPY]
    run_json(scratch, "pin", "--remove", "MEMORY.md:4", finding_id(report, "duplicate"))
    assert scan(scratch).pinned == frozenset()


def test_reverse_of_a_fix_needs_later_evidence(scratch, report):
    (forward,) = [found for found in report.findings if found.check == "outdated"]
    review.apply(report, [forward.id])
    back, _ = proposing(scan(scratch), ("outdated", "6543", Fix("update", PORT.rstrip())))
    assert [each.why for each in with_decisions(back).set_aside] == ["settled"]
    later = replace(
        back.findings[0], evidence=(Citation("memory/later.md", (1, 1), "Moved back.", report.as_of),)
    )
    assert with_decisions(replace(back, findings=[later])).findings == [later]


def test_commit_holds_our_files_only_and_runs_nothing(scratch, report, tmp_path):
    scratch.commit("2026-03-10", {"other.txt": "old\n", ".gitattributes": "*.txt filter=tell\n"})
    scratch.write({"other.txt": "new\n"}).git("add", "other.txt")
    tell = scratch.root / ".git" / "tell"
    tell.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    tell.chmod(0o755)
    for hook in ("pre-commit", "post-commit", "reference-transaction", "post-index-change"):
        shutil.copy(tell, scratch.root / ".git" / "hooks" / hook)
    for key in ("filter.tell.clean", "core.fsmonitor", "gpg.program"):
        scratch.git("config", key, str(tell))
    scratch.git("config", "commit.gpgSign", "true")
    (commit,) = run_json(scratch, "apply", "--all", "--unsafe", "--commit")["commits"]
    assert not (tmp_path / "ran").exists()
    assert scratch.git("rev-parse", "HEAD").strip() == commit
    assert scratch.git("show", "--name-only", "--format=").split() == [
        "MEMORY.md",
        "memory/curator-archive.md",
    ]
    assert scratch.git("diff", "--cached", "--name-only").split() == ["other.txt"]


def test_commit_never_publishes_untracked_memory_through_the_archive(scratch):
    scratch.commit("2026-03-02", {"SOUL.md": "- Be brief.\n- Be kind.\n"}).write({"MEMORY.md": MEMORY})
    report = scan(scratch)
    assert review.archive(report, [entry_with(report, "Mei").id], commit=True).commits == ()
    result = review.archive(report, [entry_with(report, "kind").id], commit=True)
    assert len(result.commits) == 1
    assert scratch.git("ls-files").split() == ["SOUL.md", "memory/curator-archive.md"]
    assert "Mei" not in scratch.git("log", "-p")
