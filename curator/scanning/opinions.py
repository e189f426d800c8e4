"""Add to a report the second opinions that still stand. They take nothing from what the rules found."""

from collections import defaultdict
from dataclasses import replace

from curator.checks.finding import ARCHIVE, Finding, Fix, cite_claim
from curator.claims.claim import Claim, Confidence
from curator.evidence.index import Index
from curator.evidence.passage import Citation
from curator.history.store import digest
from curator.journal import Journal, JournalError
from curator.journal.opinions import FAULTS, Opinion, read_opinions
from curator.scanning.report import Assessment, Report
from curator.text.credentials import mask
from curator.text.plain import LINE_MARKER
from curator.workspace.entry import Entry


def source_mark(file: str, text: str) -> str:
    """Names a passage or an entry wherever in its file it moves."""
    return digest(file, text)[:12]


def with_opinions(report: Report, journal: Journal, index: Index) -> Report:
    by_entry: dict[str, dict[str, Opinion]] = defaultdict(dict)
    try:
        for opinion in reversed(read_opinions(journal)):
            by_entry[opinion.entry].setdefault(opinion.model, opinion)
    except JournalError:
        # Reading the decisions, which comes next, reports it.
        return report
    if not by_entry:
        return report
    entries, added = list(report.entries), []
    for position, each in enumerate(report.entries):
        # A model can take back its own word, but not another's.
        said = by_entry[each.claim.entry.id].values()
        for opinion in sorted(said, key=lambda one: (one.verdict not in FAULTS, not one.sure)):
            shown = _masked(opinion, report)
            if opinion.verdict not in FAULTS:
                entries[position] = replace(each, opinion=shown)
                break
            if cited := _citation(opinion, report, index):
                entries[position] = _doubted(each, shown, cited)
                added.append(_finding(each.claim, shown, cited))
                break
    return replace(report, entries=entries, findings=_merged(report.findings, added))


def _masked(opinion: Opinion, report: Report) -> Opinion:
    known = report.known_credentials
    return opinion._replace(
        reason=mask(opinion.reason, known),
        quote=mask(opinion.quote, known),
        fix=opinion.fix and mask(opinion.fix, known),
    )


def _citation(opinion: Opinion, report: Report, index: Index) -> Citation | None:
    """Where the cited text stands now, if it still does."""
    for claim in (each.claim for each in report.entries if each.claim.entry.file == opinion.source):
        if source_mark(opinion.source, claim.entry.body) == opinion.mark:
            return cite_claim(claim)
    for passage in index.in_file(opinion.source):
        if source_mark(passage.file, passage.text) == opinion.mark:
            return passage.cite(max(0, passage.text.find(opinion.quote)))
    return None


def _doubted(each: Assessment, opinion: Opinion, cited: Citation) -> Assessment:
    """The scores stay as they are, because the prompt is built from them."""
    verdict = each.verdict
    if opinion.verdict == "outdated" and opinion.sure:
        others = (e for e in verdict.evidence if (e.file, e.lines) != (cited.file, cited.lines))
        verdict = replace(verdict, name="contradicted", evidence=(cited, *others))
    return replace(each, verdict=verdict, opinion=opinion)


def _finding(claim: Claim, opinion: Opinion, cited: Citation) -> Finding:
    message = f"Says {opinion.model}: {opinion.reason or 'it no longer holds.'}"
    confidence: Confidence = "medium" if opinion.sure else "low"
    fix = _fix(claim.entry, opinion.fix)
    return Finding(opinion.verdict, claim.entry, confidence, message, (cited,), fix, model=opinion.model)


def _fix(entry: Entry, words: str | None) -> Fix | None:
    if words is None:
        return None
    if not words:
        # An archived item would take what is nested under it along.
        return ARCHIVE if entry.end <= entry.last else None
    marker = LINE_MARKER.match(entry.text)
    return Fix("update", (marker[0] if marker else "") + words)


def _merged(found: list[Finding], added: list[Finding]) -> list[Finding]:
    """Where a rule has spoken, it keeps the word. A doubt of its own joins the model's finding."""
    settled = {each.entry for each in found if each.check in FAULTS and each.confidence != "low"}
    by_id = {each.id: each for each in found}
    for each in added:
        doubt = by_id.get(each.id)
        if each.entry in settled or (doubt and each.confidence == "low"):
            continue
        if doubt:
            evidence = tuple(dict.fromkeys(each.evidence + doubt.evidence))
            message = f"{each.message} A rule suspects it too: {doubt.message}"
            del by_id[each.id]
            by_id[each.id] = replace(each, message=message, evidence=evidence, fix=each.fix or doubt.fix)
        else:
            by_id[each.id] = each
    return sorted(by_id.values(), key=lambda each: (each.confidence == "low", each.check not in FAULTS))
