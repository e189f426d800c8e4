"""What curator says that Claude Code loads, beside what the real one sends to its model."""

import json
import re
import sys
from contextlib import closing
from typing import NamedTuple

import pytest
from builders import Scratch
from drivers import ClaudeCode
from transcripts import indexed_turns

from curator.hosts import fit_files
from curator.workspace import find_workspace

MARK = re.compile(r"MARK_\w+")
USER = "~/.claude/settings.json"
PROJECT = ".claude/settings.json"
LOCAL = ".claude/settings.local.json"
OFF = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"


class Case(NamedTuple):
    files: dict = {"CLAUDE.md": ""}  # noqa: RUF012
    """Each Markdown file gets a mark of its own after this text."""
    folder: str = "project"
    env: dict = {}  # noqa: RUF012
    index: str = "- MARK_index\n"
    worktree_of: str = ""


def rules(*front_matters):
    return {f".claude/rules/r{at}.md": f"---\n{text}\n---\n" for at, text in enumerate(front_matters)}


def plain(*names):
    return dict.fromkeys(names, "")


def index_of(count, filler):
    return "".join(f"- MARK_line{at} {filler}\n" for at in range(count))


CASES = {
    "emoji in the path": Case(folder="tea 🍵 é"),
    "decomposed accent in the path": Case(folder="cafe\u0301"),
    "long path": Case(folder=f"{'x' * 120}/{'y🍵' * 30}"),
    "worktree": Case(folder="tree", worktree_of="checkout"),
    "worktree of a bare repository": Case(folder="tree", worktree_of="bare.git"),
    "named store": Case(env={"CLAUDE_CODE_PROJECT_DIR_NAME": "named", "CLAUDE_CONFIG_DIR": "~/.claude"}),
    "name without a config folder": Case(env={"CLAUDE_CODE_PROJECT_DIR_NAME": "named"}),
    "unfit name": Case(env={"CLAUDE_CODE_PROJECT_DIR_NAME": "a.b", "CLAUDE_CONFIG_DIR": "~/.claude"}),
    "AGENTS.md alone": Case(plain("AGENTS.md", ".claude/AGENTS.md", ".claude/rules/a.md")),
    "AGENTS.md beside CLAUDE.md": Case(plain("AGENTS.md", ".claude/AGENTS.md", ".claude/CLAUDE.md")),
    "AGENTS.md beside CLAUDE.local.md": Case(plain("AGENTS.md", "CLAUDE.local.md")),
    "AGENTS.md below CLAUDE.md": Case({"AGENTS.md": "", "../CLAUDE.md": "Be brief.\n"}, "outer/inner"),
    "AGENTS.md and the user's CLAUDE.md": Case({"AGENTS.md": "", "~/.claude/CLAUDE.md": "Be brief.\n"}),
    "AGENTS.md imported": Case({"AGENTS.md": "", "CLAUDE.md": "@AGENTS.md\n"}),
    "AGENTS.md beside an excluded CLAUDE.md": Case(
        {**plain("AGENTS.md", "CLAUDE.md"), PROJECT: {"claudeMdExcludes": ["**/CLAUDE.md"]}}
    ),
    "excludes": Case(
        {
            "CLAUDE.md": "@one.md @two.md\n",
            **plain("one.md", "two.md"),
            **plain(*(f".claude/rules/{name}.md" for name in ("a", "b", "c", "d", "E", "f", "old/g"))),
            USER: {"claudeMdExcludes": ["**/{a,z}.md", "**/old/**"]},
            PROJECT: {"claudeMdExcludes": ["**/one.md", "b.md", ".claude/rules/c.md", "**/e.md", "/*/f.md"]},
            LOCAL: {"claudeMdExcludes": ["/**/project/*/rules/d.*"]},
        }
    ),
    "suffixes of rules": Case(plain(*(f".claude/rules/{n}" for n in ("a.md", "b.markdown", "c.MD")))),
    "scoped rules": Case(
        rules(
            *('"paths": src/**', "'paths':\n  - src/**", "paths : src/*", "paths: **/*.ts"),
            *('paths: "**/*"', 'paths: ["**", "src/*"]', "paths:\n# code\n- src/*", 'paths: [\n  "a/*"\n]'),
        )
    ),
    "rules for every path": Case(
        rules(
            *('paths: ["**"]', "paths: []", "paths:", "paths: null", 'paths:\n  - "**"', 'paths: "**/**"'),
            *("paths: [] # none", "meta:\n  paths: src/*", "paths:\ntitle: src/*"),
        )
    ),
    "memory off for the user": Case({"CLAUDE.md": "", USER: {"autoMemoryEnabled": False}}),
    "memory off for the project": Case({"CLAUDE.md": "", PROJECT: {"autoMemoryEnabled": False}}),
    "memory on again": Case({PROJECT: {"autoMemoryEnabled": False}, LOCAL: {"autoMemoryEnabled": True}}),
    "memory off by a variable": Case(env={OFF: "1"}),
    "memory off by a variable in the settings": Case({"CLAUDE.md": "", USER: {"env": {OFF: "true"}}}),
    "memory on by a variable": Case({USER: {"autoMemoryEnabled": False}}, env={OFF: "0"}),
    "index of many lines": Case(index=index_of(230, "")),
    "index of emoji": Case(index=index_of(150, "🍵" * 100)),
    "index of accents": Case(index=index_of(150, "é" * 100)),
}


