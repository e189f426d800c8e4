"""Files as people keep them: odd names, odd places, odd bytes, and lines typed in haste."""

from datetime import date

import pytest
from invoking import run, run_json

from curator.context.prompt.blocks import split_blocks
from curator.context.prompt.serving import serve
from curator.text.dated_names import NamedDay, named_day
from curator.workspace import find_workspace
from curator.workspace.document import parse_document

MEMORY = "# Memory\n\n- mailrelay listens on port 2525.\n"
DIARY = "# Notes\n\n- Changed the mailrelay port from 2525 to 2587.\n"
PASSWORD = "invented-Tr0mbone-77"


def outdated(report):
    return [found for found in report["findings"] if found["check"] == "outdated"]


def warnings(report):
    return {problem["file"]: problem["message"] for problem in report["problems"]}


@pytest.mark.parametrize(
    "name",
    [
        *("22-03-2026", "03-22-2026", "22_03_2026", "22032026", "2026-Mar-22", "22Mar2026", "2026 03 22"),
        *("March 22nd, 2026", "mar_22_2026", "202603221430", "20260322T1430", "20260322143059-call"),
        *("2026/03-March/22", "2026-03/22", "2026/March/22-Sunday", "2026/03/22/notes", "2026/3/22"),
        *("2026/03-22", "2026/0322", "202603/22", "2026-03/03-22", "2026/Mar 22", "2026年3月/22日"),
        *("2026-03-22/plan-2026-04", "2026-01-01/22-03-2026", "2026/03/22-03-26", "2026/03 March/22"),
    ],
)
def test_a_name_gives_its_day(name):
    assert named_day(f"memory/{name}.md") == NamedDay(date(2026, 3, 22))


@pytest.mark.parametrize(
    ("name", "earliest"),
    [
        ("03-04-2026", date(2026, 3, 4)),
        ("2026-03", date(2026, 3, 1)),
        ("2026/March", date(2026, 3, 1)),
        ("2026-W12", date(2026, 3, 16)),
        ("2026-Q2", date(2026, 4, 1)),
        ("22-03-26", date(2022, 3, 26)),
        ("2026", date(2026, 1, 1)),
        ("03-22", None),
        ("March 22", None),
        ("22", None),
    ],
)
def test_a_name_in_doubt_gives_no_day(name, earliest):
    found = named_day(f"memory/{name}.md")
    assert found.doubt and (found.day, found.earliest) == (None, earliest)


@pytest.mark.parametrize("name", ["esp32-notes", "article-08", "rfc-2045", "plan-v1.2", "what-may-help"])
def test_other_numbers_are_no_dates(name):
    assert named_day(f"memory/{name}.md") == NamedDay()


@pytest.mark.parametrize("name", ["01-02-2026", "2026-01", "2026-W03", "01-22", "Jan 22"])
def test_a_diary_in_doubt_is_named_and_overrules_nothing(scratch, name):
    scratch.commit("2026-03-01", {"MEMORY.md": MEMORY}).commit("2026-03-15", {f"memory/{name}.md": DIARY})
    assert "YYYY-MM-DD" in warnings(run_json(scratch, "scan"))[f"memory/{name}.md"]
    run(scratch, "apply", "--all")
    assert (scratch.root / "MEMORY.md").read_text() == MEMORY


def test_headings_date_a_monthly_diary(scratch):
    diary = DIARY.replace("Notes", "March 9")
    scratch.commit("2026-03-01", {"MEMORY.md": MEMORY}).commit("2026-03-15", {"memory/2026-03.md": diary})
    report = run_json(scratch, "scan")
    assert outdated(report)[0]["evidence"][0]["date"] == "2026-03-09" and not report["problems"]


@pytest.mark.parametrize("folder", ["Memory", "Daily Notes", "journals", "01-Diary/2026", "notes/daily"])
def test_diaries_in_other_folders_are_read(scratch, folder):
    scratch.commit("2026-03-01", {"MEMORY.md": MEMORY}).write({f"{folder}/2026_03_09.md": DIARY})
    report = run_json(scratch, "scan")
    assert outdated(report) and not report["problems"]


def test_other_dated_notes_are_named_until_linked_or_excluded(scratch):
    scratch.commit("2026-03-01", {"MEMORY.md": MEMORY, "memory/a.md": "- Tea."})
    report = run_json(scratch.write({"vault/days/2026-03-09.md": DIARY}), "scan")
    assert list(warnings(report)) == ["vault/days/"] and not outdated(report)
    assert not run_json(scratch.write({"curator.toml": 'exclude = ["vault"]'}), "scan")["problems"]
    (scratch.write({"curator.toml": None}).root / "memory/days").symlink_to("../vault/days")
    report = run_json(scratch, "scan")
    assert outdated(report) and not report["problems"]


def test_a_projects_posts_are_no_diaries(scratch):
    posts = ("_posts/2026-03-09-port.md", "docs/2026-03-09.md", "release-notes/2026-03-09.md", "notes/api.md")
    scratch.write({"CLAUDE.md": MEMORY, "docs/memory.md": MEMORY} | dict.fromkeys(posts, DIARY))
    assert not find_workspace(scratch.root).sources and not run_json(scratch, "scan")["problems"]


