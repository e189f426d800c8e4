"""Keep what was proposed, and notice when the owner makes a fix by hand or takes one back by hand."""

from collections.abc import Iterator
from functools import cache

from curator.checks.ranker.labels import finding_of, proposals_in
from curator.corvin.finding import Finding
from curator.corvin.report import Report
from curator.edits.diffing import Diffs
from curator.edits.targets import Describer
from curator.text.decoding import decode
from curator.text.plain import plain, split_lines
from curator.text.terms import terms
from curator.workspace.journal import Journal, Record
from curator.workspace.journal.decisions import Decision, field, read_decisions, standing
from curator.workspace.journal.store import new_id
from curator.workspace.loading import read_file

_ABOUT = ("file", "line", "entry", "old", "assessment")
_OF_FINDING = ("id", "check", "confidence", "action", "proposed")
# A file that lost more than this was emptied or written anew, which says nothing of any one entry.
_MOST_LOST = 0.5

_Lines = set[tuple[str, str, str]]
"""Lines of a diff: the file, the sign and the text."""


def record_implicit_labels(report: Report) -> int:
    """Journal what was done by hand since the last call, and what is proposed now. Returns the new labels.

    The report must hold all the findings of its scan. Raises CuratorError or OSError if it cannot write.
    """
    journal = Journal(report.workspace)
    present = {each.id: each for each in (*(aside.finding for aside in report.set_aside), *report.findings)}
    if not present and not journal.records("queue"):
        return 0
    with journal.locked():
        by_hand, waiting = _HandEdits(report, journal), _open_proposals(journal)
        closed = [key for key in waiting if key not in present]
        labels = [_label(waiting[key][1], True) for key in closed if by_hand.was_made(*waiting[key])]
        labels += [_label(each.record, False) | {"of": each.id} for each in by_hand.taken_back(set(present))]
        batches = {label["file"]: new_id() for label in labels}
        for label in labels:
            journal.append("label", source="implicit", batch=batches[label["file"]], **label)
        unfit = set(filter(journal.why_unfit_for, {found.file for found in present.values()}))
        joined = (found for key, found in present.items() if key not in waiting and found.file not in unfit)
        new = list(map(by_hand.proposal, joined))
        if new or closed:
            journal.append("queue", day=str(report.as_of), findings=new, closed=closed)
    return len(labels)


def _open_proposals(journal: Journal) -> dict[str, tuple[int, Record]]:
    """By finding, each with its position in the journal."""
    waiting: dict[str, tuple[int, Record]] = {}
    for at, record in enumerate(journal.records()):
        if record["type"] == "queue":
            for key in field(record, "closed", []):
                waiting.pop(str(key), None)
            waiting |= {finding_of(each): (at, each) for each in proposals_in(record)}
        elif record["type"] == "label" and record.get("source") == "implicit" and record.get("accepted"):
            # The call that wrote this may have been killed before it closed the proposal.
            waiting.pop(finding_of(record), None)
    return waiting


def _described(record: Record) -> Record:
    finding = field(record, "finding", {})
    about = {"file": field(record, "file", "")}
    about |= {key: record[key] for key in _ABOUT[1:] if key in record}
    return about | {"finding": {key: finding.get(key) for key in _OF_FINDING}}


def _label(record: Record, accepted: bool) -> Record:
    return _described(record) | {"accepted": accepted}


