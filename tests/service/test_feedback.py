"""Labels from decisions, the learned order, and `curator feedback`."""

from dataclasses import replace

from acting import entry_with, faulty, finding_id, proposing, scan
from invoking import run, run_json
from piloting import piloted, reviewing

import curator
from curator.checks.ranker.labels import read_labels
from curator.corvin.finding import ARCHIVE
from curator.service import agent, review
from curator.service.feedback.report import feedback, record_implicit_labels
from curator.workspace.journal import Journal
from curator.workspace.journal.opinions import Opinion

TREES = ("oak", "elm", "fir", "yew", "ash")
NAMES = [f"{colour}{tree}" for colour in ("red", "grey", "blue", "gold") for tree in TREES]


def crowded(scratch):
    """Twenty `dead-ref` findings, which the default order puts before twenty of `duplicate`."""
    paths = "".join(f"- The {name} recipe is in `recipes/{name}.md`.\n" for name in NAMES)
    facts = "".join(f"- {name.title()} crates ship from dock {at + 11}.\n" for at, name in enumerate(NAMES))
    files = {"MEMORY.md": f"# Memory\n\n## Recipes\n{paths}\n## Shipping\n{facts}{facts}"}
    scratch.commit("2026-03-02", files | {f"recipes/{name}.md": f"Steep {name}.\n" for name in NAMES})
    return scratch.commit("2026-03-09", {f"recipes/{name}.md": None for name in NAMES})


def decide(scratch, wanted, unwanted, number=10, *, in_bulk=False, source="person"):
    report = scan(scratch)
    for check in (wanted, unwanted):
        ids = [found.id for found in report.findings if found.check == check][:number]
        for some in [ids] if in_bulk else [[key] for key in ids]:
            if check == unwanted:
                assert review.reject(report, some, source=source).ok
            else:
                text = "" if check == "dead-ref" else None
                assert review.apply(report, some, text=text, source=source).ok


def checks(scratch):
    return [found["check"] for found in run_json(scratch, "scan")["findings"]]


def labels_of(report):
    return read_labels(Journal(report.workspace), {"MEMORY.md"})


def counts(scratch, source="person"):
    return tuple(feedback(scratch.root).counts[source].values())


def test_enough_decisions_reorder_the_queue_and_hide_nothing(scratch):
    assert checks(crowded(scratch)) == ["dead-ref"] * 20 + ["duplicate"] * 20
    decide(scratch, "duplicate", "dead-ref")
    assert checks(scratch) == ["duplicate"] * 10 + ["dead-ref"] * 10
    assert run_json(scratch, "scan")["ranker"] == "learned"
    assert "The order is learned" in run(scratch, "scan").stdout
    data = run_json(scratch, "feedback")
    assert data["labels"]["person"] == {"accepted": 10, "rejected": 10}
    assert (data["held_out"]["owner"]["learned"], data["held_out"]["owner"]["default"]) == (1, 0)
    crowding = {
        "judge": "owner",
        "class": "rejected",
        "by": "check",
        "name": "dead-ref",
        "labels": 10,
        "of": 10,
    }
    assert crowding in data["warnings"]
    assert "the file MEMORY.md holds 10 of your 10 accepted findings" in run(scratch, "feedback").stdout


def test_one_label_short_keeps_the_default_and_says_so(scratch):
    decide(crowded(scratch), "duplicate", "dead-ref", 9)
    assert checks(scratch)[0] == "dead-ref"
    assert "so far 9 and 9" in run(scratch, "scan").stdout
    assert run_json(scratch, "feedback")["held_out"]["owner"]["learned"] is None


def test_two_bulk_commands_are_not_enough(scratch):
    decide(crowded(scratch), "duplicate", "dead-ref", 15, in_bulk=True)
    assert checks(scratch)[0] == "dead-ref"
    assert "5 separate decisions each; so far 1 and 1" in run(scratch, "feedback").stdout


def test_an_owner_who_agrees_with_the_default_keeps_it(scratch):
    decide(crowded(scratch), "dead-ref", "duplicate")
    assert run_json(scratch, "scan")["ranker"] == "no-better"


def test_a_models_labels_are_scored_apart_and_decide_nothing(scratch):
    decide(crowded(scratch), "duplicate", "dead-ref", source="simulated")
    data = run_json(scratch, "feedback")
    assert (data["ranker"], data["held_out"]["simulated"]["learned"]) == ("too-few-labels", 1)
    assert data["held_out"]["owner"]["accepted"] == 0
    assert checks(scratch)[0] == "dead-ref"


