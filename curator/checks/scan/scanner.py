"""Read a workspace, check every entry against the record, score it, and run the checks."""

import gc
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TypeVar

from curator.cache import use_verified_database
from curator.checks.check import CheckInput
from curator.checks.registry import CHECKS
from curator.checks.scan.decisions import with_decisions
from curator.checks.scan.learned_order import in_learned_order
from curator.checks.scan.ordering import in_order
from curator.checks.scan.overlaid import as_read, overlays_on, with_answered
from curator.checks.scan.staleness import scored_alone, with_staleness
from curator.checks.scan.verdict_cache import Verdicts
from curator.corvin.check import corvin_check
from curator.corvin.finding import Finding
from curator.corvin.judging.accepted import readings
from curator.corvin.judging.block_findings import with_reorganisations
from curator.corvin.judging.due import Backlog
from curator.corvin.judging.opinions import as_cleared, with_opinions
from curator.corvin.report import Assessment, Overlaid, Report
from curator.corvin.scoring.clock import Clock
from curator.corvin.scoring.decay import decay_of
from curator.corvin.scoring.score import Score
from curator.corvin.verdict import Verdict
from curator.errors import CuratorError
from curator.retrieval.index import Index
from curator.retrieval.indexing import Progress, refresh_index
from curator.retrieval.lookup import find_passages
from curator.retrieval.passage import Citation
from curator.retrieval.reader import SCHEMA, index_path
from curator.text.dated_names import date_in_name
from curator.text.terms import terms
from curator.workspace import Workspace, WorkspaceFile
from curator.workspace.claims import Claim, read_claim
from curator.workspace.entry import Document, Entry
from curator.workspace.history import History
from curator.workspace.history.snapshots import Snapshots
from curator.workspace.journal import Journal, JournalError
from curator.workspace.journal.decisions import read_decisions
from curator.workspace.journal.overlays import Placed
from curator.workspace.journal.reorganisations import read_reorganisations
from curator.workspace.loading import load_document
from curator.workspace.strays import misnamed_files, unread_diaries
from curator.workspace.tracked import TrackedFiles

T = TypeVar("T")


def scan(
    workspace: Workspace, today: date, progress: Progress | None = None, *, findings_only: bool = False
) -> Report:
    """No finding rests on the verdict of a diary's entry, so `findings_only` leaves those unchecked."""
    return _with_scanner(workspace, today, progress, lambda scanner: scanner.report(findings_only))


def inspect(workspace: Workspace, today: date, file_name: str, line: int) -> tuple[Assessment, list[Finding]]:
    """The entry on this line of any file, with its findings."""
    file = workspace.file(file_name)
    if file is None:
        raise CuratorError(f"{file_name} is not a memory file, diary or note of {workspace.root}")

    def look(scanner: _Scanner) -> tuple[Assessment, list[Finding]]:
        report = scanner.report()
        findings = [
            f
            for f in report.findings
            if f.file == file.name and any(first <= line <= last for first, last in f.spans)
        ]
        for assessment in report.entries:
            if assessment.claim.entry.file == file.name and assessment.claim.entry.holds(line):
                return assessment, findings
        for claim in scanner.claims(file, scanner.load(file)):
            if claim.entry.holds(line):
                return scored_alone(
                    scanner.assess(claim, corvin_check(claim, scanner.index)), today
                ), findings
        raise CuratorError(f"{file.name} has no entry on line {line}")

    return _with_scanner(workspace, today, None, look)


def search(
    workspace: Workspace, today: date, text: str, limit: int, progress: Progress | None = None
) -> list[Citation]:
    def look(scanner: _Scanner) -> list[Citation]:
        hits = find_passages(scanner.index, workspace, text, limit, scanner.progress)
        return [hit.passage.cite_terms(terms(text)) for hit in hits]

    return _with_scanner(workspace, today, progress, look)


def with_index(workspace: Workspace, today: date, work: Callable[[Index], T]) -> T:
    """Bring the index up to date, and use it."""
    return _with_scanner(workspace, today, None, lambda scanner: work(scanner.index))


def _with_scanner(
    workspace: Workspace, today: date, progress: Progress | None, work: Callable[["_Scanner"], T]
) -> T:
    tell = progress or (lambda step, done, total: None)
    tell("Reading history", 0, 1)
    with _without_collection(), History.load(workspace.root, workspace.usual_cache_dir, today) as history:

        def run(database: sqlite3.Connection) -> T:
            index = refresh_index(database, workspace, history, tell)
            # One snapshot throughout, whatever another process indexes meanwhile.
            database.execute("BEGIN")
            return work(
                _Scanner(workspace, history, index, Clock(today, history.active_days | index.days()), tell)
            )

        return use_verified_database(index_path(workspace.cache_dir), SCHEMA, run)


