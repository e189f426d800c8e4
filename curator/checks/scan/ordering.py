"""Put findings in order."""

from dataclasses import replace

from curator.checks.ranker.features import DefaultRank, FindingFeatures, default_rank
from curator.corvin.finding import Finding
from curator.corvin.report import Assessment

# Where an entry is plainly overtaken, that it is also old or wordy is not worth a second finding.
_IMPLIED_BY = {
    "conflict": {"outdated"},
    "decayed": {"outdated", "conflict", "expired", "dead-ref", "duplicate", "noise"},
    "thin": {"outdated", "conflict", "expired", "dead-ref", "duplicate", "noise", "secret"},
}


def in_order(entries: list[Assessment], findings: list[Finding]) -> list[Finding]:
    """Worst first, and without those that another on the same entry implies."""
    shown = {
        (found.entry, found.check) for found in findings if found.confidence != "low" and not found.is_block
    }
    scored = {each.claim.entry.file for each in entries if each.claim.role != "diary"}

    def is_implied(finding: Finding) -> bool:
        return not finding.is_block and any(
            (finding.entry, check) in shown for check in _IMPLIED_BY.get(finding.check, ())
        )

    def rank(found: Finding) -> DefaultRank:
        in_record = found.file not in scored
        return default_rank(
            FindingFeatures(found.check, found.confidence, found.file, found.lines[0], in_record)
        )

    return sorted(
        (found for found in _sparing_children(entries, findings) if not is_implied(found)), key=rank
    )


def _sparing_children(entries: list[Assessment], findings: list[Finding]) -> list[Finding]:
    """An archived item takes what is nested under it along, so all of that must be due to leave too."""
    due = (f for f in findings if f.confidence != "low" and f.check != "proposed")
    leaving = {f.entry for f in due if f.fix and not f.fix.text and not f.is_block}
    staying = {(e.file, e.first) for e in (each.claim.entry for each in entries) if e not in leaving}

    def takes_sound_child(finding: Finding) -> bool:
        if finding.is_block:
            return False
        below = range(finding.entry.last + 1, finding.entry.end + 1)
        return bool(finding.fix and not finding.fix.text) and any((finding.file, n) in staying for n in below)

    return [replace(finding, fix=None) if takes_sound_child(finding) else finding for finding in findings]