def build(case, home):
    root = home / case.folder
    if case.worktree_of:
        source = Scratch(home / "checkout").commit("2026-03-01", {"a.txt": "a"})
        source.git("clone", "-q", "--bare", ".", home / "bare.git")
        source.git("-C", home / case.worktree_of, "worktree", "add", "-q", root)
    for at, (name, content) in enumerate(case.files.items()):
        if isinstance(content, dict):
            content = json.dumps(content)
        elif not name.startswith(("~/", "../")):
            content += f"MARK_{at}\n"
        Scratch(home if name.startswith("~/") else root).write({name.removeprefix("~/"): content})
    root.mkdir(parents=True, exist_ok=True)
    return root


def marks_said_to_load(root):
    files = [file for file in find_workspace(root).static if file.loaded]
    texts = [file.path.read_text() for file in files]
    fits = fit_files((file.limit, text) for file, text in zip(files, texts, strict=True))
    return {
        mark
        for text, fit in zip(texts, fits, strict=True)
        for number, line in enumerate(text.split("\n"), 1)
        if not (fit and number in fit.cut)
        for mark in MARK.findall(line)
    }


@pytest.mark.parametrize("name", CASES)
def test_what_is_said_to_load_is_what_the_model_gets(name, installs, tmp_path_factory, monkeypatch):
    case = CASES[name]
    with closing(ClaudeCode(installs, tmp_path_factory.mktemp("claude"))) as host:
        home = host.sandbox.home
        (host.root / "CLAUDE.md").unlink()
        host.root = build(case, home)
        env = {key: value.replace("~", str(home)) for key, value in case.env.items()}
        host.sandbox.env |= env
        # The host itself shows where it keeps the memory, except when that is turned off.
        host.say("The kiln is hot.")
        [folder] = list(home.glob(".claude/projects/*/memory")) or [host.memory.parent]
        Scratch(folder).write({"MEMORY.md": case.index})
        host.new_session()
        sent = json.dumps(host.say("Hello.")[0])
    for key, value in {"HOME": str(home), **env}.items():
        monkeypatch.setenv(key, value)
    # The warning about a cut quotes the first line that is left out.
    assert marks_said_to_load(host.root) == set(MARK.findall(re.sub(r"WARNING: MEMORY.md.*?\\n", "", sent)))
    assert folder / "MEMORY.md" in [file.path for file in find_workspace(host.root).static]
    assert "The kiln is hot." in [turn.text for turn in indexed_turns(host.root)]


@pytest.mark.parametrize("has_commit", [True, False])
def test_the_doctors_command_brings_a_stranded_memory_back(has_commit, installs, tmp_path_factory):
    with closing(ClaudeCode(installs, tmp_path_factory.mktemp("claude"))) as host:
        if has_commit:
            Scratch(host.root).commit("2026-03-01", {"CLAUDE.md": None, "a.txt": "a"})
        host.remember(["MARK_index"])
        host.say("Hello.")
        host.root = host.root.rename(host.sandbox.home / "it's renamed")
        host.new_session()
        assert "MARK_index" not in json.dumps(host.say("Hello."))
        # With no memory file left, doctor exits with 2.
        printed = host.sandbox.run(
            "sh", "-c", '"$0" -m curator doctor --format json; :', sys.executable, cwd=host.root
        )
        [item] = [item for item in json.loads(printed)["setup"] if "is gone" in item["message"]]
        host.sandbox.run("sh", "-c", item["command"])
        host.new_session()
        assert "MARK_index" in json.dumps(host.say("Hello."))
