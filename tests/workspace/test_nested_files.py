"""All of a project's instructions and memory are one set of files."""

from curator.workspace import find_workspace

RULES = "# Rules\n\n- Keep commits small.\n"


def files_of(scratch):
    return {file.name: file for file in find_workspace(scratch.root).static}


def test_nested_instructions_are_checked_unless_they_are_foreign_or_ignored(scratch):
    names = ["CLAUDE.md", "api/CLAUDE.md", "wéb app/AGENTS.md", "api/.claude/rules/sql.md"]
    others = ["vendor/lib/AGENTS.md", "tests/fixtures/a/CLAUDE.md", "out/CLAUDE.md", "docs/MY_AGENTS.md"]
    scratch.commit("2026-03-01", dict.fromkeys(names + others, RULES) | {".gitignore": "out/\n"})
    scratch.write({"new/AGENTS.md": RULES})
    files = files_of(scratch)
    assert set(files) == {*names, "new/AGENTS.md"}
    assert [name for name, file in files.items() if file.loaded] == ["CLAUDE.md"]
    assert files["api/.claude/rules/sql.md"].scope == "api"


def test_a_link_or_an_import_is_the_same_file(scratch):
    scratch.write(
        {"CLAUDE.md": RULES, "a/AGENTS.md": RULES, "b/AGENTS.md": RULES, "b/CLAUDE.md": "@AGENTS.md\n"}
    )
    (scratch.root / "a/CLAUDE.md").symlink_to("AGENTS.md")
    scratch.commit("2026-03-01", {"c/AGENTS.md": RULES, "c/CLAUDE.md": RULES})
    files = files_of(scratch)
    assert "a/CLAUDE.md" not in files
    assert [name for name, file in files.items() if file.is_for_other_hosts] == ["c/AGENTS.md"]
    assert files["a/AGENTS.md"].is_loaded_in_scope
    assert files["b/AGENTS.md"].is_loaded_in_scope


def test_memory_that_is_kept_in_the_project_is_checked(scratch):
    folders = (".claude/memory", ".claude/agent-memory/reviewer")
    names = [f"{folder}/{name}" for folder in folders for name in ("MEMORY.md", "style.md")]
    scratch.commit("2026-03-01", dict.fromkeys(names, RULES))
    assert set(files_of(scratch)) == set(names)


def test_from_a_subfolder_the_workspace_is_the_project(scratch, monkeypatch):
    names = ["CLAUDE.md", "api/CLAUDE.md", "out/CLAUDE.md"]
    scratch.commit("2026-03-01", dict.fromkeys(names, RULES) | {".gitignore": "out/\n"})
    monkeypatch.chdir(scratch.root / "api")
    assert find_workspace().root == scratch.root
    assert find_workspace(scratch.root / "api").root == scratch.root / "api"
    monkeypatch.chdir(scratch.root / "out")
    assert find_workspace().root == scratch.root / "out"
