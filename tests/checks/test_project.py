import json

import pytest
from acting import scan, text_of
from builders import Scratch


def package(scripts=(), **more):
    return json.dumps({"name": "kiln", "scripts": dict(scripts), **more}, indent=2)


def findings(scratch):
    checks = ("dead-ref", "outdated")
    return [found for found in scan(scratch).findings if found.check in checks and found.confidence != "low"]


def after(scratch, text, before, later, file="AGENTS.md"):
    scratch.commit("2026-03-01", {file: text + "\n", **before})
    return findings(scratch.commit("2026-03-05", {"other.txt": "x\n", **later}))


def renamed(path, text):
    return {path: text.replace("NAME", "glaze")}, {path: text.replace("NAME", "coat")}


SCRIPTS = package({"NAME": "node dip.js", "fire": "node fire.js"})


@pytest.mark.parametrize(
    ("command", "path", "text"),
    [
        ("npm run glaze -- --wet", "package.json", SCRIPTS),
        ("CI=1 pnpm glaze", "package.json", "\ufeff" + SCRIPTS.replace("\n", "\r\n")),
        ("bun run glaze", "package.json", SCRIPTS),
        ("npm\xa0run\xa0glaze", "package.json", SCRIPTS),
        ("cd web && yarn glaze", "web/package.json", SCRIPTS),
        ("pnpm -C web run glaze", "web/package.json", SCRIPTS),
        ("pnpm --filter kiln glaze", "web/package.json", SCRIPTS),
        ("yarn workspace kiln glaze", "web/package.json", SCRIPTS),
        ("npm run glaze -w web", "web/package.json", SCRIPTS),
        ("make -j4 fire glaze WET=1", "Makefile", "A := b\nfire:\n\tburn\nNAME: fire\n\tdip\n"),
        ("just glaze blue", "justfile", "set shell := ['sh']\nNAME tint='red':\n  dip\n"),
        ("task glaze", "Taskfile.yml", "tasks:\n  NAME:\n    cmds: [dip]\n"),
        ("mise run glaze", "mise.toml", '[tasks.NAME]\nrun = "dip"\n'),
    ],
)
def test_renamed_target_gets_its_new_name(scratch, command, path, text):
    (found,) = after(scratch, f"- Run `{command}`.", *renamed(path, text))
    assert (found.check, found.confidence, found.is_safe) == ("dead-ref", "high", True)
    assert found.fix.text == f"- Run `{command.replace('glaze', 'coat')}`."
    assert found.evidence[0].file == path
    assert "coat" in found.evidence[0].quote


@pytest.mark.parametrize(
    ("text", "later"),
    [
        ("- We removed `npm run glaze`.", {}),
        ("- 2026-02-20: ran `npm run glaze`.", {}),
        ("- Run `cd ../other && npm run glaze`.", {}),
        ("- Run `npm run glaze --if-present`.", {}),
        ("- Run `pnpm --filter '*' glaze`.", {}),
        ("- Run `npm run glaze`.", {"package.json": "5d41402abc4b2a76"}),
        ("- In the site, run `npm run glaze`.", {"site/package.json": package({"glaze": "x"})}),
        ("- Run `pnpm glaze`.", {"package.json": package(devDependencies={"glaze": "1"})}),
        ("- Run `npm run fire`, `npm run my-script`, `npm run <name>`, `pnpm tsc` or `bun test`.", {}),
        ("- In your own app: `npm run fire`, `npm run sell`, `npm run ship`.", {}),
        ("## Here\n- `npm run fire`\n## The shop's repository\n- `npm run sell`", {}),
    ],
)
def test_command_that_may_work_is_left_alone(scratch, text, later):
    before, changed = renamed("package.json", SCRIPTS)
    assert not after(scratch, text, before, changed | later)


