"""Markdown to entries. markdown-it-py locates the blocks; the text always comes from the lines."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from curator.text.plain import plain
from curator.text.wrapping import stands_apart
from curator.workspace.entry import Entry, Form

MAX_NESTING = 40
# A list and its item are a level each to the parser.
_DEEPEST = MAX_NESTING * 2
_FIELD = re.compile(
    r"[>\s]{0,8}(?:\*\*[^*\n]{1,60}(?:[:：]\*\*|\*\* ?[:：])|[*_]?[^\W\d_][^:：,.，。\n]{0,30}(?::\s|：))"
)
_ALL_BOLD = re.compile(r"\s*\*\*[^*]{1,60}(?<![.!。！])\*\*\s*")
_LONGEST_LABEL = 60
_LABEL_LEVEL = 7
_INTRODUCED = {"bullet_list_open", "ordered_list_open", "table_open", "fence"}
_VISITED = {
    *("list_item_open", "list_item_close", "blockquote_open", "heading_open", "paragraph_open"),
    *("tr_open", "fence", "hr"),
}
_SAYS_SOMETHING = re.compile(r"[^\W_]")
_HASHES = re.compile(r"^#{1,6} ")
# The parser tries each rule at almost every line, so one whose sign a text lacks is switched off.
_SIGNS = {
    "table": re.compile(r"\|"),
    "fence": re.compile(r"```|~~~"),
    "blockquote": re.compile(r">(?<![^\s>]>)"),
    "lheading": re.compile(r"\n(?<!\n\n)[ \t>]*+(?:-++|=++)[ \t]*+(?:\n|\Z)"),
}


@cache
def _parser(unneeded: tuple[str, ...]) -> MarkdownIt:
    # In notes, indented text and text between tags are prose, and link definitions must not vanish.
    unwanted = ["normalize", "inline", "text_join", "code", "html_block", "reference", *unneeded]
    return MarkdownIt("commonmark", {"maxNesting": _DEEPEST + 1}).enable("table").disable(unwanted)


def parse_blocks(visible: list[str]) -> tuple[list[Token], list[int]]:
    """The block tokens, and the lines of fences that never close, which are blanked in `visible`."""
    unclosed: list[int] = []
    while True:
        text = "\n".join(visible)
        tokens = _parser(tuple(rule for rule, sign in _SIGNS.items() if not sign.search(text))).parse(text)
        last = tokens[-1] if tokens else None
        if not last or last.type != "fence" or not last.map or len(unclosed) == 3:
            return tokens, unclosed
        start, stop = last.map
        if stop - start > 1 and visible[stop - 1].strip().startswith(last.markup):
            return tokens, unclosed
        visible[start] = ""
        unclosed.append(start + 1)


class EntryWalker:
    """Walks the block tokens once, keeping track of the headings and list items that are open."""

    def __init__(self, file: str, lines: list[str], tokens: list[Token]) -> None:
        self.entries: list[Entry] = []
        self.headings: list[Entry] = []
        self.too_deep: list[tuple[int, int]] = []
        """The first and last lines of each stretch that the parser gave up on."""
        self._file, self._lines, self._tokens = file, lines, tokens
        self._outline: list[tuple[int, str]] = []
        self._titles: tuple[str, ...] = ()
        self._items: list[Entry | None] = []
        self._interrupted = 0
        """How many of the open items a line from outside has ended, though Markdown lets them run on."""
        self._columns: tuple[str, ...] = ()
        for at, token in enumerate(tokens):
            if token.type in _VISITED:
                self._visit(at, token)

    def _visit(self, at: int, token: Token) -> None:
        start, stop = token.map or (0, 0)
        if token.level >= _DEEPEST and token.type in ("list_item_open", "blockquote_open"):
            self.too_deep.append((start + 1, stop))
        match token.type:
            case "list_item_open":
                self._items.append(None)
            case "list_item_close":
                if (item := self._items.pop()) and len(self._items) >= self._interrupted:
                    item.end = self.entries[-1].last
                self._interrupted = min(self._interrupted, len(self._items))
            case "heading_open":
                self._heading(at, start, stop)
            case "paragraph_open":
                self._paragraph(at, start, stop)
            case "tr_open":
                self._row(at, start)
            case "fence":
                self._add(start, stop, "code", " ".join(token.content.split()))
            case "hr":
                self._close_sections(_LABEL_LEVEL)

    def _heading(self, at: int, start: int, stop: int) -> None:
        token, title = self._tokens[at], plain(self._tokens[at + 1].content)
        if token.level:
            # In an item or a quote it is pasted text, and heads nothing outside.
            count = len(self.entries)
            self._paragraph(at, start, max(start + 1, stop - 1))
            for entry in self.entries[count:]:
                entry.body = _HASHES.sub("", entry.body)
        elif token.markup == "-" and (stop - start > 2 or ":" in title or title.endswith((".", "。"))):
            # Prose with a rule typed directly under it, not a title.
            self._paragraph(at, start, stop - 1)
        else:
            self._open_section(int(token.tag[1]), title, start)

    def _open_section(self, level: int, title: str, line: int) -> None:
        self._close_sections(level)
        heading = Entry(self._file, line + 1, line + 1, "heading", self._lines[line], title, self._titles)
        heading.end = heading.last
        self.headings.append(heading)
        self._outline.append((level, title))
        self._titles += (title,)

    def _close_sections(self, level: int) -> None:
        while self._outline and self._outline[-1][0] >= level:
            self._outline.pop()
        self._titles = self._titles[: len(self._outline)]

    def _paragraph(self, at: int, start: int, stop: int) -> None:
        if not self._items and self._tokens[at - 1].type != "paragraph_close":
            self._close_sections(_LABEL_LEVEL)
        apart = next((n for n in range(start + 1, stop) if stands_apart(self._lines, start, n)), stop)
        self._prose(at, start, apart)
        if apart < stop:
            self._outside(at, apart, stop)

    def _outside(self, at: int, start: int, stop: int) -> None:
        """Lines that were typed directly under an item belong to none of the open ones."""
        items, self._items = self._items, []
        for item in filter(None, items[self._interrupted :]):
            item.end = self.entries[-1].last
        cuts = [start]
        for line in range(start + 1, stop):
            if stands_apart(self._lines, cuts[-1], line):
                cuts.append(line)
        for first, after in pairwise([*cuts, stop]):
            self._prose(at, first, after)
        self._items, self._interrupted = items, len(items)

    def _prose(self, at: int, start: int, stop: int) -> None:
        for first, after in self._fields(start, stop) if stop - start > 1 else [(start, stop)]:
            line = self._lines[first]
            if self._items and self._items[-1] is None:
                self._items[-1] = self._add(first, after, "item")
            elif not self._items and self._is_label(first, at):
                self._open_section(_LABEL_LEVEL, plain(line).rstrip(":： "), first)
            else:
                self._add(first, after, "field" if _FIELD.match(line) else "paragraph")

    def _fields(self, start: int, stop: int) -> Iterator[tuple[int, int]]:
        """Split a paragraph where a `Key: value` line begins, unless that is just a wrapped sentence."""
        cuts = [start]
        for at in range(start + 1, stop):
            line = self._lines[at]
            if self._items and line[:1].isspace():
                continue
            wrapped = line[:1].islower() and not _FIELD.match(self._lines[cuts[-1]])
            if line.startswith(("•", "|")) or (_FIELD.match(line) and not wrapped):
                cuts.append(at)
        return pairwise([*cuts, stop])

    def _is_label(self, number: int, at: int) -> bool:
        line, (_, stop) = self._lines[number], self._tokens[at].map or (0, 0)
        following = self._tokens[at + 3].type if at + 3 < len(self._tokens) else ""
        if number + 1 != stop or following not in _INTRODUCED:
            return False
        words = plain(line)
        is_short_lead = words.endswith((":", "：")) and len(words) <= _LONGEST_LABEL and line.startswith("**")
        return is_short_lead or bool(_ALL_BOLD.fullmatch(line))

    def _row(self, at: int, line: int) -> None:
        cells = []
        cursor = at + 1
        while self._tokens[cursor].type != "tr_close":
            cells.append(plain(self._tokens[cursor + 1].content))
            cursor += 3
        if self._tokens[at - 1].type == "thead_open":
            self._columns = tuple(cells)
        elif row := self._add(line, line + 1, "row", " | ".join(cell for cell in cells if cell)):
            row.columns, row.cells = self._columns, tuple(cells)

    def _add(self, start: int, stop: int, form: Form, body: str | None = None) -> Entry | None:
        while stop - start > 1 and not self._lines[stop - 1].strip():
            stop -= 1
        text = "\n".join(self._lines[start:stop])
        if not _SAYS_SOMETHING.search(text):
            return None
        parents = tuple(item.body for item in self._items if item) if self._items else ()
        body = plain(text) if body is None else body
        entry = Entry(self._file, start + 1, stop, form, text, body, self._titles, parents, end=stop)
        if start and "<!--" in (above := self._lines[start - 1]):
            above = above.strip()
            entry.marker = above if above.startswith("<!--") and above.endswith("-->") else ""
        self.entries.append(entry)
        return entry
