"""What can be read gives the result of a clean file. What cannot is named, and the rest is scanned."""

import os
import sys

import pytest
from builders import Scratch
from invoking import run, run_json

MEMORY = "# Memory\n\n- mailrelay listens on port 2525.\n- The café opens at noon.\n"
DIARY = "# Notes\n\n- Changed the mailrelay port from 2525 to 2587.\n"
DIARY_NAME = "memory/2026-03-09.md"

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "nul-padding": lambda text: text + "\0" * 64,
    "no-last-newline": str.rstrip,
}


def build(scratch, memory=MEMORY, diary=DIARY):
    return scratch.commit("2026-03-01", {"MEMORY.md": memory}).commit("2026-03-09", {DIARY_NAME: diary})


def outdated(report):
    return [found["fix"]["text"] for found in report["findings"] if found["check"] == "outdated"]


def assert_rest_is_scanned(scratch, named=None):
    report = run_json(scratch, "scan")
    assert outdated(report) == ["- mailrelay listens on port 2587."]
    text = run(scratch, "scan")
    assert text.exit_code == 0
    if named:
        assert named in [problem["file"] for problem in report["problems"]]
        assert f"warning: {named}: " in text.stdout


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_same_result_as_a_clean_file(scratch, tmp_path, save):
    clean = run_json(build(Scratch(tmp_path / "clean")), "scan")
    report = run_json(build(scratch, save(MEMORY), save(DIARY)), "scan")
    assert outdated(clean)
    assert (report["entries"], report["findings"]) == (clean["entries"], clean["findings"])


@pytest.mark.parametrize(
    "start", ["---\ntitle: [unclosed\n---\n", "---\ntitle: never closed\n\n", "```sh\nls\n\n"]
)
def test_broken_start_does_not_hide_the_entries(scratch, start):
    assert_rest_is_scanned(build(scratch, start + MEMORY, start + DIARY))


def test_empty_files(scratch):
    assert_rest_is_scanned(build(scratch).write({"USER.md": "", "memory/2026-03-10.md": ""}))


def test_empty_memory_is_no_error(scratch):
    report = run_json(scratch.write({"MEMORY.md": ""}), "scan")
    assert report["entries"] == report["findings"] == []


@pytest.mark.parametrize("name", ["USER.md", "memory/2026-03-10.md"])
def test_binary_file_is_named(scratch, name):
    assert_rest_is_scanned(build(scratch).write({name: bytes(range(256)) * 8}), name)


@pytest.mark.parametrize("name", ["USER.md", "memory/2026-03-10.md"])
def test_broken_link_is_named(scratch, name):
    (build(scratch).root / name).symlink_to("gone.md")
    assert_rest_is_scanned(scratch, name)


@pytest.mark.skipif(os.geteuid() == 0, reason="root can read any file")
def test_unreadable_file_is_named(scratch):
    (build(scratch).write({"USER.md": "- Name: Sam\n"}).root / "USER.md").chmod(0)
    assert_rest_is_scanned(scratch, "USER.md")


@pytest.mark.parametrize(
    "ending", [" two words", "-日记", "-[bold]'\"*", "-\x1b[31m", "-new\nline", "-a:1", "-\udcff"], ids=ascii
)
def test_odd_file_name(scratch, ending):
    if ending == "-\udcff" and sys.platform == "darwin":
        pytest.skip("macOS allows only Unicode names")
    name = f"memory/2026-03-09{ending}.md"
    scratch.commit("2026-03-01", {"MEMORY.md": MEMORY}).commit("2026-03-09", {name: DIARY})
    assert_rest_is_scanned(scratch)
    assert "\x1b" not in run(scratch, "scan").stdout
    (finding,) = (found for found in run_json(scratch, "scan")["findings"] if found["check"] == "outdated")
    assert "2587" in run(scratch, "show", f"{finding['evidence'][0]['file']}:3").stdout
