from pathlib import Path

import pytest
from builders import Scratch
from invoking import run, run_json

from curator.checks.registry import CHECKS
from curator.settings import CHECK_NAMES, load_settings

MANUAL = Path(__file__).parents[1] / "docs" / "reference.md"
USERS = ".config/curator/curator.toml"
LEAK = "- Password: invented-Tr0mbone-77\n"


def flagged(scratch):
    return {found["file"] for found in run_json(scratch, "scan")["findings"] if found["check"] == "secret"}


def test_documented_example_loads(scratch):
    example = MANUAL.read_text("utf-8").split("```toml")[1].split("```")[0]
    assert load_settings(scratch.write({"curator.toml": example}).root).limits


def test_every_check_can_be_switched_off(scratch):
    assert set(CHECKS) <= set(CHECK_NAMES)
    assert flagged(scratch.write({"MEMORY.md": LEAK}))
    assert not flagged(scratch.write({"curator.toml": 'disabled_checks = ["secret"]'}))
    assert "Tr0mbone" not in run(scratch, "scan", "--format", "json").stdout


@pytest.mark.parametrize("glob", ["imports", "memory/imports/", "chat-*.md", "**/imports/*.md"])
def test_exclude(scratch, glob):
    scratch.write(
        {"MEMORY.md": LEAK, "memory/imports/chat-1.md": LEAK, "curator.toml": f'exclude = ["{glob}"]'}
    )
    assert flagged(scratch) == {"MEMORY.md"}


def test_lists_add_up_and_the_workspaces_number_wins(scratch, home):
    Scratch(home).write({USERS: 'exclude = ["a"]\n[limits.openclaw]\nfile_chars = 1\nuser_chars = 2'})
    settings = load_settings(
        scratch.write({"curator.toml": 'exclude = ["b"]\nlimits.openclaw.file_chars = 3'}).root
    )
    assert settings.exclude == ("a", "b")
    assert settings.limits == {"openclaw.file_chars": 3, "openclaw.user_chars": 2}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("exlude = []", "did you mean exclude?"),
        ('exclude = "a"', "exclude must be a list"),
        ('disabled_checks = ["secrets"]', "did you mean secret?"),
        ("limits.openclaw.file_chars = true", "file_chars must be a whole number"),
        ("[limits.openclaw]\nfile_char = 1", "did you mean limits.openclaw.file_chars?"),
        ('allow_folders = ["~/notes"]', "can be set only in"),
        ("exclude = [", "not valid TOML"),
        (b"\xff\xfe\x00", "not valid TOML"),
        ('exclude = ["*"]', "leaves out every memory file"),
    ],
)
def test_wrong_setting_is_named(scratch, text, words):
    done = run(scratch.write({"MEMORY.md": "- Fine.\n", "curator.toml": text}), "scan")
    assert done.exit_code == 2 and words in done.stderr
