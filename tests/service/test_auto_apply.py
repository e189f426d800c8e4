from dataclasses import replace

import pytest
from acting import MEMORY, NEW_PORT, PORT, entry_with, faulty, proposing, scan, text_of, tree
from hooking import set_users
from invoking import run, run_json
from running import digest

from curator.corvin.finding import Fix
from curator.service import review
from curator.service.background.auto_apply import apply_unasked

ARCHIVE = Fix("archive", "", is_safe=True)
FILLER = "".join(f"- Shelf {n} holds the tins from supplier {n * 37}.\n" for n in range(100, 130))


@pytest.fixture
def roomy(scratch):
    set_users('auto_apply = ["outdated", "noise"]')
    return faulty(scratch).write({"MEMORY.md": f"{MEMORY}\n## Stock\n{FILLER}"})


def test_named_checks_are_applied_and_an_undo_is_final(roomy):
    before = text_of(roomy)
    done = run_json(roomy, "run")
    assert text_of(roomy) == before.replace(PORT, NEW_PORT)
    assert done["waiting"] == len(done["new"]) == len(scan(roomy).findings) > 0
    [operation] = review.log(roomy.root)
    assert ([operation.id], operation.source) == (done["applied"], "bootstrap")
    run(roomy, "run")
    assert f"curator undo {operation.id}" in digest(roomy)
    assert review.undo(roomy.root).ok
    assert run_json(roomy, "run")["applied"] == []
    assert text_of(roomy) == before and "curator undo" not in digest(roomy)


def test_a_tenth_of_the_file_at_most(roomy):
    before = text_of(roomy)
    report, _ = proposing(scan(roomy), *(("noise", f"Shelf {n} ", ARCHIVE) for n in range(100, 130)))
    assert len(apply_unasked(report).outcomes) == 3
    assert 0.9 * len(before) <= len(text_of(roomy)) < len(before)


def test_one_long_line_counts_by_its_length(roomy):
    roomy.write({"MEMORY.md": text_of(roomy) + "- Ramble" + " on and on" * 40 + ".\n"})
    report, ids = proposing(scan(roomy), ("noise", "Ramble", ARCHIVE), ("noise", "Shelf 101", ARCHIVE))
    assert [outcome.id for outcome in apply_unasked(report).outcomes] == ids[1:]


def test_doubtful_and_pinned_entries_stay(roomy):
    review.pin(report := scan(roomy), [entry_with(report, "5432").id])
    assert run_json(roomy, "run")["applied"] == []
    report, _ = proposing(scan(roomy), ("noise", "Shelf 101", ARCHIVE))
    doubtful = replace(report, findings=[replace(report.findings[0], confidence="medium")])
    assert apply_unasked(doubtful).outcomes == ()


def test_a_pretended_later_day_changes_nothing(roomy):
    before = tree(roomy)
    assert run_json(roomy, "run", today="2999-01-01")["status"] == "ok"
    assert tree(roomy) == before


def test_the_agent_cannot_opt_in(scratch):
    before = tree(faulty(scratch).write({"curator.toml": 'auto_apply = ["outdated"]'}))
    done = run(scratch, "run")
    assert done.exit_code == 2 and "can be set only in" in done.stderr
    assert tree(scratch) == before
