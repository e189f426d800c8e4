"""A rescan gives exactly what a first scan gives."""

import os
import random
import shutil
from datetime import date

import pytest
from invoking import run, run_json

import curator
from curator import system
from curator.checks.scan import verdict_cache
from curator.checks.scan.scanner import with_index
from curator.retrieval.search import search_terms
from curator.workspace import find_workspace

TODAY = date(2026, 3, 20)
THINGS = [f"{a}-{b}" for a in ("amber", "basalt", "cedar", "dune") for b in ("relay", "ledger", "gateway")]
WORDS = ["kiln", "glaze", "wheel", "slip", "bisque", "oxide"]
MEMORY = "".join(f"- The {thing} listens on port {8000 + at}.\n" for at, thing in enumerate(THINGS))
DIARY = "memory/2026-03-12.md"


@pytest.fixture
def busy(scratch):
    """Every word is much discussed, so that many passages tie."""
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


def some_line(chance):
    thing, number = chance.choice(THINGS), chance.randint(8000, 8012)
    lines = [
        f"- The {thing} listens on port {number}.",
        f"- Moved the {thing} to port {number}.",
        f"- Removed the {thing}.",
        f"- Fired batch {number} in the kiln.",
        f"- Tried the {' and the '.join(chance.sample(WORDS, 2))}.",
        f"\n## {thing}",
    ]
    return chance.choice(lines) + "\n"


def edit(scratch, chance, day):
    """New files sort before and among the old ones, so the index holds them in another order."""
    diaries = sorted(f"memory/{path.name}" for path in (scratch.root / "memory").iterdir())
    new = f"memory/2026-{chance.choice(['01-15', '02-03', '03-02', '03-19'])}-{chance.choice(WORDS)}.md"
    name = chance.choice(
        ["MEMORY.md", "MEMORY.md", DIARY, f"memory/{TODAY}.md", new, new, chance.choice(diaries)]
    )
    path = scratch.root / name
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    start = chance.choice([len(lines), chance.randint(0, len(lines))])
    lines[start : start + chance.randint(0, 2)] = [some_line(chance) for _ in range(chance.randint(0, 6))]
    files = {name: "".join(lines)}
    if chance.random() < 0.2:
        files[chance.choice(diaries)] = None
    return scratch.commit(day, files) if chance.random() < 0.4 else scratch.write(files)


@pytest.mark.parametrize("seed", range(3))
def test_rescans_agree_with_first_scans(busy, seed, tmp_path):
    chance, cache, kept, reports = random.Random(seed), system.cache_home(), tmp_path / "kept", []
    run_json(busy, "scan")
    for step in range(10):
        reports.append(run_json(edit(busy, chance, f"2026-03-{10 + step}"), "scan"))
        cache.rename(kept)
        assert reports[-1] == run_json(busy, "scan"), step
        shutil.rmtree(cache)
        kept.rename(cache)
    assert len({repr(report["entries"]) for report in reports}) > 5


def test_only_changed_entries_are_checked_while_the_record_stays_the_same(busy, monkeypatch):
    checked, check = [], verdict_cache.corvin_check
    monkeypatch.setattr(
        verdict_cache, "corvin_check", lambda c, i: checked.append(c.entry.body) or check(c, i)
    )
    busy.write({DIARY: "- Moved the amber-relay from port 8000 to port 9100.\n"})
    first = curator.scan(busy.root, as_of=TODAY)
    assert any(each.verdict.contradiction for each in first.entries)
    checked.clear()
    again = curator.scan(busy.root, as_of=TODAY)
    assert not checked and [each.verdict for each in again.entries] == [
        each.verdict for each in first.entries
    ]
    busy.write({"MEMORY.md": "\n" + (busy.root / "MEMORY.md").read_text() + "\n## Tastes\n- Likes tea.\n"})
    curator.scan(busy.root, as_of=TODAY)
    assert checked == ["Likes tea.", "Tastes"]


def test_a_commit_dates_the_headings_of_an_unchanged_note(busy):
    note = {"memory/relays.md": "## 2026-03-15\n- Moved the amber-relay from port 8000 to port 9100.\n"}
    os.utime(busy.write(note).root / "memory/relays.md", (1772500000, 1772500000))
    before = judged(busy)
    after = judged(busy.commit("2026-03-16", {}))
    shutil.rmtree(system.cache_home())
    assert before != after == judged(busy)


def test_a_credential_that_is_recognised_late_leaves_the_cache(busy):
    def is_cached():
        return any(value.encode() in path.read_bytes() for path in system.cache_home().rglob("index-*"))

    value = "Zq7" + "hT2mXw9Lp4"
    judged(busy.write({DIARY: f"- The amber-relay listens on port 8000 with {value}.\n"}))
    assert is_cached()
    curator.search("relay", busy.write({"memory/2026-03-13.md": f"- password: {value}\n"}).root)
    assert not is_cached()


def test_a_new_copy_and_a_new_rival_are_found_on_a_rescan(busy):
    judged(busy)
    added = "\n## Later\n- The amber-relay listens on port 8000.\n- The dune-ledger listens on port 7001.\n"
    busy.commit("2026-03-15", {"MEMORY.md": MEMORY + added})
    assert {"duplicate", "conflict"} <= {finding["check"] for finding in judged(busy)[1]}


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


def test_the_text_report_finds_the_same(busy):
    today = f"memory/{TODAY}.md"
    entries, findings = judged(
        busy.write({"SOUL.md": "Be kind.\n", today: "- Moved the amber-relay to port 9100.\n"})
    )
    assert {entry["verdict"] for entry in entries if entry["file"] == today} == {"unsupported"}
    text = run(busy.write({"USER.md": "- Likes tea.\n"}), "scan", "--all").output
    assert findings and all(finding["id"] in text for finding in findings)


def test_equal_passages_of_one_day_rank_alike_whichever_file_was_indexed_first(busy):
    line = "- The amber-relay listens on port 8000.\n"
    judged(busy.write({"memory/2026-03-01-b.md": line}))
    busy.write({"memory/2026-03-01-a.md": line})
    found = [cited.file for cited in curator.search("amber-relay port", busy.root, limit=2)]
    assert found == ["memory/2026-03-01-a.md", "memory/2026-03-01-b.md"]
