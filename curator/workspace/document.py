"""A file's text as a document: front matter, entries and headings."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Literal

from curator.errors import Problem
from curator.hosts.common.layout import RECORD_DELIMITER
from curator.text.plain import plain, split_lines
from curator.text.remarks import is_remark
from curator.workspace.entry import Document, Entry
from curator.workspace.markdown import MAX_NESTING, EntryWalker, parse_blocks

Syntax = Literal["markdown", "records"]

MAX_LINE_LENGTH = 100_000
MAX_LINES = 200_000
MAX_ENTRIES = 50_000
_MAX_FRONT_MATTER_LINES = 200
_YAML_KEY = re.compile(r"[\w\"'][^:]{0,60}:")
_YAML_ALIAS = re.compile(r"(?:^|[\[,:-]) {0,8}\*\w+ {0,8}(?:$|[,\]}])", re.M)
_FREE_TEXT = re.compile(r"^((?:name|title|description): +)(?![|>][+-]?\s*$)(\S.*(?:\n +\S.*)*)", re.M)
GENERATED_BLOCK = re.compile(r"<!-- ?(?:openclaw:dreaming:\w+|curator:\w+):(start|end) ?-->")


def parse_document(file: str, masked_text: str, syntax: Syntax = "markdown") -> Document:
    """Never raises on any text: what cannot be read is left out and named in `problems`."""
    lines = split_lines(masked_text)
    if len(lines) - (not lines[-1]) > MAX_LINES:
        return _skipped(file, lines, f"{MAX_LINES:,} lines")
    # A view that was written back holds our own remarks, which are no entries.
    visible = ["" if is_remark(line) else line for line in lines]
    faults = _hide_long_lines(visible)
    front_matter: Mapping[str, object] = {}
    headings: list[Entry] = []
    if syntax == "records":
        entries = _records(file, visible)
    else:
        front_matter = _take_front_matter(visible, faults)
        if "<!--" in masked_text:
            _hide_comments(visible)
        tokens, unclosed = parse_blocks(visible)
        faults += [
            f"the code fence on line {n} never closes, so what follows is read as text" for n in unclosed
        ]
        walker = EntryWalker(file, lines, tokens)
        entries, headings = walker.entries, walker.headings
        faults += [
            f"line {first} is nested past the limit of {MAX_NESTING} levels, so the text from there to line "
            f"{last} was skipped"
            for first, last in walker.too_deep
        ]
    if len(entries) > MAX_ENTRIES:
        return _skipped(file, lines, f"{MAX_ENTRIES:,} entries")
    seen: Counter[str] = Counter()
    for entry in entries + headings:
        entry.occurrence = seen[entry.body]
        seen[entry.body] += 1
    return Document(file, lines, entries, headings, front_matter, [Problem(file, fault) for fault in faults])


def _skipped(file: str, lines: list[str], limit: str) -> Document:
    return Document(
        file, lines, [], [], {}, [Problem(file, f"is over the limit of {limit}, and was skipped")]
    )


def _hide_long_lines(visible: list[str]) -> list[str]:
    long = [at for at, line in enumerate(visible) if len(line) > MAX_LINE_LENGTH]
    for at in long:
        visible[at] = ""
    return [
        f"line {at + 1} is over the limit of {MAX_LINE_LENGTH:,} characters, and was skipped" for at in long
    ]


def _records(file: str, lines: list[str]) -> list[Entry]:
    entries = []
    filled: list[int] = []
    for at, line in enumerate([*lines, RECORD_DELIMITER]):
        if line.strip() != RECORD_DELIMITER:
            filled += [at] if line.strip() else []
        elif filled:
            first, last = filled[0] + 1, filled[-1] + 1
            text = "\n".join(lines[first - 1 : last])
            entries.append(Entry(file, first, last, "record", text, plain(text), end=last))
            filled = []
    return entries


def _take_front_matter(visible: list[str], faults: list[str]) -> Mapping[str, object]:
    # A file may also open with a plain rule.
    if len(visible) < 2 or visible[0].rstrip() != "---":
        return {}
    opening = next((line for line in visible[1:_MAX_FRONT_MATTER_LINES] if line.strip()[:1] not in "#"), "")
    if not _YAML_KEY.match(opening):
        return {}
    head = [line.rstrip() for line in visible[:_MAX_FRONT_MATTER_LINES]]
    stop = next((at for at in range(1, len(head)) if head[at] in ("---", "...")), None)
    if stop is None:
        keys = next((at for at in range(1, len(head)) if not _YAML_KEY.match(head[at])), len(head))
        visible[:keys] = [""] * keys
        faults.append("its front matter never closes, and was skipped")
        return {}
    source = "\n".join(visible[1:stop])
    visible[: stop + 1] = [""] * (stop + 1)
    if (loaded := _load_yaml(source)) is None and (loaded := _load_yaml(_quoted(source))) is None:
        faults.append("its front matter is not plain YAML, and was skipped")
    return loaded or {}


def _quoted(source: str) -> str:
    """Agents write a description as it comes, colons and all, and their hosts read it."""

    def quote(field: re.Match[str]) -> str:
        return field[0] if _load_yaml(field[0]) else f"{field[1]}>-\n  {' '.join(field[2].split())}\n"

    return _FREE_TEXT.sub(quote, source)


def _load_yaml(source: str) -> Mapping[str, object] | None:
    # Imported here because most files have no front matter.
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    # A few aliases can expand to gigabytes.
    if _YAML_ALIAS.search(source):
        return None
    try:
        loaded = YAMLHandler().load(source, Loader=yaml.SafeLoader)
    except Exception:  # A tag such as `!!timestamp` on the wrong value raises anything.
        return None
    return loaded if isinstance(loaded, dict) else None


def _hide_comments(visible: list[str]) -> None:
    """Blank stand-alone comments, and the blocks that a host or we generated."""
    comment_start = block_start = None
    for at, line in enumerate(visible):
        stripped = line.strip()
        if edge := GENERATED_BLOCK.fullmatch(stripped):
            if edge[1] == "end" and block_start is not None:
                visible[block_start:at] = [""] * (at - block_start)
            block_start = at if edge[1] == "start" else None
        if stripped.startswith("<!--"):
            comment_start = at
        if comment_start is not None and "-->" in stripped:
            if stripped.endswith("-->") and (comment_start < at or not plain(stripped)):
                visible[comment_start : at + 1] = [""] * (at + 1 - comment_start)
            comment_start = None
    if block_start is not None:
        visible[block_start:] = [""] * (len(visible) - block_start)
