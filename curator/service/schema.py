"""Results as JSON data. Scripts rely on these keys: add to them, and change none."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from typing import TYPE_CHECKING

from curator.checks.check import Check
from curator.corvin.finding import Finding, Part
from curator.corvin.report import Assessment, Report
from curator.corvin.scoring.score import Score
from curator.retrieval.passage import Citation
from curator.workspace.history.lineage import Lineage

if TYPE_CHECKING:
    from curator.edits.handoff import Handoff
    from curator.edits.results import Diff, Operation, Result

SCHEMA = 1
MOST_EVIDENCE = 8
_OPINION_KEYS = ("model", "day", "verdict", "sure", "reason")

Data = dict[str, object]


def report_data(report: Report) -> Data:
    return {
        "schema": SCHEMA,
        "as_of": _day(report.as_of),
        "entries": [
            assessment_data(each) | {"pinned": each.claim.entry.id in report.pinned}
            for each in report.entries
        ],
        "findings": [finding_data(finding) for finding in report.findings],
        "queue": [_decision_data(found) for found in report.queue],
        "worth_a_look": [_look_data(each) for each in report.worth_a_look],
        "ranker": report.trial.state if report.trial else "too-few-labels",
        "set_aside": [{"id": each.finding.id, "why": each.why} for each in report.set_aside],
        "problems": [problem._asdict() for problem in report.problems],
        "weak_dates": report.weak_dates or None,
        "summary": {
            "files": list(report.documents),
            "entries": len(report.entries),
            "unread": report.unread,
            "set_aside": Counter(each.why for each in report.set_aside),
            "sources": report.sources,
            "passages": report.passages,
            "transcripts": report.transcripts._asdict(),
            "verdicts": Counter(assessment.verdict.name for assessment in report.entries),
            "checks": Counter(finding.check for finding in report.findings),
            "confidence": Counter(finding.confidence for finding in report.findings),
        },
    }


def _decision_data(found: Finding) -> Data:
    return {"id": found.id, "findings": [each.id for each in (*(found.members or [found]), *found.absorbed)]}


def inspection_data(assessment: Assessment, findings: Iterable[Finding]) -> Data:
    return {
        "schema": SCHEMA,
        "entry": assessment_data(assessment),
        "history": history_data(assessment.claim.lineage),
        "findings": [finding_data(finding) for finding in findings],
    }


def search_data(results: Iterable[Citation]) -> Data:
    return {"schema": SCHEMA, "results": citations_data(results)}


def checks_data(checks: Iterable[Check]) -> Data:
    return {
        "schema": SCHEMA,
        "checks": [
            {"name": check.name, "summary": check.summary, "explanation": check.explanation}
            for check in checks
        ],
    }


def assessment_data(assessment: Assessment) -> Data:
    claim, entry, opinion = assessment.claim, assessment.claim.entry, assessment.opinion
    return {
        "id": entry.id,
        "file": entry.file,
        "lines": [entry.first, entry.last],
        "text": entry.text,
        "kind": claim.kind,
        "written": _day(claim.written),
        "staleness": assessment.staleness.value,
        "decay": assessment.decay.value,
        "verdict": assessment.verdict.name,
        "opinion": opinion and {key: getattr(opinion, key) for key in _OPINION_KEYS},
        "unread": assessment.is_unread,
        "evidence": citations_data(assessment.verdict.evidence[:MOST_EVIDENCE]),
        "reasons": {"staleness": _reasons(assessment.staleness), "decay": _reasons(assessment.decay)},
    }


def finding_data(finding: Finding) -> Data:
    fix = finding.fix
    return {
        "id": finding.id,
        "check": finding.check,
        "file": finding.file,
        "lines": list(finding.lines),
        "entry": finding.entry.id,
        "confidence": finding.confidence,
        "message": finding.message,
        "model": finding.model or None,
        "evidence": citations_data(finding.evidence),
        "fix": fix
        and {"action": fix.action, "text": fix.text, "target": fix.target or None, "safe": finding.is_safe},
    } | ({"parts": list(map(_part_data, fix.parts))} if fix and fix.parts else {})


def _part_data(part: Part) -> Data:
    return {"lines": [part.first, part.last], "old": part.old, "new": part.new}


def citations_data(citations: Iterable[Citation]) -> list[Data]:
    return [
        {"file": cited.file, "lines": list(cited.lines), "quote": cited.quote, "date": _day(cited.date)}
        | ({"session": cited.session, "speaker": cited.speaker} if cited.session else {})
        for cited in citations
    ]


def history_data(lineage: Lineage) -> list[Data]:
    return [
        {"date": _day(step.day), "commit": step.commit or None, "change": step.change, "text": step.text}
        for step in lineage.revisions
    ]


def _look_data(assessment: Assessment) -> Data:
    entry, note = assessment.claim.entry, assessment.later_note
    return {
        "entry": entry.id,
        "file": entry.file,
        "lines": [entry.first, entry.last],
        "staleness": assessment.staleness.value,
        "note": note and citations_data([note])[0],
    }


def _reasons(score: Score) -> list[Data]:
    return [{"text": reason.text, "weight": round(reason.weight, 3)} for reason in score.reasons]


def _day(day: date | None) -> str | None:
    return day.isoformat() if day else None


def result_data(result: "Result") -> Data:
    outcomes = [
        {
            "id": each.id,
            "status": each.status,
            "file": each.file or None,
            "line": each.line or None,
            "message": each.message,
            "operation": each.operation or None,
            "diffs": _diffs(each.diffs),
        }
        for each in result.outcomes
    ]
    return {
        "schema": SCHEMA,
        "dry_run": result.dry_run,
        "outcomes": outcomes,
        "notes": list(result.notes),
        "commits": list(result.commits),
    }


def log_data(listed: "Iterable[tuple[Operation, tuple[Diff, ...]]]") -> Data:
    operations = [
        {
            "id": each.id,
            "batch": each.batch,
            "time": each.time.isoformat(),
            "kind": each.kind,
            "state": each.state,
            "source": each.source,
            "file": each.file,
            "line": each.line,
            "summary": each.summary,
            "old": each.old,
            "new": each.new,
            "diffs": _diffs(diffs),
        }
        for each, diffs in listed
    ]
    return {"schema": SCHEMA, "operations": operations}


def handoff_data(handoff: "Handoff") -> Data:
    overlays = [
        {"operation": each.id, "file": each.file, "action": each.action, "old": each.old, "new": each.new}
        for each in handoff.overlays
    ]
    return {"schema": SCHEMA, "overlays": overlays, "request": handoff.request}


def _diffs(diffs: "Iterable[Diff]") -> list[dict[str, str]]:
    return [diff._asdict() for diff in diffs]
