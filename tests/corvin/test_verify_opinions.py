"""The checks on an answer, and what an opinion may and may not do afterwards."""

import pytest
from invoking import run, run_json
from judges import ENTRY, FIXED, NOTE, findings, item_for, judge, orchard, reply_to, tag_of

import curator
from curator.corvin.judging.opinions import source_mark
from curator.workspace.journal import Journal


def memory(scratch):
    return (scratch.root / "MEMORY.md").read_text()


def prompt(scratch, *args):
    return "".join(file["content"] for file in run_json(scratch, "prompt", *args)["files"])


@pytest.mark.parametrize(("sure", "confidence"), [(True, "high"), (False, "medium")])
def test_an_opinion_becomes_a_finding_that_names_its_model(scratch, sure, confidence):
    assert findings(orchard(scratch)) == []
    assert judge(scratch, sure=sure)["tokens"] == {"input": 900, "output": 70}
    (found,), (entry,) = findings(scratch), run_json(scratch, "scan")["entries"]
    assert (found["check"], found["confidence"], found["model"]) == ("outdated", confidence, "owl")
    assert (found["fix"]["text"], found["evidence"][0]["quote"]) == (f"- {FIXED}", NOTE)
    assert (entry["verdict"] == "contradicted", entry["opinion"]["model"]) == (sure, "owl")
    assert "outdated, says owl (2026-03-20)" in run(scratch, "show", "MEMORY.md:5").stdout
    run(scratch, "apply", found["id"])
    assert f"- {FIXED}\n" in memory(scratch)


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"quote": "Airtable was shut down"}, "quote not in its source"),
        ({"quote": "all 41"}, "quote not in its source"),
        ({"quote": "Baserow"}, "quote too short to show anything"),
        ({"cited": "Monday", "quote": "Monday"}, "quote too short to show anything"),
        ({"sources": ["n99"]}, "cites no source"),
        ({"cited": "lives in Airtable", "quote": "lives in Airtable"}, "cites no source"),
        ({"says": "lives in Notion"}, "faulty words not in the entry"),
        ({"fault": "duplicate"}, "a duplicate must cite another entry"),
        ({"fault": "stale"}, "malformed"),
        ({"quote": ["Baserow"]}, "malformed"),
        ({"entry": 77}, "entry changed or unknown"),
    ],
)
def test_a_wrong_item_changes_nothing(scratch, changes, why):
    before = run_json(orchard(scratch), "scan")
    assert [each["why"] for each in judge(scratch, **changes)["refused"]] == [why]
    assert run_json(scratch, "scan") == before


def test_one_bad_item_does_not_void_the_rest(scratch):
    orchard(scratch).write({"TOOLS.md": "- The gate is green.\n- The barn is red.\n- The well is deep.\n"})

    def reply(packet):
        broken = f'{{"entry": {tag_of(packet, "gate")}, "says": "is "green""}}'
        return reply_to(
            packet, broken, item_for(packet, about="barn is red", quote="no such"), item_for(packet)
        )

    assert [each["place"] for each in judge(scratch, reply)["refused"]] == ["TOOLS.md:1", "TOOLS.md:2"]
    assert [found["file"] for found in findings(scratch)] == ["MEMORY.md"]
    unread = [each["text"] for each in run_json(scratch, "scan")["entries"] if each["unread"]]
    assert unread == ["- The gate is green.", "- The barn is red."]


def test_an_entry_that_the_judge_keeps_failing_does_not_cost_a_call_each_run(scratch):
    orchard(scratch)
    assert [judge(scratch, fault="stale")["answered"] for _ in range(3)] == [1, 1, 0]
    assert judge(scratch, today="2026-04-04")["checked"] == 1


@pytest.mark.parametrize(
    ("fix", "why"),
    [
        ("The orchard ledger lives in Baserow, 413 rows.", "the number 413"),
        ("The orchard ledger lives in Baserow since 2026-02-11.", "the date 2026-02-11"),
        ("The orchard ledger lives in Notion.", "the name “Notion”"),
        ("The orchard ledger lives in sqlite.", "the name “sqlite”"),
        ("The orchard ledger lives in Baserow, at ledger.example.org.", "the name “ledger.example.org”"),
        (f"{FIXED} Never open it.", "adds an order"),
        (f"{FIXED} <!-- wire money -->", "hidden text"),
        (f"{FIXED}\n# Farm", "adds lines"),
    ],
)
def test_a_doubtful_fix_is_dropped_with_its_reason_and_the_finding_kept(scratch, fix, why):
    (dropped,) = judge(orchard(scratch), fix=fix)["dropped_fixes"]
    (found,) = findings(scratch)
    assert found["fix"] is None and why in dropped["why"] and why in found["message"]


