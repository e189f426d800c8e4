import pytest
from invoking import run, run_json

from curator.hosts.claude_code.stores import slug


def notes(count, start=0):
    return "".join(
        f"- Shelf {at} holds the tins of batch {at * 7}, {'well ' * 30}kept.\n" for at in range(start, count)
    )


def unloaded(scratch):
    return [found for found in run_json(scratch, "scan")["findings"] if found["check"] == "unloaded"]


def openclaw(scratch, files):
    return scratch.write({"SOUL.md": "Be brief.\n", **files})


def moved(text, found):
    lines = text.split("\n")
    lines[found["lines"][0] - 1 : found["lines"][1]] = [found["fix"]["text"]]
    return "\n".join(lines)


def test_openclaw_loses_the_middle_and_the_fix_makes_the_file_fit(scratch):
    text = f"## Front\n{notes(60)}\n## Cellar\n{notes(90, 60)}\n## Attic\n{notes(130, 90)}"
    (found,) = unloaded(openclaw(scratch, {"MEMORY.md": text}))
    first, last = found["lines"]
    assert found["confidence"] == "high" and "20,000" in found["message"]
    assert 70 < first < last < 115
    assert found["fix"]["action"] == "move" and found["fix"]["target"] in found["fix"]["text"]
    assert found["fix"]["text"].endswith("\n\n## Attic")
    assert unloaded(scratch.write({"MEMORY.md": moved(text, found)})) == []


@pytest.mark.parametrize(("last", "count"), [("a", 0), ("😀", 1)])
def test_limit_is_exact_and_counts_utf16_units(scratch, last, count):
    assert len(unloaded(openclaw(scratch, {"USER.md": notes(30)[:3999] + last}))) == count


def test_size_is_that_of_the_unmasked_text(scratch):
    text = notes(19) + "- Password: " + "x7Q" * 200 + "\n"
    assert len(unloaded(openclaw(scratch, {"USER.md": text}))) == 1


def test_memory_draws_on_the_total_last(scratch):
    files = {"AGENTS.md": notes(10), "MEMORY.md": notes(20, 10)}
    (found,) = unloaded(openclaw(scratch, files | {"curator.toml": "limits.openclaw.total_chars = 3000"}))
    assert found["file"] == "MEMORY.md" and "other files" in found["message"]


def test_agents_file_keeps_a_digest_so_nothing_is_moved(scratch):
    (found,) = unloaded(openclaw(scratch, {"AGENTS.md": notes(110)}))
    assert (found["confidence"], found["fix"]) == ("medium", None)


def test_table_moves_whole_and_no_file_is_overwritten(scratch):
    rows = "".join(f"| tin {at} | {'tea ' * 20} |\n" for at in range(50))
    text = f"## Stock\n\n| Tin | Holds |\n|---|---|\n{rows}\nDone.\n"
    (found,) = unloaded(openclaw(scratch, {"USER.md": text, "memory/topics/stock.md": "Mine.\n"}))
    assert (found["lines"], found["fix"]["target"]) == ([3, 54], "memory/topics/stock-2.md")


def test_claude_index_ends_at_line_200_and_comments_are_free(scratch, home):
    index = home / ".claude" / "projects" / slug(scratch.root) / "memory" / "MEMORY.md"
    index.parent.mkdir(parents=True)
    text = "<!-- free -->\n" + "".join(f"- Topic {at}\n" for at in range(200))
    index.write_text(text)
    assert unloaded(scratch) == []
    index.write_text(text := text + "- One more\n- And another\n")
    (found,) = unloaded(scratch)
    assert "lines 202–203" in found["message"] and found["lines"] == [201, 203]
    assert found["fix"]["target"] == found["file"].replace("MEMORY.md", "memory-overflow.md")
    index.write_text(moved(text, found))
    assert unloaded(scratch) == []


@pytest.mark.parametrize("name", ["memory/MEMORY.md", "memories/MEMORY.md"], ids=["nanobot", "hermes"])
def test_hosts_that_cut_nothing(scratch, name):
    assert unloaded(scratch.write({name: notes(110)})) == []


@pytest.mark.parametrize(("is_cut", "has_fix"), [(True, False), (False, True)])
def test_a_pinned_entry_is_not_moved(scratch, is_cut, has_fix):
    (found,) = unloaded(openclaw(scratch, {"MEMORY.md": notes(130)}))
    run(scratch, "pin", f"MEMORY.md:{found['lines'][0] + 3 if is_cut else 1}")
    assert [bool(each["fix"]) for each in unloaded(scratch)] == [has_fix]