def test_bootstrap_labels_are_counted_and_never_scored(scratch):
    report = scan(crowded(scratch))
    record_implicit_labels(report)
    data = run_json(scratch, "feedback")
    sure = sum(found.confidence == "high" for found in report.findings)
    assert data["labels"]["bootstrap"]["accepted"] == sure > 0
    assert {judge: each["accepted"] for judge, each in data["held_out"].items()} == dict.fromkeys(
        ("owner", "agent", "simulated"), 0
    )


def test_undoing_ones_own_decision_withdraws_its_label(scratch):
    decide(faulty(scratch), "outdated", "duplicate")
    assert counts(scratch) == (1, 1)
    review.undo(scratch.root)
    (undone,) = review.undo(scratch.root).outcomes
    assert counts(scratch) == (0, 0)
    review.undo(scratch.root, [undone.operation])
    assert counts(scratch) == (1, 0)


def test_undoing_an_unattended_fix_rejects_it(scratch):
    report = scan(faulty(scratch))
    review.apply(report, [finding_id(report, "outdated")], source="bootstrap")
    assert (counts(scratch), counts(scratch, "bootstrap")) == ((0, 0), (1, 0))
    review.undo(scratch.root)
    assert (counts(scratch), counts(scratch, "bootstrap")) == ((0, 1), (0, 0))


def test_a_pin_or_an_archiving_answers_the_entrys_finding_and_a_snooze_does_not(scratch):
    proposals = ("decayed", "Mei", ARCHIVE), ("dead-ref", "Matcha", None), ("noise", "Backups", ARCHIVE)
    report, ids = proposing(scan(faulty(scratch)), *proposals)
    record_implicit_labels(report)
    review.pin(report, ids[:1])
    assert counts(scratch) == (0, 1)
    review.archive(report, ids[1:2])
    review.snooze(report, ids[2:])
    assert counts(scratch) == (1, 1)


def test_an_agents_proposal_is_its_label_and_the_owners_answer_is_another(scratch):
    report = scan(faulty(scratch))
    own = agent.propose(report, entry_with(report, "Mei").id, "Mei signs the export forms.", "She said so.")
    assert (counts(scratch, "agent"), counts(scratch)) == ((1, 0), (0, 0))
    review.reject(scan(scratch), [own.id])
    assert [(each.finding, each.source, each.accepted) for each in labels_of(report)] == [
        (own.id, "agent", True),
        (own.id, "person", False),
    ]


def test_a_models_last_opinion_is_a_simulated_label_on_the_rules_finding(scratch):
    report = scan(faulty(scratch))
    record_implicit_labels(report)
    for words, verdict in (("port", "outdated"), ("port", "holds"), ("Mei", "expired")):
        opinion = Opinion("judge", "2026-03-20", "MEMORY.md", entry_with(report, words).id, words, verdict)
        Journal(report.workspace).append("opinion", **opinion._asdict())
    port, mei = (each for each in labels_of(report) if each.source == "simulated")
    assert (port.finding, port.accepted, mei.accepted) == (finding_id(report, "outdated"), False, True)


def test_a_journal_of_a_later_format_is_an_error_only_for_feedback(scratch):
    Journal(scan(faulty(scratch)).workspace).append("label", v=2)
    done = run(scratch, "feedback")
    assert done.exit_code == 2 and "upgrade curator" in done.stderr
    assert len(checks(scratch)) == 2


@piloted
async def test_a_long_run_yields_in_the_app_and_does_not_creep_back(scratch):
    # Those with a fix would be grouped.
    def without_fixes(*args, **options):
        report = curator.scan(*args, **options)
        return replace(report, findings=[replace(each, fix=None) for each in report.findings])

    async with reviewing(crowded(scratch), scan=without_fixes) as owner:
        first, rest = ["dead-ref"] * 3 + ["duplicate"] * 3, ["dead-ref"] * 17 + ["duplicate"] * 17
        assert [found.check for found in owner.review.shown] == first + rest
        await owner.press("r")
        assert [found.check for found in owner.review.shown] == first[1:] + rest


@piloted
async def test_the_app_takes_up_a_learned_order_when_asked_to_rescan(scratch):
    decide(crowded(scratch), "duplicate", "dead-ref", 9)
    async with reviewing(scratch) as owner:
        decide(scratch, "duplicate", "dead-ref", 1)
        await owner.press("ctrl+r")
        assert owner.review.shown[0].check == "duplicate"
        assert "learned order" in owner.sees
