"""From a scan to each entry's claim on the prompt, and its correction if it has earned one."""

from collections import defaultdict
from collections.abc import Iterator

from curator.context.prompt.blocks import FAULTY, PINNED, RULE, SOUND, Mark
from curator.context.prompt.standing import Standing, share_of_rules, standing_of
from curator.context.prompt.views import cleaned
from curator.corvin.finding import Finding
from curator.corvin.report import Assessment, Report
from curator.text.plain import shorten
from curator.text.remarks import remark
from curator.workspace.entry import Entry

# The other checks find fault with the file, or with something that the view mends.
_AGAINST_AN_ENTRY = ("outdated", "conflict", "expired", "dead-ref", "duplicate", "noise", "decayed")
_DOUBT = 3
_LONGEST_QUOTE = 160


def marks_of(report: Report) -> dict[str, list[Mark]]:
    """By file, in the order of its lines."""
    faults: dict[Entry, list[Finding]] = defaultdict(list)
    for finding in report.findings:
        # Of a judge's findings, only those count that can be told in a note's own words.
        is_told = finding.quoted or not finding.model
        if finding.check in _AGAINST_AN_ENTRY and finding.confidence != "low" and is_told:
            faults[finding.entry].append(finding)
    by_file: dict[str, list[Assessment]] = defaultdict(list)
    for each in report.entries:
        by_file[each.claim.entry.file].append(each)
    return {name: list(_file_marks(entries, faults, report)) for name, entries in by_file.items()}


def _file_marks(
    entries: list[Assessment], faults: dict[Entry, list[Finding]], report: Report
) -> Iterator[Mark]:
    claims = [each.claim for each in entries]
    standing, shares = standing_of(claims), share_of_rules(claims)
    for each in entries:
        entry = each.claim.entry
        mark = _mark(each, faults[entry], standing.get(each.claim), shares[each.claim])
        for finding in faults[entry]:
            if correction := _correction(each, finding):
                # With its correction it misleads less than the other faulty ones.
                mark = mark._replace(correction=correction, finding=finding.id, weight=mark.weight - 1)
        if entry.id in report.pinned:
            mark = mark._replace(tier=PINNED, why="pinned")
        yield mark._replace(text=cleaned(entry.text, report.known_credentials))


def _mark(each: Assessment, faults: list[Finding], standing: Standing | None, rules_nearby: float) -> Mark:
    text, staleness, decay = each.claim.entry.text, each.staleness.value, each.decay.value
    weight = 1 - (1 - staleness) * (1 - decay)
    if faults:
        return Mark(text, FAULTY, weight, ", ".join(f"{fault.check} ({fault.id})" for fault in faults))
    if standing:
        # Where the rules alone overflow, one long one would cost several short ones.
        return Mark(text, RULE, len(text) * (1 if standing.is_plain else _DOUBT), standing.why)
    why = f"{each.claim.kind}, staleness {staleness:.2f}, decay {decay:.2f}"
    return Mark(text, SOUND, weight * (1 - rules_nearby), why)


def _correction(each: Assessment, finding: Finding) -> str:
    """Only what a later note says, with its date and place, so that the agent can weigh it."""
    if finding.quoted:
        cited = finding.evidence[0]
        quote = _around(cited.quote, finding.quoted)
        return remark(cleaned(f"outdated; {cited.place} says “{quote}”", ()), str(cited.date))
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
    return remark(cleaned(f"{verdict}; {cited.place} {says}", ()), str(cited.date))


def _around(text: str, words: str) -> str:
    """With what leads up to them, since a fragment can lack its subject or a "not"."""
    start = max(0, text.find(words) - _LONGEST_QUOTE // 2) if len(text) > _LONGEST_QUOTE else 0
    return shorten(f"…{text[start:]}" if start else text, _LONGEST_QUOTE * 3 // 2)