@pytest.mark.parametrize(
    ("program", "files"),
    [
        ("make", {"Makefile": "fire:\ninclude mk/*.mk\n", "mk/a.mk": "glaze-all:\n"}),
        ("make", {"Makefile": "fire:\nglaze-%:\n\tdip $*\n"}),
        ("just", {"justfile": "fire:\n  burn\nalias glaze-all := fire\n"}),
        ("just", {"justfile": "import 'a.just'\nfire:\n  burn\n", "a.just": "glaze-all:\n  dip\n"}),
        ("task", {"Taskfile.yml": "tasks:\n  fire:\n    aliases: [glaze-all]\n"}),
        ("mise run", {"mise.toml": '[tasks]\nfire = "burn"\n', "mise-tasks/glaze-all.sh": "dip\n"}),
    ],
)
def test_only_the_undefined_line_of_a_block_is_reported(scratch, program, files):
    block = f"```sh\n{program} fire\n{program} glaze-all\n{program} sand # smooth\n```"
    (found,) = after(scratch, block, files, {})
    assert (found.lines, found.confidence, found.fix) == ((4, 4), "medium", None)


def test_shallow_clone_still_has_the_manifest(scratch, tmp_path):
    after(scratch, "- `npm run fire`\n- `npm run glaze`", *renamed("package.json", SCRIPTS))
    scratch.git("clone", "-q", "--depth=1", scratch.root.as_uri(), tmp_path / "clone")
    (found,) = findings(Scratch(tmp_path / "clone"))
    assert (found.message, found.fix) == ("package.json has no script `glaze`.", None)


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("- This project uses Yarn. Run `yarn install`.", "- This project uses pnpm. Run `pnpm install`."),
        ("- Run `yarn fire`.", "- Run `pnpm fire`."),
        ("- Use pnpm, never `yarn install`.", None),
        ("- Users get it with `npm install kiln` or `npm i -g kiln`.", None),
    ],
)
def test_changed_package_manager(scratch, text, fixed):
    before = {"package.json": package({"fire": "x"}), "yarn.lock": "# yarn\n"}
    found = after(scratch, text, before, {"yarn.lock": None, "pnpm-lock.yaml": "lockfileVersion: 9\n"})
    assert [(f.check, f.fix.text, f.is_safe) for f in found] == [("outdated", fixed, False)] * bool(fixed)


@pytest.mark.parametrize(
    ("said", "path", "text", "old", "new", "fixed"),
    [
        ("React 18 + Vite", "package.json", package(dependencies={"react": "^N"}), "18.2.0", "19.1.0", "19"),
        ("React 18+", "package.json", package(dependencies={"react": "^N"}), "18.2.0", "19.1.0", None),
        ("React 18 batches", "package.json", package(dependencies={"react": "^N"}), "18.2.0", "19.1.0", None),
        ("React 18.3", "package.json", package(dependencies={"react": "^N"}), "18.1.0", "18.2.0", None),
        ("`three/` 0.1", "package.json", package(dependencies={"three": "^N"}), "0.1.0", "0.2.0", None),
        ("three: 91.5", "package.json", package(dependencies={"three": "^N"}), "0.1.0", "0.2.0", None),
        ("Node.js 18+", "package.json", package(engines={"node": ">=N"}), "18", "20.9", "20"),
        ("Node.js 18+", "package.json", package(engines={"node": ">=N"}), "18", "18.17", None),
        ("Node 18 or 20", ".nvmrc", "vN\n", "18", "20", None),
        ("Python 3.9+", "pyproject.toml", '[project]\nrequires-python = ">=N"', "3.9", "3.10", "3.10"),
        ("Python 3.12", "pyproject.toml", '[project]\nrequires-python = ">=N"', "3.9", "3.10", None),
        ("Python 3", ".python-version", "N\n", "3.9", "3.13", None),
        ("Go 1.22", "go.mod", "module a\n\ngo N\n", "1.22", "1.24.1", "1.24"),
        ("axum 0.7", "Cargo.toml", '[dependencies]\naxum = "N"', "0.7", "0.8", "0.8"),
        ("Rails 7.1", "Gemfile", 'gem "rails", "~> N"', "7.1.2", "8.0.1", "8.0"),
        ("**Ruby**: 3.2.1", ".tool-versions", "ruby N\n", "3.2.1", "3.3.6", "3.3.6"),
        ("Node 20", "mise.toml", '[tools]\nnode = "N"', "20", "lts", None),
    ],
)
def test_version_against_its_manifest(scratch, said, path, text, old, new, fixed):
    found = after(scratch, f"- {said}", {path: text.replace("N", old)}, {path: text.replace("N", new)})
    assert [(f.confidence, f.is_safe) for f in found] == [("high", False)] * bool(fixed)
    assert all(fixed in f.fix.text and new in f.evidence[0].quote for f in found)


