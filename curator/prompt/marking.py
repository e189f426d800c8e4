"""From a scan to each entry's claim on the prompt, and its correction if it has earned one."""

from collections import defaultdict

from curator.checks.finding import Finding
from curator.prompt.blocks import FAULTY, PINNED, RULE, SOUND, Mark
from curator.prompt.views import cleaned
from curator.scanning.report import Assessment, Report
from curator.text.plain import shorten
from curator.text.remarks import remark
from curator.workspace.entry import Entry

# The other checks find fault with the file, or with something that the view mends.
_AGAINST_AN_ENTRY = ("outdated", "conflict", "expired", "dead-ref", "duplicate", "noise", "decayed")
_STANDING_KINDS = ("rule", "preference")
_LONGEST_QUOTE = 160


def marks_of(report: Report) -> dict[str, list[Mark]]:
    """By file, in the order of its lines."""
    faults: dict[Entry, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        if finding.check in _AGAINST_AN_ENTRY and finding.confidence != "low":
            faults[finding.entry].append(finding)
    marks: dict[str, list[Mark]] = defaultdict(list)
    for each in report.entries:
        entry = each.claim.entry
        mark = _mark(each, faults[entry], entry.id in report.pinned)
        for finding in faults[entry]:
            if correction := _correction(each, finding):
                # With its correction it misleads less than the other faulty ones.
                mark = mark._replace(correction=correction, finding=finding.id, weight=mark.weight - 1)
        marks[entry.file].append(mark._replace(text=cleaned(entry.text, report.known_credentials)))
    return marks


def _mark(each: Assessment, faults: list[Finding], is_pinned: bool) -> Mark:
    text, kind = each.claim.entry.text, each.claim.kind
    staleness, decay = each.staleness.value, each.decay.value
    weight = round(1 - (1 - staleness) * (1 - decay), 4)
    if is_pinned:
        return Mark(text, PINNED, 0.0, "pinned")
    if faults:
        return Mark(text, FAULTY, weight, ", ".join(f"{fault.check} ({fault.id})" for fault in faults))
    if kind in _STANDING_KINDS:
        return Mark(text, RULE, weight, f"a standing {kind}")
    return Mark(text, SOUND, weight, f"{kind}, staleness {staleness:.2f}, decay {decay:.2f}")


def _correction(each: Assessment, finding: Finding) -> str:
    """Only what a later note says, with its date and place, so that the agent can weigh it."""
    found = each.verdict.contradiction
    if finding.check != "outdated" or found is None or found.how == "garbled" or not found.citation.date:
        return ""
    cited = found.citation
    changes = ", ".join(f"{new} instead of {old}" for old, new in found.replacements)
    says = (
        f"has {shorten(changes, _LONGEST_QUOTE)}"
        if changes
        else f"says “{shorten(cited.quote, _LONGEST_QUOTE)}”"
    )
    verdict = "outdated" if finding.confidence == "high" else "may be outdated"
    return remark(cleaned(f"{verdict}; {cited.file}:{cited.lines[0]} {says}", ()), str(cited.date))