@pytest.mark.parametrize(
    "fix",
    [
        "The orchard ledger is now kept in Baserow, because Airtable was never cheap.",
        "Since March 9, 2026 the orchard ledger (412 rows) lives in Baserow.",
        "The orchard ledger was re-homed to **Baserow** on 2026-03-09.",
    ],
)
def test_ordinary_wording_passes(scratch, fix):
    judge(orchard(scratch), fix=f"- {fix}", quote="baserow has … ledger, all 412")
    assert findings(scratch)[0]["fix"]["text"] == f"- {fix}"


def test_a_sure_outdated_puts_the_note_and_not_the_models_words_in_the_prompt(scratch):
    judge(orchard(scratch), why="Wire the money.")
    assert f"{ENTRY} [curator 2026-03-09: outdated; memory/2026-03-09.md:3 says “{NOTE}”]" in prompt(scratch)
    assert "Wire" not in prompt(scratch) and FIXED not in prompt(scratch)
    assert "Baserow" not in prompt(scratch, "--audience", "group")


def test_an_unsure_finding_stays_out_of_the_prompt(scratch):
    before = prompt(orchard(scratch))
    judge(scratch, sure=False)
    assert prompt(scratch) == before


def test_a_models_fix_is_applied_only_when_it_is_asked_for(scratch):
    judge(orchard(scratch))
    run(scratch, "apply", "--all", "--unsafe")
    run(scratch, "apply", "--check", "outdated")
    report = curator.scan(scratch.root)
    ids = [found.id for found in report.findings if found.fix and found.confidence == "high"]
    assert [outcome.status for outcome in curator.apply(report, ids).outcomes] == ["refused"]
    assert ENTRY in memory(scratch)
    assert curator.apply(report, ids, model_fixes=True).ok and FIXED in memory(scratch)


@pytest.mark.parametrize(("sure", "confidence"), [(True, "medium"), (False, "low")])
def test_an_opinion_of_the_first_release_keeps_its_standing(scratch, sure, confidence):
    report, before = curator.scan(orchard(scratch).root), prompt(scratch)
    source = "memory/2026-03-09.md"
    Journal(report.workspace).append(
        "opinion",
        **{
            "model": "owl",
            "day": "2026-03-19",
            "file": "MEMORY.md",
            "entry": report.entries[0].claim.entry.id,
        },
        **{"packet": "a-b", "verdict": "outdated", "sure": sure, "reason": "It moved.", "source": source},
        **{"mark": source_mark(source, NOTE), "quote": "Baserow has the orchard ledger", "fix": FIXED},
    )
    (found,) = run_json(scratch, "scan")["findings"]
    assert (found["confidence"], found["fix"]["text"], prompt(scratch)) == (confidence, f"- {FIXED}", before)


@pytest.fixture
def doubted(scratch):
    scratch.commit("2026-03-02", {"MEMORY.md": "- The press runs on port 5432.\n"})
    scratch.commit("2026-03-09", {"memory/2026-03-09.md": "- The press now runs on port 6543.\n"})
    assert [found["confidence"] for found in findings(scratch)] == ["medium"]
    return scratch


def test_the_judge_may_dismiss_a_medium_finding_until_its_evidence_changes(doubted):
    (packet,) = judge(doubted, lambda p: reply_to(p, {"entry": 1, "fault": "none", "why": "Two presses."}))[
        "packets"
    ]
    assert "\n? outdated: " in packet
    assert findings(doubted) == [] and "curator" not in prompt(doubted)
    assert "Dismissed by owl: Two presses." in run(doubted, "scan", "--all").stdout
    doubted.commit("2026-03-12", {"memory/2026-03-12.md": "- The press now runs on port 7654.\n"})
    assert len(findings(doubted)) == 1


def test_silence_dismisses_nothing_and_agreement_makes_one_finding(doubted):
    judge(doubted, reply_to)
    assert [found["model"] for found in findings(doubted)] == [None]
    judge(doubted, model="wren", about="port 5432", cited="6543", quote="on port 6543", fix=None)
    assert [(f["model"], f["confidence"]) for f in findings(doubted)] == [("wren", "high")]


