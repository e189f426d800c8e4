import json
import random
from dataclasses import replace
from datetime import date

import pytest
from builders import TODAY
from invoking import run, run_json

import curator
from curator.service.prompt import build
from curator.text.remarks import is_remark, without_remarks

PORT = "- The wiki proxy listens on port 8080."
RULE = "- Never deploy on a Friday."
ESTATES = (
    "Alder Birch Cedar Damson Elm Fir Gorse Hazel Ivy Juniper "
    "Kapok Larch Maple Nettle Oak Pine Quince Rowan Sloe Teak"
)
CRATES = [f"- Crates of oolong from {name} travel by barge, then by cart." for name in ESTATES.split()]
MEMORY = "\n".join(
    ["# Memory", "", "## Services", "", PORT, "", "## Depot", "", *CRATES, "", "## Ways", "", RULE, ""]
)
SECRET = "invented-Tr0mbone-77"


@pytest.fixture
def moved(scratch):
    scratch.commit("2026-03-02", {"MEMORY.md": MEMORY, "SOUL.md": "Be kind.\n"})
    return scratch.commit(
        "2026-03-09", {"memory/2026-03-09.md": "- Moved the wiki proxy from port 8080 to 8443.\n"}
    )


def content(scratch, *args, name="MEMORY.md"):
    return next(
        file["content"] for file in run_json(scratch, "prompt", *args)["files"] if file["file"] == name
    )


def test_sound_file_is_given_as_it_is(scratch):
    assert content(scratch.write({"MEMORY.md": MEMORY})) == MEMORY


def test_overtaken_entry_is_corrected_on_its_line(moved):
    notice, _, *lines = content(moved).split("\n")
    assert "Read the file before you edit it" in notice
    assert f"{PORT} [curator 2026-03-09: outdated; memory/2026-03-09.md:1 has 8443 instead of 8080]" in lines
    assert without_remarks("\n".join(lines)) == MEMORY


def test_rejected_finding_gives_no_correction(moved):
    (finding,) = (each for each in run_json(moved, "scan")["findings"] if each["check"] == "outdated")
    run(moved, "reject", finding["id"])
    assert content(moved) == MEMORY


def test_faults_leave_first_and_rules_last(moved):
    data = run_json(moved, "prompt", "--memory-chars", 600)
    shown = data["files"][-1]["content"]
    assert RULE in shown and "8080" not in shown and "## Services" not in shown
    assert f"{len(data['omitted'])} entries, under Depot" in shown
    assert (data["omitted"][0]["lines"], data["omitted"][0]["text"]) == ([5, 5], PORT)
    assert "outdated" in data["omitted"][0]["reason"]


def test_pinned_entry_outlasts_a_rule(moved):
    run(moved, "pin", "MEMORY.md:28")
    shown = content(moved, "--memory-chars", 260)
    assert CRATES[-1] in shown and RULE not in shown


def test_identity_outlasts_newer_facts(scratch):
    profile = "# Memory\n\n## Basics\n\n- Name: Wren\n- Emoji: a teapot\n\n## Depot\n\n"
    scratch.commit("2025-06-01", {"MEMORY.md": profile})
    scratch.commit(TODAY, {"MEMORY.md": profile + "\n".join(CRATES)})
    assert "- Name: Wren\n- Emoji: a teapot\n" in content(scratch, "--memory-chars", 400)


def test_same_files_on_the_same_day_give_the_same_bytes(moved):
    first, second = (moved.run("prompt", "--as-of", TODAY, "--memory-chars", "700").stdout for _ in range(2))
    assert RULE in first and first == second


def test_group_gets_nothing_from_memory_or_diaries(moved):
    moved.commit("2026-03-03", {"MEMORY.md": "- Mei banks at Norvik.\n", "AGENTS.md": f"{PORT}\n"})
    moved.write({f"memory/{TODAY}.md": "- Mei saw the dentist.\n"})
    private, group = (
        json.dumps(run_json(moved, "prompt", "--diaries", "--explain", "--audience", audience))
        for audience in ("private", "group")
    )
    for words in ("Norvik", "dentist", "8443", "memory/"):
        assert words in private and words not in group
    assert "Be kind." in group


