"""Put the findings in the order that the owner's decisions have taught, if it is the better one."""

from dataclasses import replace

from curator.checks.ranker.features import FindingFeatures, is_high
from curator.checks.ranker.holdout import hold_out, recent
from curator.checks.ranker.labels import OWNERS, may_have_owners_labels, read_labels
from curator.checks.ranker.model import train
from curator.corvin.finding import Finding
from curator.corvin.report import Assessment, Report
from curator.workspace.journal import Journal, JournalError


def in_learned_order(report: Report, journal: Journal) -> Report:
    try:
        if not report.findings or not may_have_owners_labels(journal):
            return report
        static = {file.name for file in report.workspace.static}
        labels = recent(read_labels(journal, static))
    except JournalError:
        # The report already has this among its problems.
        return report
    trial = hold_out(labels, OWNERS)
    if trial.state != "learned":
        return replace(report, trial=trial)
    ranker, assessed = train(labels), {each.claim.entry: each for each in report.entries}
    findings = sorted(
        report.findings, key=lambda found: ranker.rank(_features(found, assessed.get(found.entry), static))
    )
    return replace(report, findings=findings, trial=trial)


def _features(finding: Finding, assessed: Assessment | None, static: set[str]) -> FindingFeatures:
    file, action = finding.file, finding.fix.action if finding.fix else ""
    features = FindingFeatures(
        finding.check, finding.confidence, file, finding.lines[0], file not in static, action
    )
    if assessed is None:
        return features
    return features._replace(
        kind=assessed.claim.kind,
        verdict=assessed.verdict.name,
        is_stale=is_high(assessed.staleness.value),
        is_faded=is_high(assessed.decay.value),
    )
