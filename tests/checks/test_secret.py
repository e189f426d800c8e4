import pytest
from invoking import run, run_json

VALUE = "invented-Tr0mbone-77"


def secrets(scratch):
    return [found for found in run_json(scratch, "scan")["findings"] if found["check"] == "secret"]


def places(scratch):
    return sorted((found["file"], found["lines"][0]) for found in secrets(scratch))


def test_finding_says_to_rotate_and_redacts_only_the_value(scratch):
    (found,) = secrets(scratch.write({"MEMORY.md": f"- Router password: `{VALUE}` (admin)\n"}))
    assert found["confidence"] == "high" and "rotate" in found["message"]
    assert (found["fix"]["action"], found["fix"]["text"]) == (
        "redact",
        "- Router password: `[redacted]` (admin)",
    )


def test_value_is_followed_to_where_it_has_no_label_and_is_never_shown_or_stored(scratch, home):
    scratch.commit("2026-03-01", {"MEMORY.md": f"- The router takes {VALUE}.\n"})
    scratch.commit("2026-03-02", {"memory/2026-03-02.md": f"- Quiet.\n- Typed {VALUE} into the router.\n"})
    scratch.commit("2026-03-03", {"NOTES.md": f"Router password: {VALUE}\n"})
    assert places(scratch) == [("MEMORY.md", 1), ("NOTES.md", 1), ("memory/2026-03-02.md", 2)]
    for command in (["scan"], ["scan", "--format", "json"], ["search", "router"], ["show", "MEMORY.md:1"]):
        shown = run(scratch, *command).stdout
        assert "[redacted]" in shown and "Tr0mbone" not in shown
    stored = [path.read_bytes().lower() for path in (home / ".cache").rglob("*") if path.is_file()]
    assert stored and not any(b"tr0mbone" in data for data in stored)


@pytest.mark.parametrize("name", ["MEMORY.md", "memory/old/2024-01-01.md"])
@pytest.mark.parametrize(
    "text", ["---\npassword: {}\n---\n", "\n<!-- password: {} -->\n", "\n# Password: {}\n"]
)
def test_lines_that_are_no_entry(scratch, name, text):
    scratch.write({"MEMORY.md": "- Fine.\n"}).write({name: text.format(VALUE)})
    assert places(scratch) == [(name, 2)]
    assert VALUE not in run(scratch, "scan").stdout


def test_an_entry_is_reported_once_and_like_lines_have_their_own_ids(scratch):
    block = f"```\nDB_PASSWORD={VALUE}\nMQ_PASSWORD={VALUE}8\n```\n\n"
    found = secrets(scratch.write({"MEMORY.md": block + f"<!-- password: {VALUE} -->\n" * 2}))
    assert [each["lines"] for each in found] == [[1, 4], [6, 6], [7, 7]]
    assert len({each["id"] for each in found}) == 3


def test_redacted_file_is_quiet(scratch):
    (found,) = secrets(scratch.write({"MEMORY.md": f"- Password: {VALUE}\n"}))
    assert secrets(scratch.write({"MEMORY.md": found["fix"]["text"]})) == []