def test_several_lines_of_a_block_are_mended_together(scratch):
    text = "```sh\r\n# Node 20\r\nyarn install\r\nyarn fire\r\n```\r"
    before = {"package.json": package({"fire": "x"}), "yarn.lock": "# yarn\n", ".nvmrc": "20\n"}
    later = {"yarn.lock": None, "pnpm-lock.yaml": "lockfileVersion: 9\n", ".nvmrc": "22\r\n"}
    assert len(after(scratch, text, before, later)) == 3
    assert scratch.run("apply", "--all", "--unsafe").returncode == 0
    mended = text.replace("yarn", "pnpm").replace("20", "22") + "\n"
    assert (scratch.root / "AGENTS.md").read_bytes() == mended.encode()


def test_safe_fixes_are_applied_and_undone(scratch):
    text = "- Run `pnpm glaze`.\n- package.json pins pnpm@8.6.2."
    before = {"package.json": package({"glaze": "dip"}, packageManager="pnpm@8.6.2")}
    after(scratch, text, before, {"package.json": package({"coat": "dip"}, packageManager="pnpm@9.1.0")})
    assert scratch.run("apply", "--all").returncode == 0
    assert text_of(scratch, "AGENTS.md") == "- Run `pnpm coat`.\n- package.json pins pnpm@9.1.0.\n"
    assert scratch.run("undo").returncode == 0
    assert text_of(scratch, "AGENTS.md") == text + "\n"


@pytest.mark.parametrize(
    ("steps", "is_merged"),
    [
        (["merge --no-ff --no-edit feat/lids", "branch -d feat/lids"], True),
        (["merge --no-ff -m Lids feat/lids"], True),
        (["merge --squash feat/lids", "commit -m Lids"], True),
        (["merge --squash feat/lids", "commit -m Feat/lids_(#7)", "branch -D feat/lids"], True),
        (["merge --squash feat/lids", "commit -m Lids_(#12)", "branch -D feat/lids"], True),
        (["commit --allow-empty -m Pots_(#13)", "branch -D feat/lids"], False),
        ([], False),
        (["branch -D feat/lids"], False),
        (["branch -f feat/lids main"], False),
        (["checkout feat/lids", "merge --no-edit main", "checkout main", "branch -D feat/lids"], False),
    ],
)
def test_branch_called_open(scratch, steps, is_merged):
    scratch.commit(
        "2026-03-01", {"AGENTS.md": "- Lids are on branch `feat/lids` (PR #12), not merged yet.\n"}
    )
    scratch.git("checkout", "-b", "feat/lids")
    scratch.commit("2026-03-02", {"lids.py": "print('lid')\n"})
    scratch.git("checkout", "main")
    scratch.commit("2026-03-03", {"pots.py": "print('pot')\n"})
    for step in steps:
        scratch.git(*(word.replace("_", " ") for word in step.split()), day="2026-03-05")
    assert [found.message[:45] for found in findings(scratch)] == [
        "The branch feat/lids was merged on 2026-03-05"
    ] * is_merged


@pytest.mark.parametrize(
    ("text", "named"), [('{"scripts": {"fire": "burn",}}', ["package.json"]), ("{}", [])]
)
def test_a_manifest_that_does_not_parse_is_named(scratch, text, named):
    scratch.commit("2026-03-01", {"AGENTS.md": "- Run `npm run glaze`.\n", "package.json": text})
    assert [each.file for each in scan(scratch).problems if "does not parse" in each.message] == named
