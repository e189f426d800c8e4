"""What a check reports."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from curator.corvin.verdict import Confidence
from curator.retrieval.passage import Citation, quote_of
from curator.workspace.claims import Claim
from curator.workspace.entry import Entry

Action = Literal[
    "update",
    "close",
    "date",
    "merge",
    "relink",
    "enrich",
    "redact",
    "archive",
    "move",
    "promote",
    "restore",
    "condense",
]


class Part(NamedTuple):
    """Lines `first` to `last`, which read `old`, give way to `new`. Both are masked."""

    first: int
    last: int
    old: str
    new: str
    under: Entry | None = None
    """For an insertion, which has no `old`: the heading whose section gets the text."""


@dataclass(frozen=True, slots=True)
class Fix:
    action: Action
    text: str
    """The entry's new text, masked, with its list marker; empty when the entry leaves the file."""
    target: str = ""
    """For `merge`, the id of the entry that stays; for `move` and `promote`, the file that gets the text."""
    is_safe: bool = field(default=False, kw_only=True)
    """It can be proved right, whatever the finding's confidence. Only such a fix is made in bulk."""
    parts: tuple[Part, ...] = field(default=(), kw_only=True)
    """What changes, where the fix covers more than one entry. `text` is then only for show."""


ARCHIVE = Fix("archive", "")


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    entry: Entry
    confidence: Confidence
    message: str
    """One sentence."""
    evidence: tuple[Citation, ...] = ()
    fix: Fix | None = None
    last: int = 0
    """The last line, where the finding spans more than its entry."""
    first: int = field(default=0, kw_only=True)
    """The first line, where only a part of the entry is at fault."""
    model: str = field(default="", kw_only=True)
    """Set when this is a model's word and no rule's. Only a person may act on it."""
    quoted: str = field(default="", kw_only=True)
    """The words of the first citation that a judge was sure overtake the entry, as the source has them."""
    variant: str = ""
    """What else the id depends on, where a check's fix for an entry can be replaced by another."""
    members: tuple["Finding", ...] = field(default=(), kw_only=True)
    """For a group: the neighbouring findings, with one cause, whose fixes it makes together."""
    absorbed: tuple["Finding", ...] = field(default=(), kw_only=True)
    """For a block: the findings inside it that its fix settles."""

    @property
    def id(self) -> str:
        """The same from scan to scan while the entry says the same. A check reports an entry once."""
        return finding_id(self.check, self.entry.id, self.variant)

    @property
    def is_safe(self) -> bool:
        """Whether its fix may be made in bulk, or unattended."""
        return bool(self.fix and self.fix.is_safe) and self.confidence != "low" and not self.model

    @property
    def is_block(self) -> bool:
        """Its fix treats a section or run as a whole, and so is made only by id."""
        return bool(self.fix and self.fix.parts) and not self.members

    @property
    def text(self) -> str:
        """The masked lines that it is about."""
        parts = self.fix.parts if self.fix else ()
        return "\n".join(part.old for part in parts if part.old not in ("", part.new)) or self.entry.text

    @property
    def spans(self) -> list[tuple[int, int]]:
        """The first and last line of each stretch that it is about, in its file."""
        if self.members:
            return [found.lines for found in self.members if found.file == self.file]
        parts = self.fix.parts if self.fix else ()
        return [(part.first, part.last) for part in parts if part.old not in ("", part.new)] or [self.lines]

    @property
    def file(self) -> str:
        return self.entry.file

    @property
    def lines(self) -> tuple[int, int]:
        return self.first or self.entry.first, self.last or self.entry.last


def finding_id(check: str, entry_id: str, variant: str = "") -> str:
    key = "\0".join(filter(None, (check, entry_id, variant)))
    return hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()[:8]


def cite_claim(claim: Claim) -> Citation:
    entry = claim.entry
    return Citation(entry.file, (entry.first, entry.last), quote_of(entry.body), claim.written)
