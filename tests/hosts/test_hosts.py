"""Each host's layout is found without settings, and nothing outside it is read."""

import json

import pytest
from builders import Scratch
from invoking import invoke, run, run_json

from curator.hosts.claude_code.stores import slug
from curator.workspace import find_workspace

FACT = "- The kiln is in the yard.\n"
OUTSIDE = "- The zeppelin is moored next door.\n"


def facts(*names):
    return dict.fromkeys(names, FACT)


def scanned(scratch):
    return {entry["file"] for entry in run_json(scratch, "scan")["entries"]}


def layout(root=None):
    found = find_workspace(root)
    return found.hosts, [file.name for file in found.static if file.loaded], [f.name for f in found.sources]


def auto_memory(home, project, files):
    name = f".claude/projects/{slug(project)}/memory"
    Scratch(home / name).write(files)
    return f"~/{name}"


def test_openclaw(scratch):
    scratch.write(facts("MEMORY.md", "SOUL.md", "AGENTS.md", "TOOLS.md", "PLAN.md", "src/README.md"))
    scratch.write(facts("memory/2026-03-01.md", "memory/2026-03-19.md", "memory/old/a.md"))
    scratch.write(facts("DREAMS.md", "memory/dreaming/a.md", "memory/.dreams/a.md", "MEMORY.bak.md"))
    sources = ["PLAN.md", "memory/2026-03-01.md", "memory/2026-03-19.md", "memory/old/a.md"]
    assert layout(scratch.root) == (("openclaw",), ["AGENTS.md", "SOUL.md", "MEMORY.md"], sources)
    assert scanned(scratch) == {"MEMORY.md", "SOUL.md", "AGENTS.md", "TOOLS.md", "memory/2026-03-19.md"}


def test_openclaw_settings_give_the_place_and_the_limit(home, tmp_path, monkeypatch):
    config = "{ // mine\n agents: {defaults: {workspace: '~/wren', bootstrapMaxChars: 900,},},}"
    Scratch(home).write({".openclaw/openclaw.json": config, **facts("wren/SOUL.md")})
    monkeypatch.chdir(tmp_path)
    found = find_workspace()
    assert (found.root, found.static[0].limit.chars) == (home / "wren", 900)


def test_claude_code(scratch, home):
    scratch.write({"CLAUDE.md": FACT + "\nSee @docs/style.md, not `@docs/code.md`.\n"})
    scratch.write(facts("docs/style.md", "docs/code.md", "AGENTS.md", "README.md", "NOTES.md"))
    scratch.write(facts("CLAUDE.local.md", ".claude/rules/all.md"))
    scratch.write({".claude/rules/some.md": "---\npaths: [src]\n---\n" + FACT})
    memory = auto_memory(home, scratch.root, facts("MEMORY.md", "kiln.md"))
    loaded = ["CLAUDE.md", "docs/style.md", ".claude/rules/all.md", "CLAUDE.local.md", f"{memory}/MEMORY.md"]
    assert layout(scratch.root) == (("claude-code",), loaded, ["NOTES.md"])
    assert scanned(scratch) == {*loaded, "AGENTS.md", ".claude/rules/some.md", f"{memory}/kiln.md"}


def test_claude_imports_go_four_hops_and_survive_a_loop(scratch):
    scratch.write(
        {"CLAUDE.md": "@1.md\n", **{f"{at}.md": f"@{at + 1}.md @CLAUDE.md\n" for at in range(1, 7)}}
    )
    assert layout(scratch.root)[1] == ["CLAUDE.md", "1.md", "2.md", "3.md", "4.md"]


def test_claude_worktree_shares_the_memory(scratch, home, tmp_path):
    scratch.commit("2026-03-01", facts("CLAUDE.md")).git("worktree", "add", "-q", tmp_path / "tree")
    memory = auto_memory(home, scratch.root, facts("MEMORY.md"))
    assert scanned(Scratch(tmp_path / "tree")) == {"CLAUDE.md", f"{memory}/MEMORY.md"}


def test_claude_memory_moved_by_the_user(scratch, home):
    settings = json.dumps({"autoMemoryDirectory": "~/mine"})
    Scratch(home).write({".claude/settings.json": settings, **facts("mine/MEMORY.md")})
    assert scanned(scratch) == {"~/mine/MEMORY.md"}


def test_claude_users_own_instructions(home):
    assert scanned(Scratch(home / ".claude").write(facts("CLAUDE.md", "rules/a.md"))) == {
        "CLAUDE.md",
        "rules/a.md",
    }


def test_hermes(scratch, home, monkeypatch):
    hermes = Scratch(home / "elsewhere").write(facts("SOUL.md", "memories/USER.md"))
    hermes.write({"memories/MEMORY.md": "The kiln is hot.\nMind it.\n§\nThe shop opens at nine."})
    monkeypatch.setenv("HERMES_HOME", str(hermes.root))
    entries = run_json(hermes, "scan")["entries"]
    assert [entry["lines"] for entry in entries if entry["file"] == "memories/MEMORY.md"] == [[1, 2], [4, 4]]
    shared = {f"~/elsewhere/{name}" for name in ("SOUL.md", "memories/USER.md", "memories/MEMORY.md")}
    assert scanned(scratch.write(facts("AGENTS.md"))) == {"AGENTS.md", *shared}


