from datetime import date

import pytest
from acting import scan
from builders import TODAY

import curator
from curator.service import review
from curator.service.prompt import build, refresh

DAY = date.fromisoformat(TODAY)
SECRET = "invented-Tr0mbone-77"
ROWS = "".join(f"| Larkspur bay {n} | crate {n * 37} of oolong |\n" for n in range(20))
MEMORY = (
    "# Memory\n\n## Services\n\n- The wiki proxy listens on port 8080.\n\n"
    f"## Depot\n\n| Place | Holds |\n|---|---|\n{ROWS}\n"
    f"## Rules\n\n- Never deploy on a Friday.\n- Never share the router password: {SECRET}\n"
)


def write_back(scratch, budget=500, edit=lambda view: view):
    view = edit(build(scan(scratch), memory_chars=budget).files[-1].content)
    report = scan(scratch.write({"MEMORY.md": view}))
    (finding,) = (found for found in report.findings if found.check == "missing")
    return view, report, finding


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize("budget", [320, 500, 5000])
def test_loss_is_reported_restored_and_undone(scratch, has_git, budget):
    if has_git:
        scratch.commit("2026-03-02", {"MEMORY.md": MEMORY})
    else:
        refresh(scratch.write({"MEMORY.md": MEMORY}).root, as_of=DAY)
    view, report, finding = write_back(scratch, budget)
    assert "1 credential" in finding.message and ("entries" in finding.message) == (budget < 5000)
    assert SECRET not in repr(finding)
    refresh(scratch.root, as_of=DAY)
    assert review.apply(report, [finding.id]).ok
    assert (scratch.root / "MEMORY.md").read_text() == MEMORY
    assert review.undo(report).ok
    assert (scratch.root / "MEMORY.md").read_text() == view


def test_what_the_agent_wrote_with_the_view_stays(scratch):
    def edit(text):
        return text.replace("a Friday", "a Friday night") + "- The kettle is new.\n"

    _, report, finding = write_back(scratch.commit("2026-03-02", {"MEMORY.md": MEMORY}), edit=edit)
    assert review.apply(report, [finding.id]).ok
    assert (scratch.root / "MEMORY.md").read_text() == edit(MEMORY)


def test_records_are_restored(scratch):
    records = "\n§\n".join(f"Larkspur bay {n} holds crate {n * 37} of oolong." for n in range(20)) + "\n"
    _, report, finding = write_back(scratch.commit("2026-03-02", {"MEMORY.md": records}))
    assert review.apply(report, [finding.id]).ok
    assert (scratch.root / "MEMORY.md").read_text() == records


def without_notice(view):
    return view.split("\n", 2)[2] + "- The kettle is new.\n"


@pytest.mark.parametrize("edit", [str, without_notice])
def test_building_the_prompt_is_enough_to_restore_a_view_with_or_without_its_notice(scratch, edit):
    view, _, finding = write_back(scratch.write({"MEMORY.md": MEMORY}), edit=edit)
    assert review.apply(refresh(scratch.root, as_of=DAY), [finding.id]).ok
    assert (scratch.root / "MEMORY.md").read_text() == MEMORY + "- The kettle is new.\n" * ("kettle" in view)
    assert "missing" not in {found.check for found in scan(scratch).findings}


@pytest.mark.parametrize(
    "kept", [MEMORY.replace(ROWS, ROWS[: len(ROWS) // 2].rpartition("\n")[0] + "\n"), "- New.\n"]
)
def test_an_edit_that_does_not_follow_the_view_is_no_loss(scratch, kept):
    build(scan(scratch.write({"MEMORY.md": MEMORY})), memory_chars=320)
    assert "missing" not in {found.check for found in scan(scratch.write({"MEMORY.md": kept})).findings}


def test_without_a_copy_there_is_no_fix(scratch):
    view = "[curator: a view of MEMORY.md, not the file.]\n\n- Tea is at four.\n"
    (finding,) = scan(scratch.write({"MEMORY.md": view})).queue
    assert finding.fix is None and "earlier copy" in finding.message


def test_our_remarks_are_neither_entries_nor_evidence(scratch):
    scratch.commit("2026-03-02", {"MEMORY.md": MEMORY})
    scratch.commit("2026-03-09", {"memory/2026-03-09.md": "- Moved the wiki proxy from port 8080 to 8443.\n"})
    view, report, _ = write_back(scratch, 5000)
    assert "8443" in view and not any("curator" in each.claim.entry.body for each in report.entries)
    assert build(report).files[-1].content == view
    scratch.write({"memory/2026-03-09.md": None, "memory/2026-03-10.md": view})
    assert curator.search("8443", scratch.root) == []
    assert "8443" not in build(scan(scratch)).files[-1].content


def test_a_view_of_the_instructions_is_restored_without_git(scratch):
    rules = f"- Be brief.\n- Router password: {SECRET}\n"
    view = build(scan(scratch.write({"AGENTS.md": rules, "SOUL.md": "Be kind.\n"}))).files[0].content
    report = scan(scratch.write({"AGENTS.md": view}))
    assert review.apply(report, [found.id for found in report.findings if found.check == "missing"]).ok
    assert (scratch.root / "AGENTS.md").read_text() == rules


def test_a_budget_too_small_for_any_entry_still_points_to_the_file(scratch):
    view = build(scan(scratch.write({"MEMORY.md": MEMORY})), memory_chars=70).files[-1].content
    assert "Read the file" in view and len(view) <= 70
