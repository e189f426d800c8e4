"""Findings over a section, and findings that are one decision."""

from acting import scan, statuses, text_of, tree
from invoking import run, run_json
from openclaw_trust import record_trust

from curator.context.prompt.corrections import corrections_of
from curator.service import review

AGENDA = "## Today\n- Ring the glazier\n- Fetch the van\n\n"
HOUSE = "## House\n- The boiler is in the attic\n"
TWINS = (
    "## Billing\n- Invoices are exported to Ledgerly as CSV files, one for each customer.\n"
    "- Reminders go out through Postwren after ten days.\n- Prices include VAT\n\n"
    "## Notes\n- Invoices are exported to Ledgerly as CSV.\n"
    "- Reminders go out through Postwren after ten days, signed by Ines.\n- Refunds take a week\n"
)
LOG = "".join(f"## 2026-02-0{day}\n- Inbox: {day * 4} unread\n\n" for day in (1, 2, 3)) + HOUSE


def remembering(scratch, text):
    return scan(scratch.commit("2026-02-10", {"MEMORY.md": text, "SOUL.md": "Be brief.\n"}))


def test_a_passed_section_is_one_decision_and_its_lines_stay_untrue(scratch):
    report = remembering(scratch, AGENDA + HOUSE)
    (block,) = report.queue
    assert {found.entry.first for found in block.absorbed} == {2, 3}
    assert set(corrections_of(report)) == set(block.absorbed)
    assert "Fetch the van" in run(scratch, "show", block.id).stdout
    assert review.apply(report, [found.id for found in report.findings]).ok
    assert (text_of(scratch), len(review.log(report))) == (HOUSE, 1)


def test_the_findings_inside_a_rejected_block_return(scratch):
    report = remembering(scratch, AGENDA + HOUSE)
    (block,) = report.queue
    review.reject(report, [block.id])
    (group,) = scan(scratch).queue
    assert [found.id for found in group.members] == [found.id for found in block.absorbed]


def test_twins_become_one_whole_section(scratch):
    report = remembering(scratch, TWINS)
    assert review.apply(report, [found.id for found in report.findings if found.fix]).ok
    assert text_of(scratch) == (
        TWINS.partition("\n## Notes")[0].replace("days.", "days, signed by Ines.") + "- Refunds take a week\n"
    )
    assert [found.fix for found in report.findings if found.lines == (3, 3)] == [None]


def test_a_run_of_log_lines_has_one_diff_and_one_undo(scratch):
    report = remembering(scratch, LOG)
    (group,), before = report.queue, tree(scratch)
    assert run(scratch, "apply", group.id, "--dry-run").stdout.count("--- a/MEMORY.md") == 1
    (outcome,) = review.apply(report, [group.id]).outcomes
    assert text_of(scratch) == HOUSE
    review.undo(report, [outcome.operation])
    assert tree(scratch) == before
    review.reject(report, [group.id])
    assert scan(scratch).queue == []


def test_a_merge_waits_as_an_overlay_until_the_agent_has_made_every_part(scratch, home):
    (block,) = remembering(scratch, TWINS).queue
    record_trust(home, scratch)
    assert statuses(review.apply(scan(scratch), [block.id])) == ["overlaid"]
    shown = run(scratch, "prompt").stdout
    assert (text_of(scratch), "## Notes" in shown, shown.count("Refunds")) == (TWINS, False, 1)
    assert len(run_json(scratch, "handoff")["overlays"]) == 2
    scratch.write({"MEMORY.md": TWINS.partition("\n## Notes")[0]})
    assert ["Refunds" in each.new for each in review.handoff(scratch.root).overlays] == [True]
    scratch.write({"MEMORY.md": block.fix.text + "\n"})
    assert review.handoff(scratch.root).overlays == ()


def test_an_overlay_of_a_move_retires_when_the_line_has_moved(scratch, home):
    line, shed = "- The mower takes diesel\n", "\n## Shed\n- It has no light\n"
    remembering(scratch, HOUSE + line + shed)
    record_trust(home, scratch)
    assert statuses(review.move(scan(scratch), "MEMORY.md:3", under="MEMORY.md:5")) == ["overlaid"]
    assert HOUSE + shed + line in run(scratch, "prompt").stdout
    scratch.write({"MEMORY.md": HOUSE + shed + line})
    assert review.handoff(scratch.root).overlays == ()


def test_a_credential_in_many_diaries_is_one_safe_decision(scratch):
    diaries = {f"memory/2026-02-0{day}.md": "- Gate password: invented-Tr0mbone-77\n" for day in (1, 2)}
    scratch.commit("2026-02-03", diaries)
    report = remembering(scratch, HOUSE)
    (group,) = report.queue
    assert review.fixes_in_bulk(report, [], unsafe=False) == ([found.id for found in group.members], 0)
    assert review.apply(report, [group.id]).ok
    assert not any("Tr0mbone" in text_of(scratch, name) for name in diaries)
