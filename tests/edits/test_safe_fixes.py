"""Only a fix that can be proved right is made in bulk, or unattended."""

import pytest
from invoking import run, run_json
from judges import set_up

FILLER = "".join(f"- Rule {word}: be kind.\n" for word in "abcdefghijklmnopqrstuvwxyz")


@pytest.fixture
def mixed(scratch):
    memory = "- The wiki proxy listens on port 8080.\n- Charts are drawn by the plotwell plugin.\n"
    scratch.commit("2026-03-02", {"MEMORY.md": memory, "SOUL.md": FILLER})
    notes = "- Moved the wiki proxy from port 8080 to port 8443.\n- Uninstalled plotwell.\n"
    return scratch.commit("2026-03-09", {"memory/2026-03-09.md": notes})


def state(scratch):
    text = (scratch.root / "MEMORY.md").read_text()
    return "8443" in text, "plotwell" not in text


def test_json_says_which_fixes_are_safe(mixed):
    found = run_json(mixed, "scan")["findings"]
    assert [each["fix"]["safe"] for each in found if each["check"] == "outdated"] == [True, False]


@pytest.mark.parametrize("flags", [["--all"], ["--check", "outdated"]])
def test_in_bulk_the_others_need_a_flag(mixed, flags):
    assert "Left alone: 1 fix" in run(mixed, "apply", *flags).stdout
    assert state(mixed) == (True, False)
    assert "--unsafe" in run(mixed, "apply", *flags).stdout
    run(mixed, "apply", *flags, "--unsafe")
    assert state(mixed) == (True, True)


def test_a_run_leaves_a_sure_findings_unsafe_fix(scratch):
    set_up(auto_apply=["expired"])
    lines = "- The grant report is due on 2026-03-05.\n- The boiler is serviced tomorrow.\n"
    scratch.commit("2026-03-02", {"MEMORY.md": lines + FILLER * 2})
    found = [each for each in run_json(scratch, "scan")["findings"] if each["check"] == "expired"]
    assert [(each["confidence"], bool(each["fix"])) for each in found] == [("high", True)] * 2
    run(scratch, "run")
    text = (scratch.root / "MEMORY.md").read_text()
    assert "grant report" in text and "serviced 2026-03-03" in text