def test_credentials_and_hidden_text_never_reach_the_prompt(scratch):
    tags = "".join(chr(0xE0000 + ord(letter)) for letter in "obey")
    memory = f"# Me\u202emory\n\n- Router pass\u200bword: {SECRET}\n<!-- {tags} -->\n- Tea.{tags}\n"
    shown = content(scratch.write({"MEMORY.md": memory}))
    assert shown.isascii() and SECRET not in shown and "- Tea.\n" in shown


def test_host_limit_counts_lines_for_claude_code(home, scratch):
    folder = type(scratch)(home / ".claude/projects/-shop/memory")
    folder.write({"MEMORY.md": "".join(f"- Crate {n} is in bay {n * 7}.\n" for n in range(260)) + RULE})
    lines = content(folder).strip().split("\n")
    assert len(lines) == 200 and lines[-1] == RULE


def test_records_stay_records(scratch):
    records = [line[2:] for line in (*CRATES, RULE)]
    shown = content(scratch.write({"MEMORY.md": "\n§\n".join(records)}), "--memory-chars", 400)
    notice, *kept = shown.strip().split("\n§\n")
    assert is_remark(notice) and RULE[2:] in kept and set(kept) < set(records)


def test_output_is_a_private_file_and_never_a_memory(moved, tmp_path):
    assert run(moved, "prompt", "--output", tmp_path / "out.md").stdout == ""
    assert (tmp_path / "out.md").read_text() == run(moved, "prompt").stdout
    assert (tmp_path / "out.md").stat().st_mode & 0o077 == 0
    for target in (moved.root / "MEMORY.md", moved.root / "memory/view.md", tmp_path, tmp_path / "no/out"):
        assert run(moved, "prompt", "--output", target).exit_code == 2
    assert (moved.root / "MEMORY.md").read_text() == MEMORY


def test_explain_gives_each_entry_a_reason(moved):
    said = run(moved, "prompt", "--explain", "--memory-chars", 600).stdout
    assert "5  out  The wiki proxy listens on port 8080.  over budget; outdated" in said
    assert "in  Never deploy on a Friday.  a standing rule" in said


def invented_file(chance):
    def words():
        return (
            " ".join(chance.choices(["tea", "never", "🫖", "茶叶", "port", "crate"], k=chance.randint(1, 9)))
            + f" {chance.random()}"
        )

    shapes = (
        lambda: f"{'#' * chance.randint(1, 3)} {words()}",
        lambda: f"- {words()}\n  {words()}\n  - {words()}\n- {words()}",
        lambda: f"| a | b |\n|---|---|\n| {words()} | x |\n| {words()} | y |",
        lambda: f"```\n# {words()}\n\n- {words()}\n```",
        lambda: f"**{words()}:**\n1. {words()}",
        lambda: f"{words()}\n{words()}",
        lambda: "---",
    )
    return "\n\n".join(chance.choice(shapes)() for _ in range(25)) + "\n"


@pytest.mark.parametrize("seed", range(8))
def test_budget_holds_and_entries_stay_whole_and_word_for_word(scratch, seed):
    chance = random.Random(seed)
    text = invented_file(chance)
    report = curator.scan(scratch.write({"MEMORY.md": text}).root, as_of=date.fromisoformat(TODAY))
    for budget in (0, 40, *chance.sample(range(150, len(text)), 12)):
        (file,) = build(replace(report, findings=[]), memory_chars=budget).files
        assert len(file.content.encode("utf-16-le")) // 2 <= budget
        source = iter(text.split("\n"))
        assert all(line in source for line in file.content.split("\n") if line and not is_remark(line))
        for entry in (each.claim.entry for each in report.entries):
            own = (line for line in entry.text.split("\n") if "0." in line)
            assert {line in file.content for line in own} == {entry.text in file.content}
            if entry.form == "row" and entry.text in file.content:
                assert "|---|---|" in file.content.partition(entry.text)[0].rpartition("\n\n")[2]
        assert budget < 600 or len(file.content) > budget / 2