@pytest.mark.parametrize("name", ["memory.md", "Memory.md"])
@pytest.mark.parametrize("beside", [{}, {"SOUL.md": "- Be brief."}], ids=["folder", "openclaw"])
def test_a_misnamed_memory_is_checked_and_said_not_to_load(scratch, name, beside):
    scratch.commit("2026-03-01", {name: MEMORY} | beside).write({"memory/2026-03-09.md": DIARY})
    if (scratch.root / "MEMORY.md").exists():
        pytest.skip("this file system ignores case")
    report = run_json(scratch, "scan")
    assert outdated(report) and "does not load it" in warnings(report)[name]
    assert name not in [file["file"] for file in run_json(scratch, "prompt")["files"]]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", ["- The café opens at noon.\n", "- The café opens.\r\n- Twice.\r\n"])
def test_other_encodings_are_named_and_left_alone(scratch, encoding, text):
    scratch.write({"MEMORY.md": MEMORY, "USER.md": text.encode(encoding)})
    report = run_json(scratch, "scan")
    assert "save it as UTF-8" in warnings(report)["USER.md"]
    assert "warning: USER.md" in run(scratch, "prompt").stderr
    assert {entry["file"] for entry in report["entries"]} == {"MEMORY.md"}
    assert not any(file.changed for file in serve(find_workspace(scratch.root), date(2026, 3, 20)).files)


def test_a_refused_file_keeps_its_credentials_masked(scratch):
    user = f"- The café opens at noon.\n- NAS password: {PASSWORD}\n".encode("cp1252")
    scratch.write({"MEMORY.md": f"- The NAS takes {PASSWORD} at the door.\n", "USER.md": user})
    assert PASSWORD not in str(run_json(scratch, "scan")) + str(run_json(scratch, "prompt"))
    served = "".join(file.content for file in serve(find_workspace(scratch.root), date(2026, 3, 20)).files)
    assert "opens at noon" in served and PASSWORD not in served


def bounds(text):
    lines = text.split("\n")
    entries = [(e.first, e.last) for e in parse_document("MEMORY.md", text).entries]
    assert [(b.first + 1, b.stop) for b in split_blocks(lines, [], records=False)] == entries
    return entries


@pytest.mark.parametrize(
    "text",
    [
        "- The sync ran normally.\nThe ladder is in the shed.",
        "The sync ran normally.\nThe ladder is in the shed.",
        "- The sync ran.\nand the ladder is in the shed",
        "- sync ok\nladder is in the shed.",
        "- Heating turned on\nInes has the ladder.",
        "1. The sync of all the shared folders ran with nothing to report\nask Ines about the ladder",
        "- 同步正常\n梯子在棚子里。",
        "> The sync ran normally.\nThe ladder is in the shed.",
        "2026-03-01 03:00 sync ok\nThe ladder is in the shed.",
    ],
)
def test_a_line_typed_under_an_item_is_its_own_entry(text):
    assert bounds(text) == [(1, 1), (2, 2)]


@pytest.mark.parametrize(
    "text",
    [
        "- The relay listens on\nport 2525.",
        "- The ladder was lent to\nInes.",
        "- The nightly sync copies every shared folder and then\nchecks each copy against its sum.",
        "- **The ladder**\nInes has it.",
        "- The sync ran.\n  It took an hour.",
        "The sync ran and then\nit took an hour.\nNobody minded.",
    ],
)
def test_a_wrapped_sentence_stays_whole(text):
    assert bounds(text) == [(1, text.count("\n") + 1)]


PROMOTED = "[score=0.812 recalls=0 avg=0.620 source=memory/2026-02-28.md:4-4]"


@pytest.mark.parametrize("own", ["The ladder is with Ines.", "Ladder: with Ines", "ladder is with Ines"])
@pytest.mark.parametrize("log", [f"- Steps taken: {PROMOTED}", f"- user: is it back? {PROMOTED}"])
def test_archiving_a_log_line_leaves_the_line_under_it(scratch, log, own):
    scratch.commit("2026-03-01", {"MEMORY.md": f"# Memory\n\n## 2026-03-01\n{log}\n{own}\n"})
    run(scratch, "apply", "--all")
    left = (scratch.root / "MEMORY.md").read_text()
    assert own in left and log not in left


def test_a_line_under_a_nested_item_ends_its_parents_too():
    parent, child, own = parse_document("a.md", "- Jobs\n  - Sync ran.\nInes has the ladder.").entries
    assert (parent.end, child.end, own.first, own.parents) == (2, 2, 3, ())


@pytest.mark.parametrize(
    "pasted", ["- # 2026-03-01 Diary", "> ## 2026-03-01 Diary", "1. 2026-03-01 Diary\n   ==="]
)
def test_a_heading_in_an_item_or_quote_heads_nothing(pasted):
    first, second = parse_document("a.md", f"# Kilns\n\n{pasted}\n\n- It fires on Mondays.").entries
    assert (first.body, first.headings, second.headings) == ("2026-03-01 Diary", ("Kilns",), ("Kilns",))


def test_long_entries_that_differ_late_both_stay(scratch):
    start = "- " + " ".join(f"Shelf {n} holds glaze batch {n * 7}." for n in range(90))
    memory = f"{start} The ladder is with Ines.\n{start} The kiln key hangs in the shed.\n"
    run(scratch.commit("2026-03-01", {"MEMORY.md": memory}), "apply", "--all")
    assert (scratch.root / "MEMORY.md").read_text() == memory
