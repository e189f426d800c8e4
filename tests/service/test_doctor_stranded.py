"""A Claude Code memory that stayed behind when its project's folder moved."""

import json
import os
import shutil
import subprocess

import pytest
from builders import Scratch
from invoking import invoke
from transcripts import append_lines

from curator.hosts.claude_code.stores import store_of

SOURCES = {"src/kiln.py": "", "src/glaze.py": ""}
NOTE = "- Fire with `src/kiln.py`, and mix with `src/glaze.py`.\n"


def lived_in(project, note="- Be brief.\n", head=None):
    """With a head, also an empty one, a session has been saved."""
    memory = Scratch(store_of(project.root) / "memory").write({"MEMORY.md": note, "topic.md": "Old.\n"}).root
    if head is not None:
        status = {"gitStatus": f"(clean)\n\nRecent commits:\n{head[:7]} Begin"} if head else {}
        row = {"type": "attachment", "sessionId": "s", "cwd": str(project.root), "attachment": status}
        append_lines(memory.parent / "s.jsonl", [row])
    return memory


def repository(root, files=SOURCES):
    project = Scratch(root).commit("2026-03-01", files)
    return project, project.git("rev-parse", "HEAD")


def moved(project, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    return project.root.rename(target)


def found(root=None):
    done = invoke("doctor", "--format", "json", *(["--workspace", root] if root else []))
    return [
        item for item in json.loads(done.stdout or '{"setup": []}')["setup"] if "is gone" in item["message"]
    ]


def mend(item):
    return subprocess.run(["sh", "-c", item["command"]], capture_output=True).returncode


@pytest.mark.parametrize("name", ["pottery", "x" * 210])
def test_a_renamed_repository_with_no_memory_file_gets_its_memory_back(tmp_path, monkeypatch, name):
    config = tmp_path / "it's $(touch made) here"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(config))
    project, head = repository(tmp_path / name)
    lived_in(project, head=head)
    root = moved(project, tmp_path / "ceramics")
    monkeypatch.chdir(root / "src")
    [item] = found()
    assert item["status"] == "problem" and item["command"] in invoke("doctor").stdout
    assert mend(item) == 0
    assert (store_of(root) / "memory/topic.md").read_text() == "Old.\n"
    assert invoke("scan").exit_code == 0 and found() == []


def test_it_is_found_although_another_hosts_workspace_is_checked_instead(tmp_path, home, monkeypatch):
    Scratch(home).write({".openclaw/workspace/MEMORY.md": "- Be brief.\n"})
    project, head = repository(tmp_path / "pottery")
    lived_in(project, head=head)
    monkeypatch.chdir(moved(project, tmp_path / "ceramics"))
    assert len(found()) == 1


@pytest.mark.parametrize("is_begun_first", [True, False])
def test_a_memory_that_has_begun_anew_is_kept(tmp_path, is_begun_first):
    project, head = repository(tmp_path / "pottery")
    lived_in(project, head=head)
    root = moved(project, tmp_path / "ceramics")
    items = found(root)
    own = Scratch(store_of(root) / "memory").write({"MEMORY.md": "- New.", "topic.md": "New.\n"}).root
    if not is_begun_first:
        mend(items[0])
        assert (own / "MEMORY.md").read_text() == "- New."
    [item] = found(root)
    assert mend(item) == 0 and mend(item) != 0
    assert (own / "MEMORY.md").read_text().startswith("- New.\n- [Earlier memory](before-move-1/MEMORY.md)")
    assert [(own / name).read_text() for name in ("topic.md", "before-move-1/topic.md")] == [
        "New.\n",
        "Old.\n",
    ]
    assert found(root) == []


@pytest.mark.parametrize(
    ("note", "target", "statuses"),
    [
        (NOTE, "archive/pottery", ["problem"]),
        (NOTE, "ceramics", ["note"]),
        ("- Be brief.\n", "archive/pottery", ["note"]),
        ("- Be brief.\n", "ceramics", []),
        ("- See `lib/wheel.rb`.\n", "archive/pottery", []),
    ],
)
def test_once_the_sessions_are_deleted_the_name_and_the_files_tell(tmp_path, note, target, statuses):
    project = Scratch(tmp_path / "pottery").write(SOURCES)
    lived_in(project, note)
    assert [item["status"] for item in found(moved(project, tmp_path / target))] == statuses


@pytest.mark.parametrize("has_session", [True, False])
def test_the_memory_of_a_copy_that_still_exists_is_left_alone(tmp_path, has_session):
    project, head = repository(tmp_path / "my.work/pottery")
    lived_in(project, NOTE, head if has_session else None)
    assert found(shutil.copytree(project.root, tmp_path / "pottery")) == []


def test_a_deleted_namesake_with_another_history_is_no_match(tmp_path):
    other, head = repository(tmp_path / "client/api")
    lived_in(other, NOTE, head)
    shutil.rmtree(other.root)
    assert found(repository(tmp_path / "api", SOURCES | {"CLAUDE.md": "Ours.\n"})[0].root) == []


def test_a_namesake_that_was_begun_later_is_no_match(tmp_path):
    other = Scratch(tmp_path / "client/api")
    for path in lived_in(other, head="").iterdir():
        os.utime(path, (1e9, 1e9))
    other.root.rmdir()
    assert found(Scratch(tmp_path / "api").write(SOURCES).root) == []
