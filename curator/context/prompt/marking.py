"""From a scan to each entry's claim on the prompt, and its correction if it has earned one."""

from collections import defaultdict
from collections.abc import Iterator

from curator.context.prompt.blocks import FAULTY, PINNED, RULE, SOUND, Mark
from curator.context.prompt.corrections import corrections_of
from curator.context.prompt.standing import Standing, share_of_rules, standing_of
from curator.context.prompt.views import cleaned
from curator.corvin.finding import Finding
from curator.corvin.report import Assessment, Report
from curator.workspace.entry import Entry

# The other checks find fault with the file, or with something that the view mends.
_AGAINST_AN_ENTRY = ("outdated", "conflict", "expired", "dead-ref", "duplicate", "noise", "decayed")
_DOUBT = 3


def marks_of(report: Report) -> dict[str, list[Mark]]:
    """By file, in the order of its lines."""
    faults: dict[Entry, list[Finding]] = defaultdict(list)
    told = corrections_of(report)
    for finding in report.findings:
        # Of a judge's findings, only those count that can be told in a note's own words.
        is_told = finding in told or not finding.model
        if (
            finding.check in _AGAINST_AN_ENTRY
            and finding.confidence != "low"
            and is_told
            and not finding.is_block
        ):
            faults[finding.entry].append(finding)
    by_file: dict[str, list[Assessment]] = defaultdict(list)
    for each in report.entries:
        by_file[each.claim.entry.file].append(each)
    return {name: list(_file_marks(entries, faults, told, report)) for name, entries in by_file.items()}


def _file_marks(
    entries: list[Assessment], faults: dict[Entry, list[Finding]], told: dict[Finding, str], report: Report
) -> Iterator[Mark]:
    claims = [each.claim for each in entries]
    standing, shares = standing_of(claims), share_of_rules(claims)
    for each in entries:
        entry = each.claim.entry
        mark = _mark(each, faults[entry], standing.get(each.claim), shares[each.claim])
        if untrue := [finding for finding in faults[entry] if finding in told]:
            text, ids = " ".join(told[one] for one in untrue), " ".join(one.id for one in untrue)
            # With its correction it misleads less than the other faulty ones.
            mark = mark._replace(correction=text, finding=ids, weight=mark.weight - 1)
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
