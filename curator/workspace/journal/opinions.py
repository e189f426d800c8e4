"""What judges have said of entries, and what they were shown, as the journal has it."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from curator.workspace.journal.decisions import field
from curator.workspace.journal.lines import Record
from curator.workspace.journal.reorganisations import Reorganisation
from curator.workspace.journal.store import Journal

UNTRUE = ("outdated", "conflict", "expired", "dead-ref")
FAULTS = (*UNTRUE, "duplicate", "noise")
VERDICTS = (*FAULTS, "holds")


class Opinion(NamedTuple):
    """An item of an answer that passed the checks. All text is masked."""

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
    """Of the whole passage or entry that holds the quote. For `holds`, of the findings that it dismisses."""
    quote: str = ""
    fix: str | None = None
    """The entry's new words, without its list marker; empty to archive it."""
    says: str = ""
    """The faulty words of the entry. Opinions of release e96d56d have none, and count for less."""
    dropped: str = ""
    """Why its fix was not kept."""
    under: str = ""
    """A mark of a faulty entry's heading or parent item."""

    @property
    def in_words(self) -> str:
        return f"{self.verdict}, says {self.model} ({self.day}). {self.reason}".rstrip()


class Answered(NamedTuple):
    """A packet that a judge has answered."""

    model: str
    day: str
    packet: str
    entries: dict[str, str]
    """Those that it checked: each id, with a mark of where the entry stood."""
    refused: list[str]
    """The ids of the entries on which its answer failed the checks."""
    notes: list[str]
    """Marks of the passages that it saw."""
    files: list[str]
    """Marks of the record's files as they were then, but for those that an earlier packet lists."""
    code: dict[str, dict[str, str]] | None = None
    """By entry, the repository's files that bore on it, each with a mark. None if no code was allowed."""
    afresh: bool = False
    """It was a first reading of its files, or `--again`."""


def keep_answer(
    journal: Journal, answered: Answered, opinions: list[Opinion], blocks: Iterable[Reorganisation] = ()
) -> None:
    """The packet comes last, so that after a crash its entries are asked about again."""
    with journal.locked():
        listed = {mark for each in read_answered(journal) for mark in each.files}
        for opinion in opinions:
            journal.append("opinion", **opinion._asdict())
        for block in blocks:
            journal.append("reorganisation", **block._asdict())
        new = [mark for mark in answered.files if mark not in listed]
        journal.append("answered", **answered._replace(files=new)._asdict())


def read_answered(journal: Journal) -> list[Answered]:
    """Oldest first."""
    return list(map(_answered, journal.own_records("answered")))


def latest_opinions(journal: Journal) -> dict[str, list[Opinion]]:
    """By entry: each judge's last word, latest first. An entry that it checked and did not list holds."""
    said: dict[str, dict[str, list[Opinion]]] = defaultdict(dict)
    listed = set[tuple[str, str, str]]()

    def note(opinion: Opinion) -> None:
        earlier = said[opinion.entry].pop(opinion.model, [])
        # One answer can fault several lines of an entry.
        is_same_answer = (opinion.model, opinion.packet, opinion.entry) in listed
        others = [each for each in earlier if is_same_answer and each.says != opinion.says]
        said[opinion.entry][opinion.model] = [*others, opinion]

    for record in journal.own_records("opinion", "answered"):
        if record["type"] == "answered":
            model, day, packet, entries, *_ = _answered(record)
            for entry in entries:
                if (model, packet, entry) not in listed:
                    holds = Opinion(model, day, "", entry, packet, "holds")
                    last = said[entry].get(model, [holds])[0]
                    # A finding that it has dismissed is not shown again, so silence upholds the dismissal.
                    note(last._replace(day=day, packet=packet) if last.verdict == "holds" else holds)
            listed.clear()
        elif (opinion := _opinion(record)).verdict in VERDICTS and opinion.model:
            note(opinion)
            listed.add((opinion.model, opinion.packet, opinion.entry))
    return {entry: list(chain(*reversed(by_model.values()))) for entry, by_model in said.items()}


def _answered(record: Record) -> Answered:
    model, day, packet = (field(record, key, "") for key in ("model", "day", "packet"))
    refused, notes, files = (list(map(str, field(record, key, []))) for key in ("refused", "notes", "files"))
    code = {entry: paths for entry, paths in field(record, "code", {}).items() if isinstance(paths, dict)}
    entries, afresh = field(record, "entries", {}), record.get("afresh") is True
    return Answered(model, day, packet, entries, refused, notes, files, code or None, afresh)


def _opinion(record: Record) -> Opinion:
    texts: Record = {key: field(record, key, "") for key in Opinion._fields}
    fix = record.get("fix")
    texts.update(sure=record.get("sure") is True, fix=fix if isinstance(fix, str) else None)
    return Opinion(**texts)
