"""The index, as search and its progress show it."""

import pytest

import curator

DIARY = [
    "- Moved the orders-lumen database.",
    "- Fixed the bulkExport timeout.",
    "- 博客已迁移到腾讯云上海机房。",
    "- 来週の陶芸教室は京都で開きます。",
    "- 도자기 수업은 서울에서 열립니다.",
]


@pytest.fixture
def diary(scratch):
    return scratch.write({"MEMORY.md": "- Clay is grey.\n", "memory/2026-03-02.md": "\n".join(DIARY) + "\n"})


def quotes(scratch, text):
    return [cited.quote for cited in curator.search(text, scratch.root)]


def files_indexed(scratch):
    steps = []
    curator.scan(scratch.root, progress=lambda step, done, total: steps.append((step, total)))
    return max((total for step, total in steps if step == "Indexing the record"), default=0)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("orders-lumen", 1),
        ("where is the lumen thing?", 1),
        ("bulkExport", 2),
        ("exports", 2),
        ("博客在哪个机房", 3),
        ("京都の教室", 4),
        ("서울 수업", 5),
    ],
)
def test_five_lines_of_diary_are_enough(diary, text, line):
    best = curator.search(text, diary.root)[0]
    assert (best.lines, f"- {best.quote}", str(best.date)) == ((line, line), DIARY[line - 1], "2026-03-02")


def test_the_memory_is_not_its_own_evidence(diary):
    assert quotes(diary, "grey clay") == []


def test_only_changed_files_are_indexed_again(diary):
    assert [files_indexed(diary), files_indexed(diary)] == [2, 0]
    diary.write({"memory/2026-03-03.md": "- Bought celadon.\n"})
    assert files_indexed(diary) == 1


def test_the_index_follows_edits_and_deletions(diary):
    assert quotes(diary, "lumen")
    diary.write({"memory/2026-03-02.md": "- Bought celadon.\n"})
    assert (quotes(diary, "lumen"), quotes(diary, "celadon")) == ([], ["Bought celadon."])
    diary.write({"memory/2026-03-02.md": None})
    assert quotes(diary, "celadon") == []


def test_a_letter_that_stands_for_brackets_can_be_checked_and_found(scratch):
    line = "- Valve⑴b and 泵㈠a listen on port 8000.\n"
    scratch.write({"MEMORY.md": line, "memory/2026-03-01.md": line})
    assert [each.verdict.name for each in curator.scan(scratch.root).entries] == ["supported"]
    assert [cited.file for cited in curator.search("valve⑴b", scratch.root)] == ["memory/2026-03-01.md"]


@pytest.mark.parametrize("limit", [0, -1])
def test_a_limit_below_one_finds_nothing(scratch, limit):
    scratch.write({"MEMORY.md": "- Likes tea.\n", "memory/2026-03-01.md": "- Bought tea.\n"})
    assert curator.search("tea", scratch.root, limit=limit) == []