def test_nanobot(scratch):
    scratch.write(facts("SOUL.md", "memory/MEMORY.md", "memory/2026-03-01.md"))
    assert layout(scratch.root) == (("nanobot",), ["SOUL.md", "memory/MEMORY.md"], ["memory/2026-03-01.md"])
    assert scanned(scratch) == {"SOUL.md", "memory/MEMORY.md"}


@pytest.mark.parametrize("names", [["MEMORY.md"], ["CLAUDE.md"], ["SOUL.md", "memory/MEMORY.md"]])
def test_found_from_a_folder_below(scratch, monkeypatch, names):
    monkeypatch.chdir(scratch.write(facts(*names, "memory/deep/a.md")).root / "memory" / "deep")
    assert find_workspace().root == scratch.root


@pytest.mark.parametrize(
    "name",
    [".openclaw/workspace/MEMORY.md", ".hermes/memories/MEMORY.md", ".nanobot/workspace/memory/MEMORY.md"],
)
def test_default_place(scratch, home, monkeypatch, name):
    Scratch(home).write(facts(name))
    monkeypatch.chdir(scratch.root)
    assert [file.path for file in find_workspace().static] == [home / name]


def test_finding_nothing_says_where_it_looked(scratch, monkeypatch):
    monkeypatch.chdir(scratch.root)
    done = invoke("scan")
    assert done.exit_code == 2
    assert all(place in done.stderr for place in (str(scratch.root), ".openclaw", ".hermes", ".claude"))


def link(name, target):
    return lambda scratch, outside: (scratch.root / name).symlink_to(outside / target)


def setting(scratch, outside):
    scratch.write({".claude/settings.json": json.dumps({"autoMemoryDirectory": str(outside)})})


WAYS_OUT = {
    "USER.md": link("USER.md", "MEMORY.md"),
    "NOTES.md": link("NOTES.md", "MEMORY.md"),
    "memory": link("memory", ""),
    "CLAUDE.md": lambda scratch, outside: scratch.write({"CLAUDE.md": "@../outside/MEMORY.md\n"}),
    ".claude/settings.json": setting,
}


@pytest.mark.parametrize("name", WAYS_OUT)
def test_outside_is_read_only_when_the_user_allows_it(scratch, home, tmp_path, name):
    outside = Scratch(tmp_path / "outside").write({"MEMORY.md": OUTSIDE, "a.md": OUTSIDE}).root
    WAYS_OUT[name](scratch.write(facts("MEMORY.md")), outside)

    def is_read():
        return "moored" in json.dumps(run_json(scratch, "scan")) + run(scratch, "search", "zeppelin").stdout

    (problem,) = run_json(scratch, "scan")["problems"]
    assert problem["file"] == name and "allow_folders" in problem["message"]
    assert not is_read()
    Scratch(home).write({".config/curator/curator.toml": f'allow_folders = ["{outside}"]'})
    assert is_read()


def test_links_inside_count_once_and_loops_end(scratch):
    scratch.write(facts("AGENTS.md", "MEMORY.md", "memory/a.md"))
    for name, target in (("CLAUDE.md", "AGENTS.md"), ("memory/again", "."), ("USER.md", "USER.md")):
        (scratch.root / name).symlink_to(target)
    assert scanned(scratch) == {"AGENTS.md", "MEMORY.md"}
    assert layout(scratch.root)[2] == ["memory/a.md"]


def test_binary_file_gives_no_entries(scratch):
    assert scanned(scratch.write({"MEMORY.md": FACT, "USER.md": bytes(range(256)) * 8})) == {"MEMORY.md"}


@pytest.mark.parametrize(
    ("files", "settings", "loaded"),
    [
        (["AGENTS.md", "CLAUDE.local.md"], {}, ["CLAUDE.local.md"]),
        ([".claude/AGENTS.md", ".claude/rules/a.markdown"], {}, [".claude/AGENTS.md"]),
        (["AGENTS.md", "CLAUDE.md"], {"claudeMdExcludes": ["**/{CLAUDE,x}.md", "AGENTS.md"]}, ["AGENTS.md"]),
    ],
)
def test_claude_loads_less_than_is_checked(scratch, home, files, settings, loaded):
    auto_memory(home, scratch.root, facts("MEMORY.md"))
    chosen = json.dumps({"autoMemoryEnabled": False, **settings})
    scratch.write({**facts(*files), ".claude/settings.json": "\ufeff" + chosen})
    assert layout(scratch.root)[1] == loaded
    assert scanned(scratch) > set(files)


def test_claude_index_is_cut_by_utf16_units_unless_the_settings_cannot_be_read(scratch, home, monkeypatch):
    scratch.commit("2026-03-01", facts("CLAUDE.md", "src/a.txt"))
    auto_memory(home, scratch.root, {"MEMORY.md": "".join(f"- Cup {n} {'🍵' * 100}\n" for n in range(150))})
    assert run_json(scratch, "scan", "--check", "unloaded")["findings"]
    Scratch(home).write({".claude/settings.json": '{"model": '})
    report = run_json(scratch, "scan", "--check", "unloaded")
    assert report["findings"] == []
    assert [problem["file"] for problem in report["problems"]] == ["~/.claude/settings.json"]
    monkeypatch.chdir(scratch.root / "src")
    assert find_workspace().root == scratch.root
