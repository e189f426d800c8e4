import re
from datetime import date

import pytest
from builders import TODAY

import curator

SCRIPT = "print('firing')\nprint('cooling')\n"


def findings(root):
    report = curator.scan(root, as_of=date.fromisoformat(TODAY))
    return [found for found in report.findings if found.check == "dead-ref" and found.confidence != "low"]


def after_tidying(scratch, memory):
    files = {"bin/fire.py": SCRIPT, "mix-glaze.sh": "echo mix\n", "bin/old_wheel.sh": "echo spin\n"}
    scratch.commit("2026-03-01", {"MEMORY.md": memory + "\n", "bin/stay.sh": "true\n", **files})
    moved = {"kiln/burn.py": SCRIPT, "kiln/mix-glaze.sh": "echo mix\n"}
    return findings(scratch.commit("2026-03-05", dict.fromkeys(files) | moved).root)


@pytest.mark.parametrize(
    ("memory", "fixed"),
    [
        ("- Start it with bin/fire.py.", "- Start it with kiln/burn.py."),
        ("- Run `python ./bin/fire.py --hot`", "- Run `python ./kiln/burn.py --hot`"),
        ("- See `bin/fire.py:12`", "- See `kiln/burn.py:12`"),
        ("- See [the script](bin/fire.py#L2)", "- See [the script](kiln/burn.py#L2)"),
        ("- 点火脚本在bin/fire.py里", "- 点火脚本在kiln/burn.py里"),
        ("```sh\npython bin/fire.py\n```", "```sh\npython kiln/burn.py\n```"),
        (r"- Run `C:\Users\Jo Ek\bot\bin\fire.py`", r"- Run `C:\Users\Jo Ek\bot\kiln\burn.py`"),
        ("- Run /srv/workspace/bin/fire.py", "- Run /srv/workspace/kiln/burn.py"),
    ],
)
def test_moved_file_is_relinked(scratch, memory, fixed):
    (found,) = after_tidying(scratch, memory)
    assert (found.fix.action, found.fix.text) == ("relink", fixed)


@pytest.mark.parametrize(
    ("memory", "action"),
    [
        ("- `old_wheel.sh` spins the wheel", "archive"),
        ("- The wheel needs 230 V. Start it with `bin/old_wheel.sh`.", None),
        ("```\nbot/\n├── bin/\n│   └── old_wheel.sh\n└── MEMORY.md\n```", None),
    ],
)
def test_deleted_file_takes_no_other_fact_with_it(scratch, memory, action):
    (found,) = after_tidying(scratch, memory)
    assert "bin/old_wheel.sh was deleted on 2026-03-05" in found.message
    assert (found.fix and found.fix.action) == action


def test_look_alikes_are_quiet(scratch):
    lines = [
        "- The source is at https://example.com/bin/fire.py",
        "- The shed has /volume1/bin/fire.py",
        "- Jobs are named `bin/<job>.py`",
        "- Settings are in `bin/local.env`",
        "- `bin/old_wheel.sh` was removed on purpose",
        "- `bin/fire.py` became `kiln/burn.py`",
        "- Run ~~bin/fire.py~~ by hand",
        "- If `bin/old_wheel.sh` exists, run it",
        "- Ratios come from mix-glaze.sh",
        "- Run `bin/stay.sh`",
        "- 2026-02-27: wrote `bin/old_wheel.sh`",
    ]
    assert [found.entry.text for found in after_tidying(scratch, "\n".join(lines))] == []


def test_claude_code_index_link_without_a_topic_file(scratch, home):
    scratch.commit("2026-03-01", {"CLAUDE.md": "- Use tabs.\n"})
    memory = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(scratch.root.resolve())) / "memory"
    memory.mkdir(parents=True)
    (memory / "clay.md").write_text("Stoneware only.\n")
    (memory / "MEMORY.md").write_text("- [Clay](clay.md) — bodies\n- [Kiln](kiln.md) — firing\n")
    (found,) = findings(scratch.root)
    assert (found.lines, found.confidence) == ((2, 2), "high") and "kiln.md" in found.message


def test_the_report_groups_what_went_with_one_folder(scratch):
    names = [f"glazes/mix_{letter}.py" for letter in "abcdefghij"]
    scratch.commit("2026-03-02", {"MEMORY.md": "".join(f"- Run `{name}`.\n" for name in names)})
    scratch.commit("2026-03-03", {name: f"print({name!r})\n" for name in names})
    scratch.commit("2026-03-09", dict.fromkeys(names))
    report = scratch.run("scan").stdout
    assert report.count(": dead-ref: ") == 3
    assert "7 name files that were deleted from glazes/ on 2026-03-09" in report


def test_each_faulty_line_of_a_block_is_reported_and_mended(scratch):
    block = "```sh\npython bin/fire.py\nsh bin/stay.sh\npython bin/fire.py --cool\npython bin/fire.py\n```"
    found = after_tidying(scratch, block)
    assert [each.lines for each in found] == [(2, 2), (4, 4), (5, 5)]
    assert scratch.run("apply", found[1].id).returncode == 0
    assert [each.id for each in findings(scratch.root)] == [found[0].id, found[2].id]
    assert scratch.run("apply", "--all").returncode == 0
    assert (scratch.root / "MEMORY.md").read_text() == block.replace("bin/fire", "kiln/burn") + "\n"
