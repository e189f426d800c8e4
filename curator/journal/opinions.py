"""What models have said of entries, as the journal has it."""

from typing import NamedTuple

from curator.journal.decisions import field
from curator.journal.lines import Record
from curator.journal.store import Journal

FAULTS = ("outdated", "conflict", "expired")
VERDICTS = (*FAULTS, "holds")


class Opinion(NamedTuple):
    """An answer that passed the checks. All text is masked."""

    model: str
    day: str
    file: str
    entry: str
    """Its id, which changes with its words."""
    packet: str
    verdict: str
    sure: bool = False
    reason: str = ""
    source: str = ""
    """The file that the quote is from."""
    mark: str = ""
    """Of the whole passage or entry that holds the quote."""
    quote: str = ""
    fix: str | None = None
    """The entry's new words, without its list marker; empty to archive it."""

    @property
    def in_words(self) -> str:
        return f"{self.verdict}, says {self.model} ({self.day}). {self.reason}".rstrip()


def keep_opinion(journal: Journal, opinion: Opinion) -> None:
    journal.append("opinion", **opinion._asdict())


def read_opinions(journal: Journal) -> list[Opinion]:
    """Oldest first."""
    opinions = map(_opinion, journal.records("opinion"))
    return [each for each in opinions if each.verdict in VERDICTS and each.model]


def _opinion(record: Record) -> Opinion:
    texts: Record = {key: field(record, key, "") for key in Opinion._fields}
    fix = record.get("fix")
    texts.update(sure=record.get("sure") is True, fix=fix if isinstance(fix, str) else None)
    return Opinion(**texts)
