"""No fix is written unless its evidence stands in the source."""

from dataclasses import replace
from datetime import date

import pytest
from transcripts import HOSTS, owner

import curator
from curator.retrieval.reader import index_path
from curator.service import review

FACT = "The orders-lumen staging database listens on port 5432."
NEWS = "Moved the orders-lumen staging database from port 5432 to port 6543."
DIARY = "memory/2026-03-02.md"


def scanned(root):
    report = curator.scan(root, as_of=date(2026, 3, 20))
    (finding,) = (each for each in report.findings if each.check == "outdated")
    return report, finding


@pytest.fixture
def moved(scratch):
    scratch.commit("2026-01-02", {"MEMORY.md": f"- {FACT}\n"})
    return scratch.commit("2026-03-02", {DIARY: f"- {NEWS}\n"})


def outcome(report, finding, **options):
    return review.apply(report, [finding.id], **options).outcomes[0]


@pytest.mark.parametrize("now", [None, f"- {NEWS.replace('6543', '6549')}\n", f"- Never did this: {NEWS}\n"])
def test_a_fix_whose_note_has_changed_is_refused_and_the_index_dropped(moved, now):
    report, finding = scanned(moved.root)
    moved.write({DIARY: now})
    refused = outcome(report, finding)
    assert refused.status == "refused" and f"not in {DIARY}:1" in refused.message
    assert (moved.root / "MEMORY.md").read_text() == f"- {FACT}\n"
    assert not index_path(report.workspace.cache_dir).exists()


def test_evidence_may_move_within_its_file(moved):
    report, finding = scanned(moved.root)
    moved.write({DIARY: f"# Monday\n\n- Slept in.\n- {NEWS}\n"})
    assert outcome(report, finding).status == "applied"


def test_the_owner_s_own_wording_needs_no_evidence(moved):
    report, finding = scanned(moved.root)
    moved.write({DIARY: None})
    assert outcome(report, finding, text="- Ask Ines for the port.").status == "applied"


@pytest.mark.parametrize("name", HOSTS)
def test_a_quote_of_a_conversation_is_read_again(home, name):
    host = HOSTS[name](home)
    host.remember(FACT, day="2026-01-05")
    host.talk("2026-03-02", owner(NEWS))
    report, finding = scanned(host.root)
    garbled = tuple(each._replace(quote=each.quote.replace("6543", "6549")) for each in finding.evidence)
    misled = replace(report, findings=[replace(finding, evidence=garbled)])
    assert outcome(misled, finding).status == "refused"
    assert outcome(report, finding).status == "applied"
