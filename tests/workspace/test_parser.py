"""Markdown as entries, with their exact lines and what stands above them."""

import pytest

from curator.workspace.document import parse_document

TEXT = """---
title: Studio
---
# Studio

## Kilns
- The **big** kiln fires
  on [Mondays](cal.md).

  - It takes 9 hours.

| Glaze | Cone |
|---|---|
| Celadon | 10 |

Owner: Ines
Town: Porto

A paragraph that
runs over two lines.

```sh
# no heading
- no item
```
"""


def entries(text, syntax="markdown"):
    return parse_document("MEMORY.md", text, syntax).entries


def test_each_form_has_its_exact_lines():
    found = entries(TEXT)
    assert [(entry.form, entry.first, entry.last) for entry in found] == [
        ("item", 7, 8),
        ("item", 10, 10),
        ("row", 14, 14),
        ("field", 16, 16),
        ("field", 17, 17),
        ("paragraph", 19, 20),
        ("code", 22, 25),
    ]
    lines = TEXT.split("\n")
    assert all(entry.text == "\n".join(lines[entry.first - 1 : entry.last]) for entry in found)


def test_an_entry_knows_what_stands_above_it():
    item, child, row, *_ = entries(TEXT)
    assert (item.body, item.end) == ("The big kiln fires on Mondays (cal.md).", 10)
    assert child.context == ("Studio", "Kilns", item.body)
    assert (row.columns, row.cells) == (("Glaze", "Cone"), ("Celadon", "10"))


@pytest.mark.parametrize("character", ["\u2028", "\x0c", "\x85"])
def test_only_real_line_ends_are_counted(character):
    assert [entry.first for entry in entries(f"- One{character}two\n- Three\n")] == [1, 2]


def test_records_are_split_at_their_delimiter():
    found = entries("Clay is grey.\nIt dries white.\n§\nInes fires it.\n", "records")
    assert [(entry.first, entry.last) for entry in found] == [(1, 2), (4, 4)]


def test_an_id_survives_moving_and_tells_copies_apart():
    (before,) = entries("- Clay is grey.\n")
    moved, copy = entries("## Clay\n* **Clay** is\n  grey.\n* Clay is grey.\n")
    assert before.id == moved.id != copy.id


@pytest.mark.parametrize("said", ["Kiln: cone 6", "`fire` first", '"Slow" wins: always', "[draft] it's: so"])
def test_unquoted_description_reads_like_a_quoted_one(said):
    text = f"---\nname: kiln\ndescription: {said}\nmetadata:\n  type: project\n---\n- Fire slowly.\n"
    document = parse_document("kiln.md", text)
    assert document.front_matter == {"name": "kiln", "description": said, "metadata": {"type": "project"}}
    assert not document.problems
