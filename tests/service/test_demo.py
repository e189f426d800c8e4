import json
import os

import pytest
from builders import Scratch
from invoking import invoke

from curator.checks.registry import CHECKS
from curator.service.demo import example_folder, replay_example, scan_example

FAULTS = [
    ("outdated", "staging database", "6543"),
    ("outdated", "morning-digest", "07:45"),
    ("outdated", "45,000", "54,000"),
    ("outdated", "restic", "[x]"),
    ("outdated", "bulkExport", ""),
    ("outdated", "snapgrid", ""),
    ("outdated", "博客", ""),
    ("conflict", "supplier call", ""),
    ("expired", "Halvorsen", "2026-01-30"),
    ("duplicate", "Invoices", ""),
    ("dead-ref", "tools/backup.py", "tools/snapshot.py"),
    ("dead-ref", "npm run lint", ""),
    ("dead-ref", "shippingCost", "postageInCents"),
    ("outdated", "Node 20", "Node 22"),
    ("noise", "Checks run", ""),
    ("secret", "Label printer", ""),
    ("untrusted", "courier portal", "grams."),
    ("unloaded", "", ""),
    ("decayed", "photo import", ""),
    ("thin", "pgbouncer", "server_idle_timeout"),
]
LOOK_ALIKES = [
    *("billing-web", "ledgerd", "tilecache", "inbox-sweep", "stock-count", "domain renewal", "Vaultwarden"),
    *("force-push", "first release", "peanuts", "every morning", "YYYY", "legacy_sync", "/volume1"),
    *("deploy token", "周五", "豆豆", "npm run quote"),
]


@pytest.fixture(scope="module")
def report():
    return scan_example()


def shown(report, words):
    return [found for found in report.findings if found.confidence != "low" and words in found.entry.text]


@pytest.mark.parametrize(("check", "words", "fixed"), FAULTS)
def test_fault_is_found(report, check, words, fixed):
    (finding, *_) = (found for found in shown(report, words) if found.check == check)
    if fixed:
        assert fixed in finding.fix.text


@pytest.mark.parametrize("words", LOOK_ALIKES)
def test_look_alike_is_quiet(report, words):
    assert any(words in assessment.claim.entry.text for assessment in report.entries)
    assert [found.message for found in shown(report, words)] == []


def test_every_check_has_a_case():
    assert {check for check, _, _ in FAULTS} == set(CHECKS) - {"proposed", "missing", "untidy"}


def test_replay_ends_with_the_files_as_they_stand(tmp_path):
    last_day = replay_example(tmp_path / "kept")
    kept = Scratch(tmp_path / "kept")
    names = kept.git("ls-files").split()
    assert "MEMORY.md" in names
    for name in names:
        assert (kept.root / name).read_bytes() == (example_folder() / name).read_bytes()
    assert kept.git("status", "--porcelain") == ""
    days = kept.git("log", "--format=%as").split()
    assert (days[0], days[-1]) == (str(last_day), "2026-01-05")
    assert kept.git("log", "--format=%as", "--", "tools/backup.py").split() == ["2026-02-19", "2026-01-05"]


def test_demo_ignores_the_users_git_and_leaves_nothing(home, scratch, monkeypatch):
    scratch.commit("2026-03-01", {"MEMORY.md": "- Committed.\n"}).write({"MEMORY.md": "- Unsaved.\n"})
    (home / ".gitconfig").write_text("this is not a valid file")
    monkeypatch.setenv("GIT_DIR", str(scratch.root / ".git"))
    monkeypatch.setenv("GIT_WORK_TREE", str(scratch.root))
    before = dict(os.environ)
    done = invoke("demo")
    assert done.exit_code == 0
    assert "as of 2026-03-30" in done.stdout and "6543" in done.stdout
    assert "invented-Not-Real-42" not in done.stdout
    assert [path.name for path in home.iterdir()] == [".gitconfig"]
    assert (scratch.root / "MEMORY.md").read_text() == "- Unsaved.\n"
    assert dict(os.environ) == before


def test_kept_workspace_scans_the_same(tmp_path):
    demo = invoke("demo", "--keep", tmp_path / "kept", "--format", "json")
    again = invoke("scan", "--workspace", tmp_path / "kept", "--as-of", "2026-03-30", "--format", "json")
    assert json.loads(demo.stdout) == json.loads(again.stdout)


def test_keep_refuses_a_folder_in_use(scratch):
    scratch.write({"MEMORY.md": "- Mine.\n"})
    done = invoke("demo", "--keep", scratch.root)
    assert done.exit_code == 2 and "new or empty" in done.stderr
    assert [path.read_text() for path in scratch.root.iterdir()] == ["- Mine.\n"]