class _HandEdits:
    def __init__(self, report: Report, journal: Journal) -> None:
        self._report, self._journal = report, journal
        self._describe = Describer(report, "bootstrap")
        self._position = {record["id"]: at for at, record in enumerate(journal.records())}
        decisions = read_decisions(journal)
        self._ours = [each for each in decisions if each.state != "undone" and "diffs" in each.record]
        self._entries = cache(self._read_entries)
        self._changed_lines = cache(self._read_changed_lines)

    def proposal(self, finding: Finding) -> Record:
        proposal = _described(self._describe.finding(finding))
        if fix := finding.fix:
            file = fix.target if fix.action == "promote" else finding.file
            alike = self._alike(file, proposal)
            proposal["watch"] = {"file": file, "entries": len(self._entries(file)), "alike": alike}
        return proposal

    def was_made(self, since: int, proposal: Record) -> bool:
        watched, old = field(proposal, "watch", {}), field(proposal, "old", "")
        file, text = field(watched, "file", ""), field(field(proposal, "finding", {}), "proposed", "")
        if file not in self._report.documents:
            return False
        now, before = self._alike(file, proposal), field(watched, "alike", 0)
        if text:
            is_made = now > before
        else:
            is_rewritten = len(self._entries(file)) < field(watched, "entries", 0) * (1 - _MOST_LOST)
            is_made = now < before and not is_rewritten
        change = _signed(file, "+", text) if text else _signed(file, "-", old)
        return is_made and not self._we_made(change, since, finding_of(proposal))

    def taken_back(self, present: set[str]) -> Iterator[Decision]:
        """The applied fixes whose finding is back, along with the text that it was about."""
        labelled = {field(record, "of", "") for record in self._journal.records("label")}
        latest = {finding_of(each.record): each for each in standing(self._ours, "edit")}
        for key, edit in latest.items():
            if key in present and edit.id not in labelled and self._is_as_before(edit):
                change = _signed(edit.file, "+", edit.old) if edit.old else _signed(edit.file, "-", edit.new)
                if not self._we_made(change, self._position[edit.id], key):
                    yield edit

    def _is_as_before(self, edit: Decision) -> bool:
        """By the file as it is now, since the fix may have been applied after the scan."""
        file, steps = self._report.workspace.file(edit.file), field(edit.record, "files", [])
        step = next(
            (each for each in steps if isinstance(each, dict) and each.get("name") == edit.file), None
        )
        if file is None or step is None:
            return False
        kept = (self._journal.get(step.get(side)) or b"" for side in ("before", "after"))
        texts = *(decode(data).text for data in kept), read_file(file).text
        before, after, now = (_copies(edit.old or edit.new, text) for text in texts)
        return now == before != after

    def _we_made(self, change: _Lines, since: int, finding: str) -> bool:
        """A fix of one finding can settle another, as when an item takes its children to the archive."""
        return any(
            finding_of(each.record) == finding or change & self._changed_lines(at)
            for at, each in enumerate(self._ours)
            if self._position[each.id] > since
        )

    def _alike(self, file: str, proposal: Record) -> int:
        """How many entries say what the fix would; for a removal, how many resemble the entry."""
        finding = field(proposal, "finding", {})
        old = "" if finding.get("action") == "promote" else plain(field(proposal, "old", ""))
        new = plain(field(finding, "proposed", ""))
        before, after = frozenset(terms(old)), frozenset(terms(new))
        entries = self._entries(file)
        if not new:
            return sum(body == old or _has_most(words, before) for body, words in entries)
        added, dropped, kept = after - before, before - after, before & after
        return sum(
            body == new
            or bool(
                added and added <= words and dropped.isdisjoint(words) and _has_most(words, kept or added)
            )
            for body, words in entries
        )

    def _read_entries(self, file: str) -> list[tuple[str, frozenset[str]]]:
        document = self._report.documents.get(file)
        bodies = (plain(entry.text) for entry in (document.entries if document else ()))
        return [(body, frozenset(terms(body))) for body in bodies]

    def _read_changed_lines(self, at: int) -> _Lines:
        diffs = Diffs.load(self._journal, self._ours[at].record).forward
        return {(diff.file, line[:1], line[1:].strip()) for diff in diffs for line in split_lines(diff.text)}


def _signed(file: str, sign: str, text: str) -> _Lines:
    return {(file, sign, line.strip()) for line in split_lines(text) if line.strip()}


def _has_most(words: frozenset[str], wanted: frozenset[str]) -> bool:
    return 2 * len(words & wanted) > len(wanted)


def _copies(entry: str, text: str) -> int:
    wanted, lines = ([line.strip() for line in split_lines(each)] for each in (entry, text))
    return sum(lines[at : at + len(wanted)] == wanted for at, line in enumerate(lines) if line == wanted[0])
