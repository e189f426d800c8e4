"""A rescan reuses what it can, and says what a first scan would."""

import random
import shutil
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from invoking import run, run_json

import curator
from curator import system
from curator.evidence.naming import passages_naming
from curator.evidence.record import Watch
from curator.evidence.search import search_terms
from curator.scanning.scan import with_index
from curator.workspace import find_workspace

TODAY = date(2026, 3, 20)
THINGS = [f"{a}-{b}" for a in ("amber", "basalt", "cedar", "dune") for b in ("relay", "ledger", "gateway")]
WORDS = ["kiln", "glaze", "wheel", "slip", "bisque", "oxide"]
MEMORY = "".join(f"- The {thing} listens on port {8000 + at}.\n" for at, thing in enumerate(THINGS))
DIARY = "memory/2026-03-12.md"


@pytest.fixture
def busy(scratch):
    """Large enough that a line more does not count as growth, and that every word is much discussed."""
    chance = random.Random(0)
    chatter = {
        f"memory/2026-02-{day:02}.md": "".join(
            f"- Tried the {' and the '.join(chance.sample(WORDS, chance.randint(1, 4)))}.\n"
            for _ in range(60)
        )
        for day in range(1, 13)
    }
    files = {"MEMORY.md": MEMORY + "- The kiln needs a glaze test.\n", "memory/2026-03-02.md": MEMORY}
    return scratch.commit("2026-03-02", chatter | files).write({DIARY: "- Swept the yard.\n"})


def judged(scratch):
    report = run_json(scratch, "scan")
    return report["entries"], report["findings"]


def memos(scratch):
    (path,) = find_workspace(scratch.root).cache_dir.glob("index-*.sqlite")
    with closing(sqlite3.connect(path)) as database:
        return set(database.execute("SELECT key, value FROM memos"))


def test_rescans_agree_with_first_scans(busy):
    chance, lines = random.Random(1), []
    for step in range(8):
        judged(busy)
        thing = chance.choice(THINGS)
        if step % 4 == 3:
            del lines[0]
        else:
            news = [
                f"Moved the {thing} to port 91{step}0.",
                f"Removed the {thing}.",
                "The kiln glaze test is done.",
            ]
            lines.append(f"- {news[step % 4]}\n")
        warm = judged(busy.write({DIARY: "".join(lines)}))
        shutil.rmtree(system.cache_home())
        assert warm == judged(busy), lines
    assert any(finding["check"] == "outdated" for finding in warm[1])


def test_a_common_word_in_a_new_line_costs_no_result(busy):
    judged(busy)
    before = memos(busy)
    curator.search("yard", busy.write({DIARY: "- Swept the yard.\n- Bought glaze.\n"}).root)
    assert before and memos(busy) == before


def test_a_new_copy_and_a_new_rival_are_found_on_a_rescan(busy):
    judged(busy)
    added = "\n## Later\n- The amber-relay listens on port 8000.\n- The dune-ledger listens on port 7001.\n"
    busy.commit("2026-03-15", {"MEMORY.md": MEMORY + added})
    assert {"duplicate", "conflict"} <= {finding["check"] for finding in judged(busy)[1]}


def test_a_credential_that_is_recognised_late_leaves_the_memos(busy):
    value = "Zq7" + "hT2mXw9Lp4"
    judged(busy.write({DIARY: f"- The amber-relay listens on port 8000 with {value}.\n"}))
    assert any(value.encode() in saved for _, saved in memos(busy))
    judged(busy.write({"memory/2026-03-13.md": f"- password: {value}\n"}))
    assert not any(value.encode() in saved for _, saved in memos(busy))


@pytest.mark.parametrize("least", [1, 3, 6, 8])
def test_passages_naming_are_the_best_and_then_the_latest(busy, least):
    words = {"kiln": 4, "glaze": 2, "wheel": 1, "slip": 1}

    def compare(index):
        days = {key: index.passages([key])[0].day for key in index.texts()}
        weight = {key: sum(w for term, w in words.items() if key in index.postings(term)) for key in days}
        ranked = sorted((k for k in days if weight[k] >= least), key=lambda k: (weight[k], days[k], k))
        assert ranked
        assert set(passages_naming(index, Watch(words, least), frozenset(), date.min)) == set(ranked[-120:])

    with_index(find_workspace(busy.root), TODAY, compare)


def test_a_search_of_common_words_finds_the_passages_with_all_of_them(busy):
    wanted = {"kiln", "glaze", "wheel", "slip"}
    hits = with_index(find_workspace(busy.root), TODAY, lambda index: search_terms(index, wanted, 3))
    assert [hit.passage.terms >= wanted for hit in hits] == [True] * 3


def test_the_index_of_an_earlier_release_is_removed(scratch):
    folder = find_workspace(scratch.write({"MEMORY.md": MEMORY}).root).cache_dir
    folder.mkdir(parents=True)
    for name in ("index-1.sqlite", "index-1.sqlite-wal", "index-999.sqlite"):
        (folder / name).write_text("older")
    judged(scratch)
    assert [path.name for path in folder.iterdir() if path.read_bytes() == b"older"] == ["index-999.sqlite"]


def test_the_text_report_finds_the_same_and_keeps_the_diaries_results(busy):
    today = f"memory/{TODAY}.md"
    entries, findings = judged(
        busy.write({"SOUL.md": "Be kind.\n", today: "- Moved the amber-relay to port 9100.\n"})
    )
    assert {entry["verdict"] for entry in entries if entry["file"] == today} == {"unsupported"}
    before = memos(busy)
    text = run(busy.write({"USER.md": "- Likes tea.\n"}), "scan", "--all").output
    assert findings and all(finding["id"] in text for finding in findings)
    assert {value for _, value in before if b"unsupported" in value} <= {value for _, value in memos(busy)}


def test_equal_passages_of_one_day_rank_alike_whichever_file_was_indexed_first(busy):
    line = "- The amber-relay listens on port 8000.\n"
    judged(busy.write({"memory/2026-03-01-b.md": line}))
    busy.write({"memory/2026-03-01-a.md": line})
    found = [cited.file for cited in curator.search("amber-relay port", busy.root, limit=2)]
    assert found == ["memory/2026-03-01-a.md", "memory/2026-03-01-b.md"]
