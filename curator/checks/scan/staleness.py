"""Give each entry its staleness, once the findings, the judges and the owner have had their say."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date

from curator.corvin.finding import Finding
from curator.corvin.grouping import surviving_lines
from curator.corvin.report import Assessment, Report
from curator.corvin.scoring.features import features_of
from curator.corvin.scoring.score import Reason
from curator.corvin.scoring.staleness import JUDGED_FAULTY, JUDGED_SOUND, staleness_of
from curator.corvin.verdict import Verdict
from curator.workspace.claims import Claim
from curator.workspace.entry import Entry

_STALE = ("outdated", "conflict", "expired", "dead-ref", "noise")


def with_staleness(report: Report) -> Report:
    standing = [*report.findings, *(each.finding for each in report.set_aside if each.why != "rejected")]
    faults = faults_of(each for found in standing for each in _by_entry(found, report))
    cleared = {each.finding.entry for each in report.set_aside if each.why == "rejected"} - faults.keys()
    by_file: dict[str, dict[Claim, Verdict]] = defaultdict(dict)
    for each in report.entries:
        verdict = replace(each.verdict, contradiction=None) if each.claim.entry in cleared else each.verdict
        by_file[each.claim.entry.file][each.claim] = verdict
    features = {
        claim: seen
        for verdicts in by_file.values()
        for claim, seen in zip(verdicts, features_of(verdicts, faults, report.as_of), strict=True)
    }
    entries = [
        replace(each, staleness=staleness_of(features[each.claim], _judged(each, faults)))
        for each in report.entries
    ]
    return replace(report, entries=entries)


def _by_entry(found: Finding, report: Report) -> list[Finding]:
    """A block's fault is that of each entry which its fix takes out."""
    if not found.is_block:
        return [found]
    entries, kept = report.documents[found.file].entries, surviving_lines(found)
    inside = (e for e in entries if any(first <= e.first <= last for first, last in found.spans))
    return [replace(found, entry=entry) for entry in inside if entry.first not in kept]


def scored_alone(each: Assessment, today: date) -> Assessment:
    """For an entry that is in no report."""
    [features] = features_of({each.claim: each.verdict}, {}, today)
    return replace(each, staleness=staleness_of(features))


def faults_of(findings: Iterable[Finding]) -> dict[Entry, str]:
    """Staleness shapes the prompt, so a judge's finding counts only if it is sure."""
    return {
        found.entry: found.check
        for found in findings
        if found.check in _STALE and found.confidence in (("high",) if found.model else ("high", "medium"))
    }


def _judged(each: Assessment, faults: Mapping[Entry, str]) -> Reason | None:
    opinion = each.opinion
    if opinion is None:
        return None
    if each.claim.entry not in faults:
        return (
            Reason(f"{opinion.model} read it, and named no fault", JUDGED_SOUND) if each.is_cleared else None
        )
    is_sure = opinion.verdict in _STALE and opinion.sure and opinion.says
    return (
        Reason(f"{opinion.model} is sure of a fault ({opinion.verdict})", JUDGED_FAULTY) if is_sure else None
    )
