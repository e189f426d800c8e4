"""The rule for plain blocks reads every text as markdown-it-py's own rules do."""

import random
from dataclasses import astuple

import pytest

from curator.workspace import markdown
from curator.workspace.document import parse_document
from curator.workspace.shortcut import LINE_ITEMS

PLAIN = [
    "",
    "",
    "- kiln",
    "* glaze: matt",
    "2. wheel",
    "1. slip",
    "oxide",
    "Firing: slow",
    "## Clay",
    "**Shelf**",
]
ODD = [
    *(
        "-",
        "- ",
        "1.",
        "+ a | b",
        "a | b",
        "| a | b |",
        "|---|---|",
        "--- | ---",
        " --- | ---",
        ":-:|-",
        "- | -",
    ),
    *(
        "---",
        "===",
        " ==",
        "***",
        "* * *",
        "- - -",
        "_ _ _",
        "--",
        "#",
        "# ",
        "#tag",
        "# a | b",
        "## Clay ##",
    ),
    *(
        "####### seven",
        "  - nested",
        "   2) nested",
        "    deep",
        "\t- tab",
        "  continued",
        " ",
        "\t",
        "\u00a0",
    ),
    *(
        "```",
        "~~~",
        "  ```",
        "``` a ` b",
        "> quote",
        ">",
        "- > quote",
        "- # title",
        "- - inner",
        "- 1. inner",
    ),
    *(
        "- ```",
        "-  wide",
        "-\ttab",
        "- ---",
        "- ***",
        "<!-- mark -->",
        "**Lead:**",
        "12345678901. long",
        "-x",
    ),
]


def read(text):
    document = parse_document("notes.md", text)
    return [astuple(entry) for entry in document.entries + document.headings], document.problems


def compare(texts):
    quick = [read(text) for text in texts]
    parser = markdown._parser().disable("plain_blocks")
    try:
        for text, found in zip(texts, quick, strict=True):
            assert found == read(text), text
    finally:
        parser.enable("plain_blocks")


@pytest.mark.parametrize("odd_share", [0.1, 0.5])
def test_random_texts_read_the_same_without_the_rule(odd_share):
    chance = random.Random(0)

    def text():
        lines = (chance.choice(ODD if chance.random() < odd_share else PLAIN) for _ in range(8))
        return "\n".join(lines) + chance.choice(["", "\n"])

    compare([text() for _ in range(1500)])


def test_the_rule_takes_a_plain_list_and_leaves_a_nested_one():
    tokens, _ = markdown.parse_blocks(["- kiln", "- glaze", "- wheel", "  - slip", ""])
    assert [(token.type, token.map[0]) for token in tokens[:2]] == [(LINE_ITEMS, 0), ("bullet_list_open", 2)]
