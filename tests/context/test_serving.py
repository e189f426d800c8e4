import subprocess
import sys
from datetime import date, timedelta

import pytest
from builders import TODAY
from invoking import run

import curator
from curator.context.prompt.serving import serve
from curator.service import review
from curator.service.prompt import build, refresh
from curator.workspace import find_workspace
from curator.workspace.journal import Journal

DAY = date.fromisoformat(TODAY)
PORT = "- The wiki proxy listens on port 8080."
ESTATES = (
    "Alder Birch Cedar Damson Elm Fir Gorse Hazel Ivy Juniper "
    "Kapok Larch Maple Nettle Oak Pine Quince Rowan Sloe Teak"
)
CRATES = "".join(
    f"- Crates of oolong from {name} travel by barge, then by cart.\n" for name in ESTATES.split()
)
SMALL = "limits.openclaw.file_chars = 700\n"


@pytest.fixture
def warm(scratch):
    scratch.commit("2026-03-02", {"MEMORY.md": f"{PORT}\n{CRATES}", "SOUL.md": "Be kind.\n"})
    scratch.commit("2026-03-09", {"memory/2026-03-09.md": "- Moved the wiki proxy from port 8080 to 8443.\n"})
    refresh(scratch.root, as_of=DAY)
    return scratch


def served(scratch, audience="private", day=DAY):
    return serve(find_workspace(scratch.root), day, audience)


def test_warm_plan_gives_the_bytes_of_a_full_build(warm):
    result = served(warm)
    built = build(curator.scan(warm.root, as_of=DAY))
    assert [file.content for file in result.files] == [file.content for file in built.files]
    assert (result.cache, [file.changed for file in result.files]) == ("warm", [False, True])
    assert [(each.line, "8443" in each.text) for each in result.corrections] == [(1, True)]


def test_new_day_or_diary_leaves_the_plan_behind(warm):
    assert served(warm, day=DAY + timedelta(1)).cache == "behind"
    assert served(warm.write({"memory/2026-03-10.md": "- Rain.\n"})).cache == "behind"


def test_correction_follows_only_an_unchanged_line(warm):
    result = served(warm.write({"MEMORY.md": f"- Just written.\n{PORT}\n"}))
    assert result.cache == "behind" and f"- Just written.\n{PORT} [curator" in result.files[1].content
    for edited in (PORT.replace("8080", "9000"), f"{PORT}\n  That was before March.", f"{PORT}\n{PORT}"):
        result = served(warm.write({"MEMORY.md": edited}))
        assert (result.files[1].content, result.corrections) == (edited, [])


@pytest.mark.parametrize("has_plan", [True, False])
def test_line_written_a_second_ago_gets_into_a_full_prompt(warm, has_plan):
    warm.write({"curator.toml": SMALL, "MEMORY.md": f"{PORT}\n{CRATES}- Just\u200b written.\n"})
    if not has_plan:
        next(find_workspace(warm.root).cache_dir.glob("prompt-plan*")).write_text("damaged\n{}")
    result = served(warm)
    assert result.cache == ("behind" if has_plan else "cold")
    assert result.files[1].content.endswith("- Just written.\n") and len(result.files[1].content) <= 701
    assert any("Maple" in each.text and each.line == 14 for each in result.past_cut)


def test_decisions_count_before_the_next_refresh(warm):
    report = curator.scan(warm.root, as_of=DAY)
    review.reject(report, [found.id for found in report.findings if found.check == "outdated"])
    assert (served(warm).files[1].changed, served(warm).corrections) == (False, [])
    Journal(report.workspace).append(
        "overlay", file="MEMORY.md", action="update", new="- The wiki is gone.", place={"text": PORT}
    )
    for _ in range(2):
        result = served(warm)
        assert "- The wiki is gone.\n" in result.files[1].content and "8080" not in result.files[1].content
        assert "The wiki is gone." in result.corrections[0].text
        refresh(warm.root, as_of=DAY)


def test_group_gets_no_memory_warm_or_not(warm):
    for change in ({}, {"MEMORY.md": f"{PORT}\n{CRATES}- More.\n", "curator.toml": SMALL}):
        result = served(warm.write(change), "group")
        assert [file.content for file in result.files] == ["Be kind.\n", ""]
        assert result.corrections == result.past_cut == []


def test_credential_labelled_in_a_diary_is_masked_in_a_new_line_and_never_stored(warm):
    secret = "invented-Tr0mbone-77"
    refresh(warm.write({"memory/2026-03-10.md": f"- Router password: {secret}\n"}).root, as_of=DAY)
    assert secret not in next(find_workspace(warm.root).cache_dir.glob("prompt-plan*")).read_text()
    for change in (
        {"MEMORY.md": f"- Try {secret}\n"},
        {"memory/2026-03-10.md": f"# Day\nPassword: {secret}\n"},
    ):
        assert served(warm.write(change)).files[1].content.endswith("- Try [redacted]\n")


@pytest.mark.parametrize("change", [{}, {"MEMORY.md": "- New.\n"}])
def test_serving_imports_nothing_heavy(warm, change):
    program = (
        "import sys, datetime, pathlib; from curator.context.prompt.serving import serve;"
        "from curator.workspace import find_workspace;"
        "serve(find_workspace(pathlib.Path(sys.argv[1])), datetime.date.today()); print(*sys.modules)"
    )
    command = [sys.executable, "-c", program, warm.write(change).root]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert not loaded & {"dataclasses", "markdown_it", "git", "rich", "click", "rapidfuzz"}
    assert ("curator.context.prompt.views" in loaded) == bool(change)


def test_a_prompt_that_omits_nothing_writes_nothing_in_the_workspace(scratch):
    assert run(scratch.write({"MEMORY.md": CRATES}), "prompt").exit_code == 0
    assert [path.name for path in scratch.root.iterdir()] == ["MEMORY.md"]
