"""Add to a report what judges have said, as far as it still stands."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from curator.corvin.finding import ARCHIVE, Finding, Fix, cite_claim
from curator.corvin.report import Assessment, Report
from curator.corvin.verdict import Confidence
from curator.retrieval.code import Code, cite_code, is_code, is_code_mark
from curator.retrieval.index import Index
from curator.retrieval.passage import Citation, Passage
from curator.text.credentials import mask
from curator.text.plain import LINE_MARKER
from curator.workspace.claims import Claim
from curator.workspace.entry import Entry
from curator.workspace.history.store import digest
from curator.workspace.journal.opinions import FAULTS, UNTRUE, Opinion


def source_mark(file: str, text: str) -> str:
    """Names a passage or an entry wherever in its file it moves."""
    return digest(file, text)[:12]


def heading_mark(entry: Entry) -> str:
    """When one of two equal lines goes, the other takes over its id, but not its heading."""
    return digest(entry.context[-1:])[:4]


def is_doubt(finding: Finding) -> bool:
    """A rule's finding that a judge is shown, and may dismiss."""
    is_open_to_reading = finding.check in FAULTS and finding.check != "dead-ref"
    return is_open_to_reading and finding.confidence == "medium" and not finding.model


def doubts_mark(doubts: Iterable[Finding]) -> str:
    """Changes with their evidence, so that a dismissal does not outlast it."""
    return digest(sorted((each.id, [cited.quote for cited in each.evidence]) for each in doubts))[:12]


class Sources:
    """Finds the entry or passage that a mark names, wherever it stands now."""

    def __init__(self, report: Report, index: Index) -> None:
        self._report, self._index = report, index
        self.code = Code(report.workspace, report.as_of, report.known_credentials)
        self._by_file: dict[str, dict[str, list[Claim | Passage]]] = {}

    def find(self, file: str, mark: str, other_than: Claim | None = None) -> Claim | Passage | None:
        if is_code_mark(mark):
            return self.code.find(file, mark, other_than.entry.text if other_than else "")
        return next((each for each in self._marked(file).get(mark, ()) if each is not other_than), None)

    def cited(self, citation: Citation) -> Claim | Passage | None:
        def is_cited(source: Claim | Passage) -> bool:
            if isinstance(source, Claim):
                return source.entry.holds(citation.lines[0])
            return source.first == citation.lines[0] and citation.quote.strip("…") in source.text

        return next(filter(is_cited, chain.from_iterable(self._marked(citation.file).values())), None)

    def _marked(self, file: str) -> dict[str, list[Claim | Passage]]:
        if file not in self._by_file:
            found = self._by_file[file] = defaultdict(list)
            for claim in (each.claim for each in self._report.entries if each.claim.entry.file == file):
                if claim.role != "diary":
                    found[source_mark(file, claim.entry.body)].append(claim)
            for passage in self._index.in_file(file):
                found[source_mark(file, passage.text)].append(passage)
        return self._by_file[file]


def with_opinions(report: Report, said: dict[str, list[Opinion]], index: Index) -> Report:
    if not said:
        return report
    sources, by_entry = Sources(report, index), defaultdict[Entry, list[Finding]](list)
    for finding in report.findings:
        by_entry[finding.entry].append(finding)
    entries = []
    for each in report.entries:
        entry = each.claim.entry
        opinions = [_masked(opinion, report) for opinion in said.get(entry.id, ())]
        judged, by_entry[entry] = _judged(each, by_entry[entry], opinions, sources)
        entries.append(judged)
    findings = [finding for group in by_entry.values() for finding in group]
    return replace(report, entries=entries, findings=findings)


def as_cleared(each: Assessment) -> Assessment:
    """Later notes no longer stand in the way of a source once a judge has read them."""
    if not each.is_cleared or not each.verdict.evidence:
        return each
    return replace(each, verdict=replace(each.verdict, name=each.verdict.name_when(is_read=True)))


def _judged(
    each: Assessment, found: list[Finding], opinions: list[Opinion], sources: Sources
) -> tuple[Assessment, list[Finding]]:
    # A judge can take back its own word, but not another's.
    for opinion in sorted(opinions, key=lambda one: (one.verdict not in FAULTS, not one.sure)):
        if each.opinion and (opinion.verdict not in FAULTS or opinion.model != each.opinion.model):
            continue
        if opinion.verdict not in FAULTS:
            return _cleared(replace(each, opinion=opinion), found, opinion)
        own = source_mark(each.claim.entry.file, each.claim.entry.body)
        is_its_own = opinion.verdict in ("expired", "noise") and opinion.mark == own
        source = each.claim if is_its_own else sources.find(opinion.source, opinion.mark, each.claim)
        if source and opinion.under in ("", heading_mark(each.claim.entry)):
            finding = _finding(each.claim.entry, opinion, source)
            if each.opinion:
                # Another line of the same block.
                finding = replace(finding, variant=opinion.says)
            else:
                each = _doubted(each, opinion, finding.evidence[0])
            found = _merged(found, finding)
    return each, found


