"""Read the journal as labels: who held which finding to be right or wrong."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from curator.checks import proposed
from curator.checks.ranker.features import FindingFeatures, features_in
from curator.corvin.finding import finding_id
from curator.workspace.journal import Journal, Record
from curator.workspace.journal.decisions import Decision, field, read_decisions
from curator.workspace.journal.opinions import FAULTS, UNTRUE, VERDICTS

SOURCES = ("person", "agent", "implicit", "simulated", "bootstrap")
OWNERS = ("person", "implicit")
"""The sources that say what the owner wants."""

_RULES_SAY = {"high": True, "low": False}
_REMOVALS = ("archive", "merge")


class Label(NamedTuple):
    finding: str
    source: str
    accepted: bool
    batch: str
    """Shared by the labels of one command, or of one sitting at a file."""
    subjects: frozenset[str]
    """The entry's id and its wordings. Labels that share one are about the same entry."""
    features: FindingFeatures


def may_have_owners_labels(journal: Journal) -> bool:
    return bool(journal.records("edit", "overlay", "reject", "pin", "label"))


def proposals_in(record: Record) -> list[Record]:
    return [each for each in field(record, "findings", []) if isinstance(each, dict) and finding_of(each)]


def finding_of(record: Record) -> str:
    return field(field(record, "finding", {}), "id", "")


def read_labels(journal: Journal, static: Collection[str]) -> list[Label]:
    """Each source's last word on each finding, oldest first. `static` names the static files."""
    reader = _Reader(read_decisions(journal), static)
    for record in journal.records():
        reader.read(record)
    return list(reader.labels.values())


def last_words(labels: Iterable[Label]) -> list[Label]:
    """One label for each finding: the latest."""
    return list({label.finding: label for label in labels}.values())


def batch_weights(labels: list[Label]) -> list[float]:
    """Nine fixes accepted with one key had less thought than nine accepted singly, and count as three."""
    sizes = Counter(label.batch for label in labels)
    return [sizes[label.batch] ** -0.5 for label in labels]


class _Reader:
    def __init__(self, decisions: list[Decision], static: Collection[str]) -> None:
        self.labels: dict[tuple[str, str], Label] = {}
        self._decisions = {each.id: each for each in decisions}
        self._static = static
        self._open: dict[str, Record] = {}

    def read(self, record: Record) -> None:
        source, batch = field(record, "source", ""), field(record, "batch", record["id"])
        if record["type"] == "queue":
            self._read_proposals(record)
        elif record["type"] == "label" and isinstance(record.get("accepted"), bool):
            self._add(record, source, record["accepted"], batch)
        elif record["type"] == "proposal" and isinstance(record.get("new"), str):
            self._add(self._backed_by(record), "agent", True, batch)
        elif record["type"] == "opinion" and record.get("verdict") in VERDICTS:
            for about in self._doubts_behind(record):
                self._add(about, "simulated", record["verdict"] in FAULTS, batch)
        elif (decision := self._decisions.get(record["id"])) and decision.state != "undone":
            for about, accepted in self._judged_by(decision):
                self._add(about, source, accepted, batch)

    def _read_proposals(self, record: Record) -> None:
        for key in field(record, "closed", []):
            self._open.pop(str(key), None)
        for proposal in proposals_in(record):
            key = finding_of(proposal)
            self._open[key] = proposal
            # The entry is back, so it had only been away: on another branch, say.
            if (earlier := self.labels.get((key, "implicit"))) and earlier.accepted:
                del self.labels[key, "implicit"]
            accepted = _RULES_SAY.get(field(proposal["finding"], "confidence", ""))
            if accepted is not None:
                self._add(proposal, "bootstrap", accepted, record["id"])

    def _backed_by(self, proposal: Record) -> Record:
        """The finding that an agent's proposal answers, or else the one that it becomes."""
        key = finding_id(proposed.NAME, field(proposal, "entry", ""), proposal["new"])
        action = "update" if proposal["new"] else "archive"
        own = {"id": key, "check": proposed.NAME, "confidence": "medium", "action": action}
        return self._open.get(field(proposal, "answers", "")) or proposal | {"finding": own}

    def _doubts_behind(self, opinion: Record) -> list[Record]:
        """As the rules had them before the model spoke, or the features would give its answer away."""
        entry = field(opinion, "entry", "")
        same = (opinion["verdict"],) if opinion["verdict"] in ("duplicate", "noise") else UNTRUE
        queued = [each for each in self._proposed_for(entry) if each["finding"].get("check") in same]
        key = finding_id(opinion["verdict"] if opinion["verdict"] in FAULTS else same[0], entry)
        unreported = {"id": key, "check": same[0], "confidence": "low"}
        return queued or [{"file": opinion.get("file"), "entry": entry, "finding": unreported}]

    def _judged_by(self, decision: Decision) -> Iterator[tuple[Record, bool]]:
        is_fix = decision.kind in ("edit", "overlay")
        if is_fix and decision.finding.get("check") == "manual":
            yield from ((each, True) for each in self._proposed_for(decision.entry))
        elif is_fix or decision.kind == "reject":
            yield decision.record, is_fix
        elif decision.kind == "pin":
            for each in self._proposed_for(decision.entry):
                if each["finding"].get("action") in _REMOVALS:
                    yield each, False
        elif decision.kind == "undo":
            # To undo one's own decision may be to mend a slip. To undo another's fix is to refuse it.
            undone = self._decisions.get(field(decision.record, "of", ""))
            is_anothers = undone and undone.record.get("source") != decision.record.get("source")
            if undone and is_anothers and undone.kind in ("edit", "overlay"):
                yield undone.record, False

    def _proposed_for(self, entry: str) -> list[Record]:
        return [each for each in self._open.values() if each.get("entry") == entry]

    def _add(self, about: Record, source: str, accepted: bool, batch: str) -> None:
        key, features = finding_of(about), features_in(about, self._static)
        if key and features and source in SOURCES:
            texts = (field(about, name, "") for name in ("entry", "old", "new"))
            subjects = frozenset(filter(None, (*texts, field(about["finding"], "proposed", ""))))
            self.labels.pop((key, source), None)
            self.labels[key, source] = Label(key, source, accepted, batch, subjects, features)
