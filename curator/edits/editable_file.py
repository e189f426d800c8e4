"""A file as lines that turn back into the same bytes."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from curator.edits.request import RefusedError
from curator.text.credentials import MASK, mask, masked_spans
from curator.text.decoding import UnreadableError, decode, exact_text
from curator.text.plain import split_lines
from curator.workspace import WorkspaceFile
from curator.workspace.document import parse_document
from curator.workspace.entry import Document
from curator.workspace.loading import FileText

_LINE_END = re.compile(r"(\r\n|\r|\n)")
_LEAD_CHARACTERS = 12


class Splice(NamedTuple):
    """Lines `first` to `last` give way to `lines`. With `last` one less than `first`, it only inserts."""

    first: int
    last: int
    lines: tuple[str, ...] = ()


@dataclass
class EditableFile:
    file: WorkspaceFile
    data: bytes
    known: Collection[str]

    def __post_init__(self) -> None:
        decoded = decode(self.data)
        self._bom, self._encoding = decoded.bom, decoded.encoding
        try:
            parts = _LINE_END.split(exact_text(self.data))
        except UnreadableError as error:
            raise RefusedError(f"{self.file.name} {error}") from error
        self.lines: list[str] = parts[::2]
        """Unmasked, and with every NUL."""
        self._ends = [*parts[1::2], ""]
        self._readable = split_lines(decoded.text)
        if len(self._readable) != len(self.lines):
            raise RefusedError(f"{self.file.name} is not text")
        self.text = "\n".join(self._readable)
        self._hidden = {*self.known, *FileText(self.file, self.text, []).credentials()[1]}

    @cached_property
    def document(self) -> Document:
        return parse_document(self.file.name, mask(self.text, self._hidden), self.file.syntax)

    def spliced(self, splice: Splice) -> "EditableFile":
        """Each line keeps its own line end, and a file that ends without one still does."""
        start, stop = splice.first - 1, splice.last
        usual = next((end for end, _ in Counter(self._ends).most_common(2) if end), "\n")
        ends = [*self._ends[start:stop], *[usual] * len(splice.lines)][: len(splice.lines)]
        lines = [*self.lines[:start], *splice.lines, *self.lines[stop:]]
        ends = [end or usual for end in (*self._ends[:start], *ends, *self._ends[stop:])]
        text = "".join(line + end for line, end in zip(lines, [*ends[:-1], ""], strict=False))
        try:
            return EditableFile(self.file, self._bom + text.encode(self._encoding), self._hidden)
        except UnicodeError as error:
            raise RefusedError("the new text holds characters that cannot be saved") from error

    def to_copy(self, first: int, last: int) -> list[str]:
        """These lines for another file: byte for byte, except that no credential spreads."""
        versions = zip(self.lines, self._readable, self.document.lines, strict=False)
        return [raw if readable == masked else masked for raw, readable, masked in versions][first - 1 : last]

    def require_clean(self, first: int, last: int) -> None:
        if self.lines[first - 1 : last] != self._readable[first - 1 : last]:
            raise RefusedError("its lines hold bytes that are not text, which rewriting would lose")

    def unmasked(self, first: int, last: int, new: str) -> str:
        """A new wording of these lines, with the credentials back where it shows them masked."""
        old = "\n".join(self.document.lines[first - 1 : last])
        if MASK not in old or MASK not in new:
            return new
        start = sum(len(line) + 1 for line in self._readable[: first - 1])
        stop = start + len("\n".join(self._readable[first - 1 : last]))
        spans = dict(masked_spans(self.text, self._hidden))
        values, at = [], start
        while at < stop:
            end = spans.get(at) or (at + len(MASK) if self.text.startswith(MASK, at) else 0)
            values += [self.text[at:end]] if end else []
            at = end or at + 1
        *old_parts, _ = old.split(MASK)
        *new_parts, rest = new.split(MASK)
        leads = ([part[-_LEAD_CHARACTERS:] for part in parts] for parts in (old_parts, new_parts))
        if len(new_parts) != len(values) or (len(set(values)) > 1 and next(leads) != next(leads)):
            raise RefusedError(f"it is unclear which credential each {MASK} of the new text stands for")
        return "".join(part + value for part, value in zip(new_parts, values, strict=True)) + rest
