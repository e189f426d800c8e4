"""Entries: the units that a memory file is made of."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from curator.errors import Problem

Form = Literal["item", "row", "paragraph", "field", "code", "record", "heading"]


@dataclass(slots=True, eq=False)
class Entry:
    """Lines count from 1 and include both ends. All text is masked. Entries compare by identity."""

    file: str
    first: int
    last: int
    form: Form
    text: str
    """The lines as they stand in the file, list marker included."""
    body: str
    """The same as one line of plain words."""
    headings: tuple[str, ...] = ()
    """Outermost first; a bold or colon-ended line that introduces a block counts as the innermost."""
    parents: tuple[str, ...] = ()
    """The bodies of the enclosing list items, outermost first."""
    columns: tuple[str, ...] = ()
    cells: tuple[str, ...] = ()
    marker: str = ""
    """A comment on the line directly above, which hosts use to tag an entry."""
    end: int = 0
    """The last line of what is nested under this item; otherwise `last`."""
    occurrence: int = 0
    """How many earlier entries of the file have the same body."""

    @property
    def id(self) -> str:
        """Survives moving and reformatting within the file."""
        key = f"{self.file}\0{self.body}\0{self.occurrence}"
        return hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()[:10]

    def holds(self, line: int) -> bool:
        return self.first <= line <= self.last

    @property
    def context(self) -> tuple[str, ...]:
        return self.headings + self.parents


class CredentialSite(NamedTuple):
    line: int
    kind: str
    certain: bool


@dataclass(slots=True, frozen=True)
class Document:
    file: str
    lines: list[str]
    """Masked, and without line ends."""
    entries: list[Entry]
    headings: list[Entry]
    front_matter: Mapping[str, object]
    problems: list[Problem]

    @property
    def title(self) -> str:
        """The first-level heading, if there is only one."""
        tops = [heading.body for heading in self.headings if heading.text.startswith("# ")]
        return tops[0] if len(tops) == 1 else ""
