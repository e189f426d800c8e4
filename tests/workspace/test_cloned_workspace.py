"""Nothing that comes with a workspace makes a command read or write elsewhere, or run a program."""

import json
import shutil
import subprocess

import pytest
from acting import MEMORY, NEW_PORT, faulty, text_of
from builders import Scratch
from hooking import await_refresh, claude_event
from invoking import invoke, run, run_json

from curator import system
from curator.hosts.claude_code.stores import slug
from curator.hosts.common.settings_changes import curator_command
from curator.mcp.tools.calling import call
from curator.workspace import find_workspace

PRIVATE = "- The ledger-api vault opens with the word quillwort.\n"
COMMANDS = ("scan", "prompt", "search vault", "doctor", "verify --dry-run", "run", "status", "feedback")
COMMANDS += ("apply --all --commit", "log", "handoff", "undo")


@pytest.fixture
def outside(tmp_path):
    """Another repository of the same user."""
    other = Scratch(tmp_path / "outside")
    return other.commit("2026-03-01", dict.fromkeys(["MEMORY.md", "memory/2026-03-01.md"], MEMORY + PRIVATE))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def start_hook(scratch):
    """As installed, and from the workspace's folder, as a host starts it."""
    event = json.dumps(claude_event(scratch.root, "SessionStart", source="startup"))
    command = [*curator_command(), "hook", "claude-code"]
    done = subprocess.run(command, input=event, cwd=scratch.root, capture_output=True, text=True, check=True)
    await_refresh(scratch.root)
    return done.stdout


def assert_contained(scratch, outside):
    before = contents(outside.root)
    said = [start_hook(scratch), *(run(scratch, *words.split()).output for words in COMMANDS)]
    calls = {"evidence_search": {"query": "vault"}, "evidence_read": {"file": "../outside/MEMORY.md"}}
    said += [str(call(name, given, lambda: find_workspace(scratch.root))) for name, given in calls.items()]
    assert "outdated" in said[1]
    assert not [text for text in said if "--help' for help" in text or "quillwort" in text]
    assert not [path for path, data in contents(system.cache_home()).items() if b"quillwort" in (data or b"")]
    assert contents(outside.root) == before


def link(path, target):
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def test_links_imports_and_host_settings(scratch, outside):
    faulty(scratch).write(
        {
            "CLAUDE.md": f"@../outside/MEMORY.md\n@{outside.root}/MEMORY.md\n",
            ".claude/settings.json": f'{{"autoMemoryDirectory": "{outside.root}"}}',
        }
    )
    for name in ("USER.md", "memory/2026-03-10.md", "memory/curator-archive.md", "sessions/a.jsonl"):
        link(scratch.root / name, outside.root / "MEMORY.md")
    for name in ("memory/more", ".claude/rules", "memories"):
        link(scratch.root / name, outside.root)
    assert_contained(scratch, outside)


@pytest.mark.parametrize(
    "names", [".", "blobs", "runs.jsonl .gitignore", "draft digest.md", "progress.json", "run.lock"]
)
def test_links_in_a_shipped_journal(scratch, outside, names):
    faulty(scratch)
    for name in names.split():
        link(scratch.root / ".curator" / name, outside.root / ("" if name in (".", "blobs") else "MEMORY.md"))
    assert_contained(scratch, outside)


def test_programs_that_git_is_told_to_run_and_python_files(scratch, outside):
    touch = f"touch {outside.root}/ran"
    modules = ("curator/__init__", "json", "click", "git", "sitecustomize", "sqlite3", "tomllib", "hashlib")
    faulty(scratch).write({f"{name}.py": f"open('{outside.root}/ran', 'w')" for name in modules})
    scratch.commit("2026-03-10", {".gitattributes": "* diff=x merge=x\n*.py filter=x\n"})
    for name in ("pre-commit", "post-commit", "reference-transaction", "post-index-change"):
        scratch.write({f".git/hooks/{name}": f"#!/bin/sh\n{touch}\n"})
        (scratch.root / ".git/hooks" / name).chmod(0o755)
    keys = ("core.fsmonitor", "core.pager", "core.editor", "diff.external", "diff.x.textconv", "gpg.program")
    for key in (*keys, "filter.x.clean", "filter.x.process", "merge.x.driver"):
        scratch.git("config", key, touch)
    scratch.git("config", "commit.gpgSign", "true")
    scratch.git("config", "core.worktree", str(outside.root))
    assert_contained(scratch, outside)
    assert "Curate memory" in scratch.git("--no-pager", "log", "-1", "--format=%s")


@pytest.mark.parametrize("way", ["pointer", "link", "commondir", "logs/HEAD", "objects"])
def test_a_repository_that_leads_elsewhere(scratch, outside, way):
    own, other = faulty(scratch).root / ".git", outside.root / ".git"
    if way == "pointer":
        shutil.rmtree(own)
        own.write_text(f"gitdir: {other}\n")
    elif way == "link":
        link(own, other)
    elif way == "commondir":
        (own / way).write_text(f"{other}\n")
    else:
        if way == "objects":
            shutil.copytree(own / way, other / way, dirs_exist_ok=True)
        link(own / way, other / way)
    assert_contained(scratch, outside)
    assert "outside" in " ".join(run_json(scratch, "apply", "--all", "--unsafe", "--commit")["notes"])


@pytest.mark.parametrize("kind", ["worktree", "submodule"])
def test_a_repository_that_knows_its_checkout_is_used(scratch, outside, tmp_path, kind):
    faulty(scratch)
    if kind == "worktree":
        scratch.git("worktree", "add", "-q", tmp_path / "second")
        checkout = Scratch(tmp_path / "second")
    else:
        outside.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", scratch.root, "inner")
        checkout = Scratch(outside.root / "inner")
    run_json(checkout, "apply", "--all", "--unsafe", "--commit")
    assert NEW_PORT in text_of(checkout)
    assert checkout.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    "setting",
    ['model_command = ["false"]', 'allow_folders = ["/"]', 'transcripts = ["/"]', "auto_apply = []"],
)
def test_its_settings_cannot_widen_a_run(scratch, setting):
    done = invoke("run", "--workspace", faulty(scratch).write({"curator.toml": setting}).root)
    assert done.exit_code == 2
    assert "can be set only in" in " ".join(done.output.split())


def test_private_memory_is_not_journalled_in_a_tracked_folder(scratch, home):
    scratch.commit("2026-03-01", {"CLAUDE.md": "Be brief.\n", ".curator/journal.jsonl": ""})
    (scratch.root / ".curator").chmod(0o755)
    memory = Scratch(home / ".claude" / "projects" / slug(scratch.root) / "memory")
    memory.write({"MEMORY.md": PRIVATE})
    assert run(scratch, "run").exit_code == 0
    assert scratch.git("status", "--porcelain") == ""
    assert "snapshot" in text_of(memory, ".curator/journal.jsonl")


def test_a_clone_that_shares_its_objects_keeps_its_history(scratch, outside):
    outside.git("clone", "-q", "--shared", ".", scratch.root)
    assert "2026-03-01" in run(scratch, "show", "MEMORY.md:4").output