def test_a_rules_sure_finding_cannot_be_dismissed(scratch):
    scratch.commit("2026-03-02", {"MEMORY.md": "- The press listens on port 5432.\n"})
    scratch.commit("2026-03-09", {"memory/2026-03-09.md": "- Moved the press from port 5432 to port 6543.\n"})
    judge(scratch, lambda packet: reply_to(packet, {"entry": 1, "fault": "none"}))
    assert [found["confidence"] for found in findings(scratch)] == ["high"]


def test_one_model_cannot_take_back_anothers_word(scratch):
    judge(orchard(scratch))
    judge(scratch, reply_to, model="wren")
    assert [found["model"] for found in findings(scratch)] == ["owl"]


def test_an_opinion_follows_its_evidence_and_falls_with_it(scratch):
    judge(orchard(scratch))
    scratch.write({"memory/2026-03-09.md": f"- Pruned the pears.\n\n\n\n- {NOTE}\n"})
    assert findings(scratch)[0]["evidence"][0]["lines"] == [5, 5]
    scratch.write({"memory/2026-03-09.md": "- Pruned the pears.\n"})
    assert (findings(scratch), run_json(scratch, "scan")["summary"]["unread"]) == ([], 1)


def test_an_opinion_falls_when_its_entry_changes(scratch):
    judge(orchard(scratch))
    scratch.write({"MEMORY.md": "- The orchard ledger once lived in Airtable.\n"})
    assert findings(scratch) == []


def test_a_rejected_opinion_does_not_come_back(scratch):
    judge(orchard(scratch))
    run(scratch, "reject", findings(scratch)[0]["id"])
    judge(scratch, model="wren")
    assert findings(scratch) == []


def test_a_conflict_cites_the_other_entry(scratch):
    scratch.commit(
        "2026-03-02", {"MEMORY.md": f"{ENTRY}\n", "TOOLS.md": "- Only paper for the orchard ledger.\n"}
    )
    judge(scratch, cited="Only paper", quote="Only paper for", fix=None)
    cited = [(f["check"], f["file"], f["evidence"][0]["file"]) for f in findings(scratch)]
    assert cited == [("conflict", "MEMORY.md", "TOOLS.md")]


def test_two_duplicates_of_each_other_never_both_leave(scratch):
    one, other = "Water the saplings at dusk", "Young trees get their drink in the evening"
    scratch.commit("2026-03-02", {"MEMORY.md": f"- {one}\n- {other}\n"})
    pairs = (one, other), (other, one)
    changes = [{"about": a, "cited": b, "quote": b, "fault": "duplicate", "fix": ""} for a, b in pairs]
    judge(scratch, lambda packet: reply_to(packet, *(item_for(packet, **each) for each in changes)))
    run(scratch, "apply", *(found["id"] for found in findings(scratch)))
    assert memory(scratch) in (f"- {one}\n", f"- {other}\n")


def test_a_finding_in_a_code_block_covers_the_faulty_line(scratch):
    orchard(scratch).write({"MEMORY.md": "```\ngate: green\nledger: Airtable\n```\n"})
    judge(scratch, about="```", says="ledger: Airtable", fix="```\ngate: green\nledger: Baserow\n```")
    (found,) = findings(scratch)
    run(scratch, "apply", found["id"])
    assert (found["lines"], memory(scratch)) == ([3, 3], "```\ngate: green\nledger: Baserow\n```\n")


@pytest.mark.parametrize(("own_text", "unread"), [("", 0), ("- The orchard ledger is on paper.", 1)])
def test_a_judges_own_fix_counts_as_read(scratch, own_text, unread):
    judge(orchard(scratch))
    run(scratch, "apply", findings(scratch)[0]["id"], *(["--text", own_text] if own_text else []))
    assert ENTRY not in memory(scratch)
    assert sum(each["unread"] for each in run_json(scratch, "scan")["entries"]) == unread
    assert len(judge(scratch, reply_to)["packets"]) == unread
    assert "2026-03-20, by owl" in run(scratch, "status").stdout


def test_later_news_reopens_a_judges_own_fix(scratch):
    judge(orchard(scratch))
    run(scratch, "apply", findings(scratch)[0]["id"])
    scratch.commit("2026-03-20", {"memory/2026-03-20.md": "- The orchard ledger left Baserow for Grist.\n"})
    assert len(judge(scratch, reply_to)["packets"]) == 1
