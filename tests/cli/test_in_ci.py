import json
import re

import pytest
from builders import Scratch
from invoking import invoke, run, run_json

MEMORY = "- Shrink photos with `bin/resize.py`.\n- Crop photos with `bin/crop.py`.\n"
PORT = "- The orders-lumen staging database listens on port 5432.\n"
MOVED = "- Moved the orders-lumen staging database from port 5432 to port 6543.\n"


@pytest.fixture
def project(scratch):
    scratch.commit("2026-03-02", {"CLAUDE.md": MEMORY, "bin/resize.py": "resize\n", "bin/crop.py": "crop\n"})
    return scratch.commit("2026-03-09", {"bin/resize.py": None})


@pytest.fixture
def baseline(project):
    path = project.root / ".curator-baseline"
    assert run(project, "scan", "--write-baseline", path).exit_code == 0
    return path


def results(scratch, *args):
    return json.loads(run(scratch, "scan", "--format", "sarif", *args).stdout)["runs"][0]["results"]


def place(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


def test_github_annotates_the_line(project):
    done = run(project, "scan", "--format", "github", "--strict")
    assert done.exit_code == 1
    assert done.stdout.startswith("::error file=CLAUDE.md,line=1,endLine=1,title=curator (dead-ref)::")


def test_places_are_named_from_the_top_of_the_repository(scratch):
    scratch.commit("2026-03-02", {"my bot/MEMORY.md": f"# Memory\n\n{PORT}"})
    scratch.commit("2026-03-09", {"my bot/memory/2026-03-09.md": MOVED})
    (result,) = results(Scratch(scratch.root / "my bot"))
    assert result["ruleId"] == "outdated" and "6543" in result["message"]["text"]
    assert place(result["locations"][0]) == ("my%20bot/MEMORY.md", 3)
    assert place(result["relatedLocations"][0]) == ("my%20bot/memory/2026-03-09.md", 1)


def test_a_link_is_annotated_where_its_text_is(scratch):
    (scratch.root / "CLAUDE.md").symlink_to("docs/agents.md")
    scratch.commit("2026-03-02", {"docs/agents.md": MEMORY, "bin/resize.py": "resize\n"})
    scratch.commit("2026-03-09", {"bin/resize.py": None})
    assert [place(each["locations"][0]) for each in results(scratch)] == [("docs/agents.md", 1)]


def test_text_issues_no_command_and_makes_no_link(scratch):
    folder = "a,line=9::b%0A\n::error::c\r##[error]d"
    scratch.commit("2026-03-02", {f"{folder}/MEMORY.md": PORT})
    scratch.commit("2026-03-09", {f"{folder}/memory/2026-03-09.md": f"{MOVED[:-1]} `[x](1) {{0}}`\n"})
    inner = Scratch(scratch.root / folder)
    command, _summary = run(inner, "scan", "--format", "github").stdout.splitlines()
    properties = dict(pair.split("=", 1) for pair in command.split("::")[1].split(" ", 1)[1].split(","))
    assert properties["line"] == "1" and properties["file"].startswith("a%2Cline=9%3A%3Ab%250A")
    assert "##[" not in command
    quoted = results(inner)[0]["relatedLocations"][0]["message"]["text"]
    assert "{{0}}" in quoted and "[x](1)" not in quoted


@pytest.mark.parametrize("form", ["github", "sarif"])
def test_private_memory_and_credentials_stay_out(project, home, form):
    slug = re.sub(r"[^A-Za-z0-9]", "-", str(project.root))
    Scratch(home / ".claude/projects" / slug / "memory").write({"MEMORY.md": "- [Salary](salary.md)\n"})
    project.commit("2026-03-10", {"CLAUDE.md": "- Router admin password: invented-Tr0mbone-77\n"})
    project.write({"CLAUDE.local.md": "- Safe password: invented-Tr0mbone-78\n"})
    private = ("salary", "CLAUDE.local", ".claude/projects")
    assert all(word in run(project, "scan", "--format", "json").stdout for word in private)
    shown = run(project, "scan", "--format", form).stdout
    assert "rotate it" in shown and "2 findings" in shown
    assert not any(word in shown for word in (*private, "Tr0mbone"))
    project.write({"CLAUDE.md": "- Be brief.\n"})
    assert run(project, "scan", "--format", form, "--strict").exit_code == 0
    run(project, "scan", "--write-baseline", project.root / "known")
    assert (project.root / "known").read_text() == "# curator baseline 1\n"


@pytest.mark.parametrize(
    "hiding", [{".gitignore": "memory/\n"}, {".gitattributes": "memory/* filter=crypt\n"}]
)
@pytest.mark.parametrize("form", ["github", "sarif"])
def test_private_evidence_is_not_repeated(scratch, form, hiding):
    scratch.commit("2026-03-02", {"MEMORY.md": PORT} | hiding)
    scratch.commit("2026-03-09", {"memory/2026-03-09.md": MOVED})
    assert "6543" in run(scratch, "scan").stdout
    done = run(scratch, "scan", "--format", form, "--strict")
    assert done.exit_code == 1 and "port 6543" not in done.stdout and "says 6543" not in done.stdout
    assert "2026-03-09.md" not in done.stdout


@pytest.mark.parametrize("form", ["text", "json", "github", "sarif"])
def test_only_new_findings_fail(project, baseline, form):
    assert "photos" not in baseline.read_text() and "resize" not in baseline.read_text()
    project.commit("2026-03-10", {"CLAUDE.md": f"# Photos\n\n- Be brief.\n{MEMORY}".replace("- ", "* ")})
    arguments = ("scan", "--strict", "--baseline", baseline, "--format", form)
    assert run(project, *arguments).exit_code == 0
    project.commit("2026-03-11", {"bin/crop.py": None})
    done = run(project, *arguments)
    assert done.exit_code == 1
    assert "bin/crop.py was deleted" in done.stdout and "bin/resize.py was deleted" not in done.stdout


@pytest.mark.parametrize("end", [b"\r\n", b"\r"])
def test_baseline_holds_in_another_clone_and_with_other_line_ends(project, baseline, tmp_path, end):
    project.git("clone", "-q", "-c", "core.autocrlf=true", ".", tmp_path / "clone")
    baseline.write_bytes(b"\xef\xbb\xbf" + baseline.read_bytes().replace(b"\n", end))
    done = run(Scratch(tmp_path / "clone"), "scan", "--strict", "--baseline", baseline)
    assert done.exit_code == 0 and "1 baselined" in done.stdout


def test_baseline_holds_what_was_rejected_on_this_machine(project, tmp_path):
    (finding,) = run_json(project, "scan")["findings"]
    assert run(project, "reject", finding["id"]).exit_code == 0
    run(project, "scan", "--write-baseline", tmp_path / "known")
    project.git("clone", "-q", ".", tmp_path / "clone")
    clone = Scratch(tmp_path / "clone")
    assert run(clone, "scan", "--strict").exit_code == 1
    assert run(clone, "scan", "--strict", "--baseline", tmp_path / "known").exit_code == 0


@pytest.mark.parametrize("block", ["```sh\n{}\npython bin/resize.py\n```\n", "{},\nthen bin/resize.py.\n"])
def test_each_line_of_a_block_is_known_by_itself(scratch, tmp_path, block):
    scripts = {"bin/resize.py": "resize\n", "bin/crop.py": "crop\n"}
    scratch.commit("2026-03-02", {"CLAUDE.md": block.format("python bin/crop.py")} | scripts)
    scratch.commit("2026-03-09", {"bin/resize.py": None})
    run(scratch, "scan", "--write-baseline", tmp_path / "known")
    scratch.commit("2026-03-10", {"bin/crop.py": None})
    (new,) = results(scratch, "--baseline", tmp_path / "known")
    assert "bin/crop.py" in new["message"]["text"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no baseline"), ("", "not a baseline"), ("# curator baseline 1\n<<<<<<< HEAD\n", "line 2")],
)
def test_bad_baseline_is_an_error_and_can_be_written_again(project, baseline, content, cause):
    project.write({baseline.name: content})
    done = run(project, "scan", "--baseline", baseline)
    assert done.exit_code == 2 and cause in done.stderr
    run(project, "scan", "--write-baseline", baseline)
    assert run(project, "scan", "--strict", "--baseline", baseline).exit_code == 0


@pytest.mark.parametrize("name", ["CLAUDE.md", "bin", "nowhere/known"])
def test_baseline_replaces_nothing_else(project, name):
    done = run(project, "scan", "--write-baseline", project.root / name)
    assert done.exit_code == 2 and name in done.stderr
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize("form", ["text", "json", "github", "sarif"])
def test_shallow_clone_says_what_it_costs(project, tmp_path, form):
    project.git("clone", "-q", "--depth", "1", project.root.as_uri(), tmp_path / "clone")
    assert "--unshallow" in run(Scratch(tmp_path / "clone"), "scan", "--format", form).stdout
    assert "--unshallow" not in run(project, "scan", "--format", form).stdout


def test_without_git_nothing_passes_silently(scratch):
    scratch.write({"MEMORY.md": PORT})
    done = invoke("scan", "--workspace", scratch.root, "--format", "github")
    assert done.exit_code == 2 and "git lists no files" in done.stderr
