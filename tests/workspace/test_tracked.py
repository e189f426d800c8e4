import pytest

from curator.workspace import find_workspace
from curator.workspace.tracked import TrackedFiles

DAY = "2026-03-02"


def tracked(root):
    return TrackedFiles(find_workspace(root))


def test_only_what_git_tracks_is_read(scratch):
    scratch.commit(DAY, {"AGENTS.md": "- Hi.\n", "src/größe.py": "x = 1\n"}).write({"src/new.py": "y = 2\n"})
    files = tracked(scratch.root)
    assert files.names == {"AGENTS.md", "src/größe.py"}
    assert (files.text("src/größe.py"), files.text("src/new.py")) == ("x = 1\n", "")


@pytest.mark.parametrize(
    "name",
    [".env", "api/.env.production", "prod.env", "tls/site.key", "id_ed25519", "secrets.yaml", "vault/a.txt"],
)
def test_secret_and_filtered_files_are_named_but_not_read(scratch, name):
    scratch.commit(DAY, {"AGENTS.md": "- Hi.\n", ".gitattributes": "vault/** filter=crypt\n", name: "hush\n"})
    files = tracked(scratch.root)
    assert name in files.names
    assert files.text(name) == ""


def test_a_link_is_not_followed(scratch, tmp_path):
    (tmp_path / "outside.txt").write_text("hush\n")
    scratch.commit(DAY, {"AGENTS.md": "- Hi.\n", "a.txt": "plain\n"}).write({"a.txt": None})
    (scratch.root / "a.txt").symlink_to(tmp_path / "outside.txt")
    assert tracked(scratch.root).text("a.txt") == ""


def test_names_are_relative_to_a_root_below_the_top(scratch):
    scratch.commit(DAY, {"app/AGENTS.md": "- Hi.\n", "app/a.py": "x = 1\n", "other/b.py": ""})
    assert tracked(scratch.root / "app").readable == {"AGENTS.md", "a.py"}


def test_there_are_none_without_git(scratch):
    assert tracked(scratch.write({"AGENTS.md": "- Hi.\n"}).root).readable == set()