def _masked(opinion: Opinion, report: Report) -> Opinion:
    known = report.known_credentials
    return opinion._replace(
        reason=opinion.reason and mask(opinion.reason, known),
        quote=opinion.quote and mask(opinion.quote, known),
        fix=opinion.fix and mask(opinion.fix, known),
    )


def _cleared(each: Assessment, found: list[Finding], opinion: Opinion) -> tuple[Assessment, list[Finding]]:
    doubts = list(filter(is_doubt, found))
    if not doubts or opinion.mark != doubts_mark(doubts):
        return each, found
    if any(doubt.check == "outdated" for doubt in doubts):
        each = replace(each, verdict=replace(each.verdict, name="unchecked", contradiction=None))
    why = f"Dismissed by {opinion.model}: {opinion.reason or 'the entry holds.'}"
    return each, [
        replace(one, confidence="low", message=f"{one.message} {why}") if is_doubt(one) else one
        for one in found
    ]


def _doubted(each: Assessment, opinion: Opinion, cited: Citation) -> Assessment:
    verdict = each.verdict
    if opinion.verdict == "outdated" and opinion.sure:
        others = (e for e in verdict.evidence if (e.file, e.lines) != (cited.file, cited.lines))
        verdict = replace(verdict, name="contradicted", evidence=(cited, *others))
    return replace(each, verdict=verdict, opinion=opinion)


def _finding(entry: Entry, opinion: Opinion, source: Claim | Passage) -> Finding:
    message = f"Says {opinion.model}: {opinion.reason or 'it no longer holds.'}"
    if opinion.dropped:
        message += f" Its fix was dropped: {opinion.dropped}."
    confidences: tuple[Confidence, Confidence] = ("medium", "high") if opinion.says else ("low", "medium")
    if isinstance(source, Claim):
        cited, quoted = cite_claim(source), ""
    else:
        focus = max(0, source.text.find(opinion.quote))
        cited = cite_code(source, opinion.quote) if is_code(source) else source.cite(focus)
        quoted = opinion.quote if opinion.says and opinion.sure and opinion.verdict == "outdated" else ""
    fix = _fix(entry, opinion, source)
    finding = Finding(opinion.verdict, entry, confidences[opinion.sure], message, (cited,), fix)
    if lines := faulty_lines(entry, opinion):
        finding = replace(finding, first=lines[0], last=lines[-1])
    return replace(finding, model=opinion.model, quoted=quoted)


def faulty_lines(entry: Entry, opinion: Opinion) -> range:
    """Those of the faulty words and of what the fix changes. Empty where the whole entry is meant."""
    words = re.findall(r"[^\W_]+", opinion.says)
    is_all = opinion.verdict in ("duplicate", "noise") or (opinion.fix == "" and entry.form != "code")
    if entry.first == entry.last or is_all or not words:
        return range(0)
    text = entry.text
    if not (said := re.search(re.escape(opinion.says), text) or re.search(r"[\W_]+".join(words), text)):
        return range(0)
    lines = [text.count("\n", 0, at) for at in (said.start(), said.end() - 1)]
    old, new = text.split("\n"), (opinion.fix or "").split("\n")
    if len(old) == len(new):
        lines += [at for at, line in enumerate(new) if not old[at].strip().endswith(line.strip())]
    return range(entry.first + min(lines), entry.first + max(lines) + 1)


def _fix(entry: Entry, opinion: Opinion, source: Claim | Passage) -> Fix | None:
    if opinion.fix is None:
        return None
    if opinion.fix:
        marker = None if entry.form == "record" and opinion.says else LINE_MARKER.match(entry.text)
        return Fix("update", (marker[0] if marker else "") + opinion.fix)
    if opinion.verdict == "duplicate" and isinstance(source, Claim):
        # A merge is refused once the other copy has gone, so two findings never remove both.
        return Fix("merge", "", source.entry.id)
    return ARCHIVE


def _merged(found: list[Finding], judged: Finding) -> list[Finding]:
    """One finding for one fault: a rule's, unless the judge is surer."""
    same = UNTRUE if judged.check in UNTRUE else (judged.check,)
    first, last = judged.lines
    rules = [one for one in found if one.check in same and one.lines[0] <= last and first <= one.lines[1]]
    others = [one for one in found if one not in rules]
    if any(one.id == judged.id for one in others):
        judged = replace(judged, variant="judged")
    surest_first = ("high", "medium", "low").index
    if any(surest_first(rule.confidence) <= surest_first(judged.confidence) for rule in rules):
        if judged.fix and not any(rule.fix for rule in rules):
            # The rule is as sure, but only the judge can mend it.
            return [*found, replace(judged, variant=judged.variant or "judged")]
        if not judged.quoted or any(rule.check == "outdated" for rule in rules):
            return found
        # No other rule puts a note beside the entry in the prompt.
        return [*found, judged]
    for rule in rules[:1]:
        judged = replace(
            judged,
            message=f"{judged.message} A rule suspects it too: {rule.message}",
            evidence=tuple(dict.fromkeys(judged.evidence + rule.evidence)),
            fix=judged.fix or (rule.fix if rule.confidence != "low" else None),
        )
    return [judged, *others]