@contextmanager
def _without_collection() -> Iterator[None]:
    """A scan makes millions of objects and hardly a cycle, so looking for cycles would only slow it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            # This marks them all as old. Otherwise the very next collection would visit each.
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()


@dataclass(slots=True)
class _Scanner:
    workspace: Workspace
    history: History
    index: Index
    clock: Clock
    progress: Progress
    journal: Journal = field(init=False)
    tracked: TrackedFiles = field(init=False)

    def __post_init__(self) -> None:
        self.journal = Journal(self.workspace)
        self.tracked = TrackedFiles(self.workspace)

    def report(self, findings_only: bool = False) -> Report:
        static = {file.name: self.load(file) for file in self.workspace.static}
        overlays = overlays_on(static, self.journal)
        # A memory cannot confirm itself, nor can a copy of it under another name.
        copies = self.index.copies_of(entry.body for each in static.values() for entry in each.entries)
        self.index.leave_out(copies)
        verdicts = Verdicts(self.index)
        on_disk = self._report(static, {}, verdicts, findings_only=True) if overlays else None
        report = self._report(static, overlays, verdicts, findings_only)
        verdicts.save()
        return with_answered(report, on_disk) if on_disk else report

    def _report(
        self,
        static: dict[str, Document],
        overlays: dict[str, list[Placed]],
        verdicts: Verdicts,
        findings_only: bool,
    ) -> Report:
        workspace, today = self.workspace, self.clock.today
        diaries = {file.name: self.load(file) for file in self._diaries_in_prompt()}
        documents = static | diaries
        claims: list[Claim] = []
        overlaid: dict[Entry, Overlaid] = {}
        for done, (name, document) in enumerate(documents.items()):
            self.progress("Tracing entries", done, len(documents))
            if file := workspace.file(name):
                own = self.claims(file, document)
                if name in overlays:
                    own, origins = as_read(own, document, file.role, overlays[name], today)
                    overlaid |= origins
                claims += own
        assessed = {}
        for done, claim in enumerate(claims):
            self.progress("Checking entries", done, len(claims))
            is_spared = findings_only and claim.entry.file in diaries
            verdict = Verdict("unchecked") if is_spared else verdicts.of(claim)
            # A file's time says only when it was last saved; the conversation says when this was learned.
            if claim.lineage.weak and verdict.first_said and verdict.first_said < claim.written:
                claim.written, claim.lineage = (
                    verdict.first_said,
                    replace(claim.lineage, written=verdict.first_said),
                )
                verdict = verdicts.of(claim)
            assessed[claim] = self.assess(claim, verdict)
        given = CheckInput(
            workspace,
            today,
            static,
            [claim for claim in claims if claim.entry.file in static and claim.entry.form != "heading"],
            {claim: assessment.verdict for claim, assessment in assessed.items()},
            {claim: assessment.decay for claim, assessment in assessed.items()},
            self.history,
            self.index,
            self.tracked,
            [claim for claim in claims if claim.entry.file in static and claim.entry.form == "heading"],
        )
        enabled = [check for name, check in CHECKS.items() if name not in workspace.settings.disabled_checks]
        findings = [finding for check in enabled for finding in check.run(given)]
        entries = [each for each in assessed.values() if each.claim.entry.form != "heading"]
        problems = [
            *workspace.problems,
            *misnamed_files(workspace),
            *unread_diaries(workspace),
            *(p for d in static.values() for p in d.problems),
            *self.index.problems(),
            *given.problems,
        ]
        weakness = self.history.weakness
        report = Report(
            workspace,
            today,
            documents,
            entries,
            in_order(entries, findings),
            problems,
            weakness,
            len(workspace.sources),
            self.index.size,
            transcripts=self.index.transcript_counts(),
            overlaid=overlaid,
            known_credentials=self.index.known_credentials,
        )
        report = self._as_judged(report)
        return in_learned_order(with_staleness(with_decisions(report)), self.journal)

    def _as_judged(self, report: Report) -> Report:
        try:
            said, answers = readings(report, self.journal)
            proposals = read_reorganisations(self.journal)
        except JournalError:
            # Reading the decisions, which comes next, reports it.
            said, answers, proposals = {}, [], []
        report = with_opinions(report, said, self.index)
        if proposals:
            report = with_reorganisations(report, proposals, read_decisions(self.journal))
        if said:
            report = replace(report, findings=in_order(report.entries, report.findings))
        due = {
            each.claim: each.why for each in Backlog(answers, self.index, report.as_of).due(report.entries)
        }
        entries = [
            replace(a, is_unread=a.claim in due, has_news=due.get(a.claim) == "news") for a in report.entries
        ]
        return replace(report, entries=list(map(as_cleared, entries)))

    def load(self, file: WorkspaceFile) -> Document:
        return load_document(file, self.index.known_credentials)

    def claims(self, file: WorkspaceFile, document: Document) -> list[Claim]:
        snapshots, known = Snapshots.of(self.journal, file.name), self.index.known_credentials
        lineages = self.history.lineages(file.path, document, file.syntax, known, snapshots)
        entries, title = document.entries + document.headings, document.title
        day = date_in_name(file.name) if file.role == "diary" else None
        return [
            read_claim(entry, file.role, lineage, day, title)
            for entry, lineage in zip(entries, lineages, strict=True)
        ]

    def assess(self, claim: Claim, verdict: Verdict) -> Assessment:
        """Staleness comes last, since findings, opinions and decisions bear on it."""
        return Assessment(claim, verdict, Score(), decay_of(claim, verdict, self.clock))

    def _diaries_in_prompt(self) -> list[WorkspaceFile]:
        dated = ((file, date_in_name(file.name)) for file in self.workspace.sources if file.role == "diary")
        return [
            file
            for file, day in dated
            if day and 0 <= (self.clock.today - day).days < self.workspace.diary_days
        ]
