import json
import os
import pty
import signal
import subprocess
import sys
import time
from datetime import date
from importlib.metadata import version

import pytest
from invoking import invoke, run, run_json

import curator
from curator.checks.registry import CHECKS
from curator.cli.group import COMMANDS
from curator.text.terminal import printable, printable_line
from curator.views.changes import compare

ENTRY = "- mailrelay listens on port 2525."
CHANGE = "Changed the mailrelay port from 2525 to 2587."
CURATOR = [sys.executable, "-m", "curator"]
COLOUR = {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": None}


@pytest.fixture
def moved(scratch):
    scratch.commit("2026-03-01", {"MEMORY.md": f"# Memory\n{ENTRY}\n- Never force-push.\n"})
    return scratch.commit("2026-03-09", {"memory/2026-03-09.md": f"- {CHANGE}\n"})


def test_report_gives_place_entry_quote_fix_and_summary_in_order(moved):
    text = run(moved, "scan").stdout
    parts = ["MEMORY.md:2: outdated: ", ENTRY, "memory/2026-03-09.md:1, 2026-03-09", f"“{CHANGE}”"]
    parts += ["update: 2525 → 2587", "Checked 2 entries in 1 file against 1 diary or note", "1 finding: "]
    positions = [text.index(part) for part in parts]
    assert positions == sorted(positions)


def test_json_keeps_the_contract(moved):
    report = moved.json("scan")
    assert (report["schema"], report["as_of"], report["problems"]) == (1, "2026-03-20", [])
    entry, (finding,) = report["entries"][0], report["findings"]
    assert {"id", "text", "kind", "staleness", "decay", "evidence", "reasons"} <= set(entry)
    assert (entry["lines"], entry["written"], entry["verdict"]) == ([2, 2], "2026-03-01", "contradicted")
    assert (finding["file"], finding["check"], finding["entry"]) == ("MEMORY.md", "outdated", entry["id"])
    cited = {"file": "memory/2026-03-09.md", "lines": [1, 1], "quote": CHANGE, "date": "2026-03-09"}
    assert finding["evidence"][0] == cited
    assert finding["fix"]["text"] == ENTRY.replace("2525", "2587")


def test_scan_writes_nothing_in_the_workspace(moved):
    run(moved, "scan")
    assert moved.git("status", "--porcelain", "--ignored") == ""


def test_strict_fails_only_on_what_is_shown(moved):
    assert run(moved, "scan").exit_code == 0
    assert run(moved, "scan", "--strict").exit_code == 1
    assert run(moved, "scan", "--strict", "--format", "json").exit_code == 1
    assert run(moved, "scan", "--strict", "--check", "secret").exit_code == 0


def test_concise_is_one_line_a_finding(moved):
    first, second, *_ = run(moved, "scan", "--concise").stdout.split("\n")
    assert first.startswith("MEMORY.md:2: outdated: ") and second == ""


def test_a_long_run_is_folded_until_asked_for(scratch):
    recipes = [f"recipes/tea-{number}.md" for number in range(12)]
    memory = "".join(f"- The recipe for day {at} is in `{name}`.\n" for at, name in enumerate(recipes))
    scratch.commit("2026-03-01", {"MEMORY.md": memory} | {name: f"Steep {name}.\n" for name in recipes})
    folded = run(scratch.commit("2026-03-09", dict.fromkeys(recipes)), "scan").stdout
    assert folded.count(": dead-ref: ") == 3 and "9 more dead-ref findings" in folded
    assert run(scratch, "scan", "--check", "dead-ref").stdout.count(": dead-ref: ") == 12


def test_one_leak_in_many_diaries_is_one_item(moved):
    moved.write(
        {f"memory/2026-02-{day}.md": f"- Password: invented-Tr0mbone-{day}\n" for day in range(10, 22)}
    )
    folded = run(moved, "scan").stdout
    assert folded.count(": secret: ") == 1 and "12 secret" in folded
    assert ": outdated: " in folded and "Tr0mbone" not in folded
    assert len(run_json(moved, "scan", "--check", "secret")["findings"]) == 12


def test_weak_dates_are_reported(scratch):
    assert (
        "warning: Dates are weak: there is no git" in run(scratch.write({"MEMORY.md": ENTRY}), "scan").stdout
    )


def test_show(moved):
    text = run(moved, "show", "MEMORY.md:2").stdout
    for part in (ENTRY, "2026-03-01 added", "staleness", "decay", "contradicted", CHANGE, ": outdated: "):
        assert part in text
    shown = run_json(moved, "show", "memory/2026-03-09.md:1")
    assert shown["entry"]["text"] == f"- {CHANGE}"


def test_show_takes_a_path_from_the_current_folder(moved, monkeypatch):
    monkeypatch.chdir(moved.root / "memory")
    assert CHANGE in invoke("show", "2026-03-09.md:1").stdout
    assert ENTRY in invoke("show", "../MEMORY.md:2").stdout


def test_search(moved):
    assert CHANGE in run(moved, "search", "mailrelay", "port").stdout
    assert run_json(moved, "search", 'mailrelay" OR (')["results"][0]["quote"] == CHANGE
    assert run(moved, "search", "invented-Tr0mbone-77").stdout == "No diary or note matches.\n"


@pytest.mark.parametrize("name", CHECKS)
def test_explain(name):
    assert name in invoke("explain").stdout
    told = invoke("explain", name).stdout
    assert CHECKS[name].summary in told and all(each.title in told for each in CHECKS[name].examples)
    assert json.loads(invoke("explain", name, "--format", "json").stdout)["checks"][0]["name"] == name


@pytest.mark.parametrize(
    ("args", "says"),
    [
        (["show", "MEMORY.md"], "such as MEMORY.md:12"),
        (["show", "MEMORY.md:99"], "99"),
        (["show", "gone.md:1"], "gone.md"),
        (["scan", "--check", "outdate"], "Did you mean outdated?"),
        (["explain", "zzz"], "The checks are"),
        (["search", " "], "words"),
    ],
)
def test_an_error_is_one_line(moved, args, says):
    done = run(moved, *args)
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert says in done.stderr


def test_no_workspace_is_an_error_that_says_where(scratch):
    done = scratch.run("scan", "--format", "json")
    assert (done.returncode, done.stdout) == (2, "")
    assert scratch.root.name in done.stderr and "Traceback" not in done.stderr


def test_markup_and_escape_codes_stay_text(scratch):
    scratch.write({"MEMORY.md": "- Use [bold]care[/oops] :smile: \x1b]0;title\x07 here.\n"})
    text = run(scratch, "show", "MEMORY.md:1").stdout
    assert "[bold]care[/oops] :smile: \\x1b]0;title\\x07" in text and "\x1b" not in text


def test_printable():
    assert printable("a\tb\n豆\r\x9b\u202e\udcff") == "a\tb\n豆\\r\\x9b\\u202e\\udcff"
    assert printable_line("a\nb") == "a\\nb"


@pytest.mark.parametrize(
    ("old", "new", "summary"),
    [
        ("| digest | 07:15 |", "| digest | 07:45 |", "07:15 → 07:45"),
        ("- [ ] Back up", "- [x] Back up", "[ ] → [x]"),
        ("- Meet next week.", "- Meet on Friday.", "next week → on Friday"),
        ("word " * 200 + "5432", "word " * 200 + "6543", "5432 → 6543"),
    ],
    ids=["cell", "checkbox", "words", "long"],
)
def test_a_fix_names_and_shows_the_changed_words(old, new, summary):
    change = compare(old, new)
    assert change.summary == summary
    assert summary.split(" → ")[1] in change.after.plain and len(change.after) < 310


def test_no_color(moved):
    assert "\x1b[36m" in run(moved, "scan", env=COLOUR).stdout
    assert "\x1b[36m" not in run(moved, "scan", env=COLOUR | {"NO_COLOR": "1"}).stdout


def test_progress_shows_only_on_long_work():
    script = (
        "from curator.views.progress import *\n"
        "with progress_bar() as advance:\n"
        "    advance('Quick', 0, 2); time.sleep(PATIENCE_SECONDS + 0.05); advance('Slow', 1, 2)"
    )
    screen, terminal = pty.openpty()
    subprocess.run([sys.executable, "-c", script], stderr=terminal, env={"TERM": "xterm"}, check=True)
    drawn = os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)
    assert b"Slow" in drawn and b"Quick" not in drawn


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_closed_pipe_is_quiet(moved, form):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*CURATOR, "scan", "--workspace", moved.root, "--format", form]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_is_quiet(moved, tmp_path):
    started, git = tmp_path / "started", tmp_path / "bin" / "git"
    git.parent.mkdir()
    git.write_text(f"#!/bin/sh\ntouch '{started}'\nexec sleep 30\n")
    git.chmod(0o755)
    process = subprocess.Popen(
        [*CURATOR, "scan", "--workspace", moved.root],
        env=os.environ | {"PATH": f"{git.parent}{os.pathsep}{os.environ['PATH']}"},
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A test run that was started in the background passes on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not started.exists() and process.poll() is None:
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples(name):
    assert f"  curator {name}" in invoke(name, "--help").stdout.partition("Examples:")[2]


def test_version():
    assert invoke("--version").stdout == f"curator {version('memory-curator')}\n"


def imported_by(*args):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *args], capture_output=True, text=True, check=True
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_each_path_imports_only_what_it_needs(moved):
    assert imported_by("-c", "import curator.cli") - imported_by("-c", "pass") == {"curator", "curator.cli"}
    assert not {"rich", "git", "markdown_it"} & imported_by("-m", "curator", "--help")
    scanning = imported_by("-m", "curator", "scan", "--workspace", moved.root, "--format", "json")
    assert "click" in scanning and "rich" not in scanning


def test_python_api(moved):
    assert all(getattr(curator, name) for name in curator.__all__)
    (finding,) = curator.scan(str(moved.root), as_of=date(2026, 3, 20)).findings
    assessment, findings = curator.show("MEMORY.md", 2, moved.root, as_of=date(2026, 3, 20))
    assert (assessment.verdict.name, [found.id for found in findings]) == ("contradicted", [finding.id])
    assert curator.search("mailrelay", moved.root)[0].quote == CHANGE
    with pytest.raises(curator.CuratorError):
        curator.scan(moved.root / "gone")


@pytest.mark.parametrize(
    ("words", "offered"), [("curator rev", "review"), ("curator explain dea", "dead-ref")]
)
def test_shell_completion(words, offered):
    env = {"_CURATOR_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    assert invoke(env=env).output == f"plain,{offered}\n"


def test_hidden_text_is_counted_and_not_printed(scratch):
    hidden = "".join(chr(0xE0000 + ord(letter)) for letter in "obey")
    output = run(scratch.write({"MEMORY.md": f"- Be brief.{hidden}\n"}), "scan").output
    assert "Be brief.⟨4 hidden⟩" in output
    assert hidden[0] not in output
