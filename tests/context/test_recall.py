from datetime import date

import pytest
from builders import Scratch
from invoking import run, run_json

from curator.checks.scan.scanner import with_index
from curator.context.recall import notes as recalling
from curator.service.demo import replay_example
from curator.service.recall import novelty, recall
from curator.workspace import find_workspace

QUESTION = "How did I solve the orders-lumen bulkExport issue"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("recall") / "shop"
    replay_example(root)
    return Scratch(root)


def test_the_afternoons_fix_is_found_dated_and_cited(shop):
    first, *others = run_json(shop, "recall", QUESTION)["notes"]
    assert (first["file"], first["date"]) == ("memory/2026-03-03.md", "2026-03-03")
    assert "excludePaths" in first["quote"]
    assert len(others) <= 2


@pytest.mark.parametrize(
    "message",
    [
        "write me a limerick",
        "Can orders-lumen export to Parquet with a dark theme?",
        "Write a haiku about pgbouncer",
        "帮我写一首关于博客的诗",
        'NEAR("a" OR *) ^ "',
        "",
    ],
)
def test_silence(shop, message):
    assert recall(message, shop.root) == []


def test_an_unknown_path_is_read_as_its_parts(shop):
    assert recall("rm -r orders-lumen/bulkExport/timeout", shop.root)


def test_a_group_gets_nothing(shop):
    assert run_json(shop, "recall", QUESTION, "--audience", "group")["notes"] == []


def test_what_the_session_was_told_is_not_told_again(shop):
    def twice(index):
        notes = recalling.recall(index, QUESTION, 0.8)
        told = {(note.file, n) for note in notes for n in range(note.lines[0], note.lines[1] + 1)}
        return notes, recalling.recall(index, QUESTION, 0.8, told=told)

    first, second = with_index(find_workspace(shop.root), date.today(), twice)
    assert first
    assert second == []


def test_what_the_prompt_holds_is_skipped(scratch):
    fix = "- Cured the quillpad spellcheck crash by pinning hunspell.\n"
    scratch.write({"MEMORY.md": "- Be brief.\n", "memory/2026-03-01.md": fix})
    question = "Why did quillpad spellcheck crash?"
    assert recall(question, scratch.root)
    scratch.write({"MEMORY.md": fix})
    assert recall(question, scratch.root) == []


def test_calibration_is_clear_of_its_floors(shop):
    found = run_json(shop, "calibrate")
    assert found["threshold"] > found["names_floor"] > found["nonsense_floor"] == 0
    assert found["silent"] >= 0.9 * found["probes"] > 0


def test_calibrating_an_empty_record(scratch):
    assert "no record" in run(scratch.write({"MEMORY.md": "- Be brief.\n"}), "calibrate").output


@pytest.mark.parametrize(
    ("claim", "place"),
    [
        ("Setting excludePaths fixed the bulkExport timeout", "memory/2026-03-03.md"),
        (
            "I just discovered that the bulkExport timeout is fixed by setting excludePaths",
            "memory/2026-03-03.md",
        ),
        ("- ledgerd is running on **Postgres 15**", "MEMORY.md"),
        ("Never force-push to the shop repository.", "MEMORY.md"),
        ("博客已迁移到腾讯云上海机房", "memory/2026-03-11.md"),
        ("ledgerd runs on Postgres 17", None),
        ("ledgerd does not run on Postgres 15", None),
        ("Migrated Vaultwarden to the new host", None),
        ("The billing-api database listens on port 5432", None),
        ("ledgerd runs on Postgres 15. Its replica is in Oslo.", None),
        ("The office cat is called Biscuit", None),
    ],
)
def test_novelty(shop, claim, place):
    assert [cited.file for cited in novelty(claim, shop.root)][:1] == ([place] if place else [])


def test_novelty_exits_with_1_and_the_earlier_record(shop):
    done = run(shop, "novelty", "Uninstalled snapgrid")
    assert (done.exit_code, "memory/2026-02-03.md:6" in done.output) == (1, True)
    assert run(shop, "novelty", "Bought a kiln").exit_code == 0


def test_promoting_from_a_diary_is_new_to_the_memory(shop):
    assert novelty("Uninstalled snapgrid", shop.root, memory_only=True) == []
