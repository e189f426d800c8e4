import subprocess
from datetime import date

import pytest
from builders import TODAY

import curator
from curator.workspace import git, tracked

GLAZE = "def mix_glaze(clay, water):\n    return clay + water\n"
KILN = "def heat_kiln(degrees):\n    return degrees\n"


def scan(root):
    return curator.scan(root, as_of=date.fromisoformat(TODAY))


def findings(root):
    return [found for found in scan(root).findings if found.check == "dead-ref" and found.confidence != "low"]


def after(scratch, memory, before, later):
    scratch.commit("2026-03-01", {"CLAUDE.md": memory + "\n", "src/kiln.py": KILN, **before})
    return findings(scratch.commit("2026-03-05", later).root)


def renamed(scratch, memory):
    return after(scratch, memory, {"src/glaze.py": GLAZE}, {"src/glaze.py": GLAZE.replace("mix_", "blend_")})


def test_a_renamed_function_is_cited_and_mended(scratch):
    (found,) = renamed(scratch, "- Colours go through `mix_glaze()`.")
    (cited,) = found.evidence
    shown = subprocess.run(["git", "show", cited.file], cwd=scratch.root, capture_output=True, text=True)
    assert shown.stdout.splitlines()[cited.lines[0] - 1] == cited.quote == "def mix_glaze(clay, water):"
    assert scratch.run("apply", found.id).returncode == 0
    assert (scratch.root / "CLAUDE.md").read_text() == "- Colours go through `blend_glaze()`.\n"


def test_a_name_that_survives_only_in_prose_is_gone(scratch):
    before = {"run.sh": 'echo "$KILN_PORT"\n', "CHANGELOG": "KILN_PORT\n", "docs/a.md": "KILN_PORT\n"}
    (found,) = after(scratch, "- Set `KILN_PORT` to 80.", before, {"run.sh": "echo\n"})
    assert "KILN_PORT was removed from run.sh on 2026-03-05" in found.message and not found.fix


@pytest.mark.parametrize(
    "memory",
    [
        "- `mix_glaze` was removed.",
        "- `mix_glaze` → `stir`",
        "- Never call `mix_glaze`.",
        "- `mix_glaze` became `blend_glaze`.",
        "- Warm up with `heat_kiln`, or `heatKiln` from the browser.",
        "- Parse dates with `parse_iso_date`.",
    ],
)
def test_look_alike_symbols_are_quiet(scratch, memory):
    assert renamed(scratch, memory) == []


def test_a_library_name_that_the_code_stopped_using_is_quiet(scratch):
    before, later = {"src/a.py": "print(os.cpu_count())\n"}, {"src/a.py": "print(2)\n"}
    assert after(scratch, "- Size pools with `cpu_count`.", before, later) == []


def test_a_deleted_secret_file_is_not_quoted(scratch):
    assert after(scratch, "- Set `KILN_PIN`.", {".env": "KILN_PIN=4711\n"}, {".env": None}) == []


def test_the_cached_search_follows_new_commits(scratch):
    assert len(renamed(scratch, "- Colours go through `mix_glaze()`.")) == 1
    assert findings(scratch.commit("2026-03-06", {"src/glaze.py": GLAZE}).root) == []
    (found,) = findings(scratch.commit("2026-03-07", {"src/glaze.py": None}).root)
    assert "was removed from src/glaze.py on 2026-03-07" in found.message


def test_a_shallow_clone_reports_what_needs_no_history(scratch, tmp_path):
    memory = "- Use `mix_glaze()` in `src/glaze.py`.\n- Wheels turn by `src/wheel.py`.\n- Use `cpu_count`."
    renamed(scratch, memory)
    subprocess.run(["git", "clone", "-q", "--depth=1", scratch.root.as_uri(), tmp_path / "ci"], check=True)
    assert [found.message for found in findings(tmp_path / "ci")] == [
        "mix_glaze is not in src/glaze.py, nor anywhere else in the code.",
        "src/wheel.py does not exist.",
    ]


def test_one_absent_name_in_a_list_of_the_projects_own(scratch):
    names = [f"cone_{word}" for word in ("red", "blue", "green", "white", "black")]
    code = {"src/cones.py": "".join(f"{name} = 1\n" for name in names[1:])}
    (found,) = after(scratch, "".join(f"- `{name}`: a cone\n" for name in names), {}, code)
    assert found.lines == (1, 1)


@pytest.mark.parametrize(
    "tree",
    [
        "src/\n├── kiln.py\n└── glaze.py  # colours",
        "pottery/\n├── src/\n│   └── glaze.py",
        "src/\n  kiln.py   heat\n  glaze.py  colours",
    ],
)
def test_a_renamed_file_in_a_tree(scratch, tree):
    later = {"src/glaze.py": None, "src/colour.py": GLAZE}
    (found,) = after(scratch, f"```\n{tree}\n```", {"src/glaze.py": GLAZE}, later)
    assert found.lines == (4, 4) and found.evidence[0].place.startswith("commit ")
    assert found.fix.text == f"```\n{tree}\n```".replace("glaze.py", "colour.py")


def test_ignored_generated_and_sample_paths_are_quiet(scratch):
    lines = ["`src/built.js` is the bundle", "`src/local.json` is yours", "`src/out.csv` has the totals"]
    lines += ["`src/my_module.py` is a module", "`elsewhere/tool.py` is the tool"]
    memory = "".join(f"- {line}\n" for line in lines) + "\n```sh\nresize src/cup.png\n```"
    later = {
        "src/built.js": None,
        ".gitignore": "built.js\nlocal.json\n",
        "src/a.py": "open('out.csv', 'w')\n",
    }
    assert after(scratch, memory, {"src/built.js": "1\n"}, later) == []


def test_a_slow_git_is_named_and_proves_nothing(scratch, monkeypatch):
    def slow_grep(top, *arguments, **options):
        if arguments[0] == "grep":
            raise git.GitTooSlowError
        return git.ask_git(top, *arguments, **options)

    monkeypatch.setattr(tracked, "ask_git", slow_grep)
    assert renamed(scratch, "- Use `mix_glaze()` in `src/glaze.py`.") == []
    assert any("took too long" in problem.message for problem in scan(scratch.root).problems)


def test_a_folder_that_was_split_up_has_no_one_successor(scratch):
    scratch.commit("2026-03-01", {"CLAUDE.md": "- See `lib/`.\n", "lib/a.py": GLAZE, "lib/b.py": KILN})
    scratch.commit("2026-03-02", {"lib/a.py": None, "glaze/a.py": GLAZE})
    scratch.commit("2026-03-03", {"lib/b.py": None, "kiln/b.py": KILN})
    (scratch.root / "lib").rmdir()
    (found,) = findings(scratch.root)
    assert found.fix is None


def test_an_assistants_backup_may_lack_what_it_names(scratch):
    assert len(after(scratch, "- `src/state.json` has the counts", {}, {"src/a.py": GLAZE})) == 1
    assert findings(scratch.commit("2026-03-06", {"memory/2026-03-06.md": "- Fired pots.\n"}).root) == []
