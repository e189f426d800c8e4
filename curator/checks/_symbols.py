"""The symbols, settings and environment variables that an entry names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.checks._mentions import is_placeholder, said
from curator.workspace.entry import Entry

# Only a name of several words is unlikely to be met by chance: snake_case, CAPITALS_TOO and camelCase.
_NAME = re.compile(
    r"(?<![\w/\\@#%-])(?=\w{0,80}?(?:[A-Za-z0-9]_[A-Za-z0-9]|[a-z][A-Z]))"
    r"[A-Za-z_]\w{4,80}[A-Za-z0-9](?![\w/\\*@-]|\{|\.\.\.|…)",
    re.ASCII,
)
_CODE_SPAN = re.compile(r"`[^`\n]{1,300}`")
_ADDRESS = re.compile(r"\w{2,10}://\S{1,500}|\[\[[^\]\n]{1,200}\]\]|\]\([^)\n]{1,500}\)")
_FILE_ENDING = re.compile(r"\.(?:[a-z]{1,4}|ipynb|swift|jsonl|sqlite)\b(?![(=])")
_QUALIFIER = re.compile(r"([\w./-]{1,200})(?:\.|::|#)$")


class Symbol(NamedTuple):
    name: str
    start: int
    """Its offset in the entry's text."""
    is_code: bool
    """It stands in backticks or in a code block."""
    owner: str
    """What stands before it, as in `owner.name` and `owner::name`."""


def find_symbols(entry: Entry) -> Iterator[Symbol]:
    text = _ADDRESS.sub(lambda match: " " * len(match[0]), said(entry))
    spans = [match.span() for match in _CODE_SPAN.finditer(text)]
    for match in _NAME.finditer(text):
        name, (start, end) = match[0], match.span()
        is_code = entry.form == "code" or any(left < start < right for left, right in spans)
        # In prose, GitHub and iPhone have the shape of a symbol too.
        is_plainly_code = "_" in name.strip("_") or text.startswith("(", end)
        if (is_code or is_plainly_code) and not is_placeholder(name) and not _FILE_ENDING.match(text, end):
            owner = _QUALIFIER.search(text, max(0, start - 200), start)
            yield Symbol(name, start, is_code, owner[1] if owner else "")


def spellings(name: str) -> set[str]:
    """Frameworks turn `max_size` into `maxSize` or `--max-size`, and put a prefix before a variable."""
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z0-9]+", name)]
    pascal, snake = "".join(map(str.capitalize, words)), "_".join(words)
    found = {name, snake, snake.upper(), "-".join(words), pascal, pascal[:1].lower() + pascal[1:]}
    return found | (
        {"_".join(words[1:]), "_".join(words[1:]).upper()} if name.isupper() and words[2:] else set()
    )
