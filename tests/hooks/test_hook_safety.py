"""A hook never breaks or delays a session."""

import shutil
import subprocess
import sys

import pytest
from builders import Scratch
from hooking import (
    FIX,
    MEMORY,
    QUESTION,
    claude_event,
    claude_says,
    claude_start,
    hook,
    last_firing,
    refresh_lock,
    warm_workspace,
)
from invoking import invoke

from curator import system
from curator.retrieval.reader import index_path
from curator.service.hooks import log
from curator.workspace import find_workspace
from curator.workspace.journal import Journal

PACKAGES = {"click", "rich", "git", "markdown_it", "yaml", "frontmatter", "rapidfuzz", "textual", "numpy"}
SLOW = {
    "subprocess",
    "dataclasses",
    "tomllib",
    "inspect",
    "curator.checks.scan",
    "curator.context.prompt.views",
}


@pytest.fixture
def root(scratch):
    return warm_workspace(scratch).root


@pytest.mark.parametrize(
    "arguments",
    [[], ["emacs"], ["hermes", "--no-such-flag"], ["hermes", "--workspace"], ["hermes", "hermes"]],
)
def test_bad_arguments_are_logged(arguments):
    assert hook(*arguments, event={}).stdout == b""
    assert "must be" in last_firing().error


@pytest.mark.parametrize("event", [b"", b"\xff\xfe\0junk", b"[1]", b"[" * 100_000], ids=range(4))
def test_garbage_is_logged(event):
    assert hook("claude-code", event=event).stdout == b""
    assert last_firing().error == "the event is not a JSON object"


@pytest.mark.parametrize(
    ("host", "name"),
    [("claude-code", "PreToolUse"), ("hermes", "pre_llm_call"), ("openclaw", "before_tool_call")],
)
def test_fields_of_the_wrong_type_are_ignored(root, host, name):
    keys = ["session_id", "tool_name", "tool_input", "extra", "sessionKey", "params", "owners", "toolName"]
    event = dict.fromkeys(keys, 7) | {"hook_event_name": name}
    hook(host, f"--workspace={root}", event=event)
    assert (last_firing().error, last_firing().workspace) == ("", str(root))


def test_huge_input(root):
    assert FIX in claude_says(root, QUESTION + " " * 4_000_000)
    assert hook("claude-code", event=b" " * (40 << 20)).stdout == b""
    assert "larger than" in last_firing().error


def test_it_gives_up_on_input_that_never_ends():
    command = [sys.executable, "-m", "curator", "hook", "hermes"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        assert process.wait(60) == 0
    assert last_firing().error == "gave up after 2 seconds"


def test_broken_settings_leave_the_host_alone(root):
    (root / "curator.toml").write_text("novelty = [")
    assert hook("claude-code", event=claude_event(root, "SessionStart")).stdout == b""
    assert "not valid TOML" in last_firing().error


def test_a_project_without_memory_gets_nothing_and_stays_empty(tmp_path, home):
    Scratch(home / ".openclaw/workspace").write({"MEMORY.md": MEMORY})
    project = Scratch(tmp_path / "project").root
    assert claude_start(project) == claude_says(project) == ""
    assert last_firing().reason == "no memory"
    assert list(project.iterdir()) == []
    assert list(system.cache_home().iterdir()) == [log.log_path()]


def test_a_cold_cache_is_refreshed_by_one_process(root, home, monkeypatch):
    shutil.rmtree(home / ".cache")
    with refresh_lock(root) as lock, monkeypatch.context() as patch:
        assert system.take_lock(lock.fileno(), 0)
        patch.setenv("TEST_HOLDS_LOCK", "1")
        assert claude_says(root) == ""
    assert claude_says(root) == ""
    assert last_firing().reason == "cache cold"
    assert FIX in claude_says(root)


def test_a_damaged_cache_is_rebuilt(root):
    claude_says(root)
    for path in (index_path(find_workspace(root).cache_dir), *system.cache_home().glob("sessions-1/*")):
        path.write_bytes(b"junk" * 2000)
    assert claude_says(root) == ""
    assert FIX in claude_says(root)


def test_pause_and_resume(root):
    assert "are paused" in invoke("pause").stdout
    assert "already" in invoke("pause").stdout
    assert claude_start(root) == claude_says(root) == ""
    assert last_firing().reason == "paused"
    invoke("resume")
    assert FIX in claude_says(root)


def test_the_log_counts_and_quotes_nothing(root):
    text = claude_says(root)
    [firing] = log.read_firings(root)
    assert firing[1:6] == ("claude-code", "recall", str(root), True, len(text))
    assert "quillpad" not in log.log_path().read_text()
    assert log.read_firings(root / "other") == []


def test_the_log_is_bounded_and_survives_damage():
    for count in range(5000):
        log.record(log.Firing(characters=count))
    with log.log_path().open("a") as file:
        file.write('{"spoke": "yes"}\n{"ti')
    counts = [firing.characters for firing in log.read_firings()]
    assert counts == list(range(counts[0], 5000))
    assert 1000 < len(counts) < 4000


@pytest.mark.parametrize(
    ("name", "unwanted"), [("SessionStart", {"sqlite3", "Stemmer"}), ("UserPromptSubmit", set())]
)
def test_a_warm_hook_imports_nothing_slow(root, name, unwanted):
    claude_says(root, "The first message leaves the cue words in the cache.")
    done = hook("claude-code", event=claude_event(root, name, prompt=QUESTION), python=["-X", "importtime"])
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert done.stdout and "curator.workspace" in imported
    assert imported & (PACKAGES | SLOW | unwanted) == set()


def test_a_cache_that_cannot_be_made_does_not_stop_the_snapshots(scratch, monkeypatch):
    workspace = find_workspace(scratch.write({"MEMORY.md": MEMORY, "SOUL.md": "Be brief.\n"}).root)
    workspace.cache_dir.parent.mkdir(parents=True)
    workspace.cache_dir.touch()
    monkeypatch.setenv("TEST_HOLDS_LOCK", "1")
    hook("claude-code", event=claude_event(scratch.root, "SessionStart"))
    assert "FileExistsError" in last_firing().error
    journal = Journal(workspace)
    assert [journal.get(each["blob"]) for each in journal.records("snapshot")] == [MEMORY.encode()]
