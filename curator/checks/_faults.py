"""What is wrong at places in an entry, made into one `dead-ref` finding for each faulty line."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, get_args

from curator.corvin.finding import ARCHIVE, Action, Finding, Fix, finding_id
from curator.corvin.verdict import Confidence
from curator.retrieval.passage import Citation
from curator.text.credentials import mask
from curator.workspace.entry import Entry


class Fault(NamedTuple):
    entry: Entry
    start: int
    """The offset of `old` in the entry's text."""
    old: str
    """The faulty words, as written."""
    confidence: Confidence
    message: str
    """One sentence. It is masked later, like the evidence and `new`."""
    evidence: tuple[Citation, ...] = ()
    new: str = ""
    """What to write in place of `old`; empty when that is not known."""
    is_safe: bool = False
    is_whole: bool = False
    """The entry says nothing else, so it can be archived."""
    cause: str = ""
    """Set for a lost path: see `LostPath`."""


@dataclass(frozen=True, slots=True)
class DeadRef(Finding):
    @property
    def id(self) -> str:
        """A line of a block keeps its id while the lines around it are mended."""
        return finding_id(self.check, self.file if self.variant else self.entry.id, self.variant)


@dataclass(frozen=True, slots=True)
class LostPath(DeadRef):
    cause: str = ""
    """The same for all that left one folder on one day, so that a report can group them."""


def line_findings(faults: Iterable[Fault], known: Collection[str]) -> Iterator[Finding]:
    """`known` are the credentials to mask."""
    by_line: dict[tuple[Entry, int], list[Fault]] = defaultdict(list)
    for fault in faults:
        by_line[fault.entry, fault.entry.text.count("\n", 0, fault.start)].append(fault)
    seen: Counter[tuple[str, str]] = Counter()
    for (entry, at), found in sorted(by_line.items(), key=lambda item: item[0][0].first + item[0][1]):
        variant = ""
        if entry.last > entry.first:
            text = entry.text.split("\n")[at].strip()
            seen[entry.file, text] += 1
            variant = f"{text}\0{seen[entry.file, text]}"
        yield _finding(found, min(entry.first + at, entry.last), variant, known)


def _finding(faults: list[Fault], line: int, variant: str, known: Collection[str]) -> Finding:
    worst = min(faults, key=lambda fault: get_args(Confidence).index(fault.confidence))
    shown = [fault for fault in faults if fault.confidence != "low" or worst.confidence == "low"]
    others = len({fault.message for fault in shown}) - 1
    more = f", and {others} more on this line {'is' if others == 1 else 'are'} wrong." if others else "."
    message = mask(worst.message.removesuffix(".") + more, known)
    cited = dict.fromkeys(each for fault in (worst, *shown) for each in fault.evidence)
    evidence = tuple(each._replace(quote=mask(each.quote, known)) for each in cited)
    fields = ("dead-ref", worst.entry, worst.confidence, message, evidence, _fix(shown, known), line, variant)
    if worst.cause:
        return LostPath(*fields, cause=mask(worst.cause, known), first=line)
    return DeadRef(*fields, first=line)


def _fix(faults: list[Fault], known: Collection[str]) -> Fix | None:
    entry = faults[0].entry
    text, limit = entry.text, len(entry.text)
    for fault in sorted(faults, key=lambda fault: -fault.start):
        end = fault.start + len(fault.old)
        if fault.new and end <= limit:
            text, limit = text[: fault.start] + mask(fault.new, known) + text[end:], fault.start
    if text == entry.text:
        return ARCHIVE if any(fault.is_whole for fault in faults) else None
    action: Action = "relink" if all(fault.cause for fault in faults if fault.new) else "update"
    return Fix(action, text, is_safe=all(fault.is_safe for fault in faults))
