import json
from datetime import date
from random import Random

import pytest
from builders import TODAY

import curator
from curator.checks.scan.scanner import with_index
from curator.service.background.records import run_journal
from curator.service.doctor import drill
from curator.service.doctor.drill_questions import Questions
from curator.text.language import language_of
from curator.text.terms import terms

DAY = date.fromisoformat(TODAY)


def facts(count, seed=1):
    """Each of eight words that no other has."""
    random = Random(seed)
    return [["".join(random.choices("bdfgklmnprtvz", k=7)) for _ in range(8)] for _ in range(count)]


def bullets(lines):
    return "".join(f"- {' '.join(words)}\n" for words in lines)


def written_up(scratch, diary_day="2026-03-02", count=60):
    known = facts(count)
    files = {"MEMORY.md": bullets(known), f"memory/{diary_day}.md": bullets(words[::-1] for words in known)}
    return scratch.commit("2026-03-02", files)


def drilled(scratch):
    return drill.run_drill(curator.scan(scratch.root, as_of=DAY))


def questions(scratch, seeds=20):
    report = curator.scan(scratch.root, as_of=DAY)
    claim = report.entries[0].claim
    return with_index(
        report.workspace,
        DAY,
        lambda index: [Questions(index).in_words(claim, Random(n)) for n in range(seeds)],
    )


@pytest.mark.parametrize(
    ("found", "asked", "low", "high"),
    [(81, 263, 0.255, 0.366), (0, 20, 0, 0.161), (10, 10, 0.722, 1), (0, 0, 0, 1)],
)
def test_intervals_are_wilsons(found, asked, low, high):
    rate = drill.rate_of(found, asked, 1000)
    assert (rate["low"], rate["high"]) == (low, high)


def test_a_sound_search_passes_and_the_result_holds_no_text(scratch):
    result = drilled(written_up(scratch))
    assert result["all"] == result["reworded"] == drill.rate_of(60, 60, 60)
    assert not result["all"]["too_small"] and sum(result["verdicts"].values()) == 60
    assert json.loads(json.dumps(result)) == result == drilled(scratch)
    assert facts(1)[0][0] not in json.dumps(result)


def test_sources_that_are_drowned_out_are_missed(scratch):
    written_up(scratch, count=40)
    # These hold the same words and are earlier, so they fill the results.
    rivals = {f"memory/2026-01-0{day}.md": bullets(facts(40)) for day in range(1, 8)}
    result = drilled(scratch.commit("2026-03-03", rivals))
    assert (result["all"]["found"], result["all"]["asked"]) == (0, 40)


def test_a_match_from_another_day_is_no_known_source(scratch):
    result = drilled(written_up(scratch, diary_day="2026-02-01"))
    assert (result["tried"], result["all"]["asked"]) == (60, 0)


@pytest.mark.parametrize(("count", "padding"), [(10, 100), (35, 0)])
def test_few_questions_or_few_passages_are_too_small(scratch, count, padding):
    written_up(scratch, count=count).write({"memory/2026-01-01.md": bullets(facts(padding, seed=2))})
    assert drilled(scratch)["all"]["too_small"]


@pytest.mark.parametrize(
    "pointing",
    [
        "<!-- openclaw-memory-promotion:memory:memory/2026-01-05.md:2:2 -->\n- {}\n",
        "- {} [score=0.8 recalls=3 source=memory/2026-01-05.md:2-2]\n",
        "- {} ([notes](memory/2026-01-05.md))\n",
    ],
)
def test_a_marker_or_link_names_the_source_without_git(scratch, pointing):
    other, fact = facts(2)
    scratch.write(
        {"MEMORY.md": pointing.format(" ".join(fact)), "memory/2026-01-05.md": bullets([other, fact])}
    )
    for question in questions(scratch):
        assert [(source.file, source.first) for source in question.sources] == [("memory/2026-01-05.md", 2)]
        assert len(set(terms(question.query)) & question.sources[0].terms) <= len(fact) / 2
    assert drilled(scratch)["reworded"]["asked"] == 0


def test_the_query_has_no_say_in_which_passage_is_the_source(scratch):
    fact = facts(1)[0]
    scratch.commit("2026-03-02", {"MEMORY.md": bullets([fact]), "memory/2026-03-02.md": bullets([fact[:4]])})
    asked = [question for question in questions(scratch, seeds=100) if question]
    assert asked and all(len(set(each.query.split()) & set(fact[:4])) <= 1 for each in asked)


def test_languages_and_identifiers_are_counted_apart(scratch):
    lines = (
        "- The nightly export calls bulkExport before the warehouse closes its ledger for audit\n"
        "- 博客已经迁移到新的服务器并且每天凌晨自动备份数据库文件\n"
        "- Резервная копия базы данных создаётся каждую ночь после закрытия склада\n"
    )
    result = drilled(scratch.commit("2026-03-02", {"MEMORY.md": lines, "memory/2026-03-02.md": lines}))
    assert {name: rate["found"] for name, rate in result["languages"].items()} == {"en": 1, "ru": 1, "zh": 1}
    assert result["identifiers"]["found"] == 1


def test_language_is_told_by_common_words():
    assert language_of("De back-up van het archief staat op een schijf", usual="en") == "nl"
    assert language_of("Gateway: loopback", usual="en") == "en"
    assert language_of("Gateway: loopback") == "other"


def test_journal_keeps_each_days_last_tally_and_skips_broken_ones(scratch):
    report = curator.scan(written_up(scratch).root, as_of=DAY)
    result, journal = drill.run_drill(report), run_journal(report.workspace)
    for day, found in (
        ("2026-03-10", 1),
        ("2026-03-10", 40),
        ("2026-03-05", 30),
        ("soon", 2),
        ("2026-03-11", 99),
    ):
        drill.record_drill(journal, result | {"day": day, "all": drill.rate_of(1, 60, 60) | {"found": found}})
    journal.append("drill", day="2026-03-12", all=[], verdicts=3)
    history = scratch.json("doctor")["drill"]["history"]
    assert [(each["day"], each["all"]["found"]) for each in history] == [
        ("2026-03-05", 30),
        ("2026-03-10", 40),
    ]
    shown = scratch.run("doctor", "--as-of", TODAY).stdout
    assert "30/60  50%  38–62%" in shown and shown.count("2026-03-10") >= 2
