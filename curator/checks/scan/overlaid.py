"""The entries as the agent reads them, where accepted fixes still wait as overlays."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date

from curator.corvin.report import Overlaid, Report
from curator.text.plain import split_lines
from curator.workspace.claims import Claim, read_claim
from curator.workspace.document import parse_document
from curator.workspace.entry import Document, Entry
from curator.workspace.history.lineage import Lineage, Revision
from curator.workspace.journal import Journal, JournalError
from curator.workspace.journal.decisions import read_decisions
from curator.workspace.journal.overlays import Overlay, Placed, overlaid, placed, read_overlays


def overlays_on(documents: Mapping[str, Document], journal: Journal) -> dict[str, list[Placed]]:
    """By file, for the files that read otherwise than they stand."""
    overlays: list[Overlay] = []
    # Reading the decisions, later in the scan, reports it.
    with suppress(JournalError):
        overlays = read_overlays(read_decisions(journal))
    found = {
        name: placed("\n".join(documents[name].lines), [each for each in overlays if each.file == name])
        for name in {each.file for each in overlays} & documents.keys()
    }
    return {name: places for name, places in found.items() if places}


def as_read(
    claims: list[Claim], document: Document, role: str, places: list[Placed], today: date
) -> tuple[list[Claim], dict[Entry, Overlaid]]:
    """One file's claims. An overlay's own take the lines that it replaces, or those past the file's end."""
    kept = [claim for claim in claims if not any(_is_under(claim.entry, place) for place in places)]
    bodies = Counter(claim.entry.body for claim in claims)
    origins = {}
    for entry, origin, place in _worded_by(places, document):
        entry.occurrence = bodies[entry.body]
        bodies[entry.body] += 1
        before = next((claim.lineage for claim in claims if _is_under(claim.entry, place)), None)
        lineage = _lineage(entry, place.overlay, before, today)
        kept.append(read_claim(entry, role, lineage, file_title=document.title))
        origins[entry] = origin
    return sorted(kept, key=lambda claim: (claim.entry.form == "heading", claim.entry.first)), origins


def with_answered(report: Report, on_disk: Report) -> Report:
    """With the findings that the overlays answer, so that their ids can still be given to write them."""
    answered = [each for each in on_disk.set_aside if each.why == "overlaid"]
    ids = {each.finding.id for each in answered}
    return replace(report, set_aside=(*answered, *(e for e in report.set_aside if e.finding.id not in ids)))


def _is_under(entry: Entry, place: Placed) -> bool:
    return place.start < entry.first <= place.stop


def _worded_by(places: list[Placed], document: Document) -> Iterator[tuple[Entry, Overlaid, Placed]]:
    text = overlaid("\n".join(document.lines), [place.overlay for place in places])
    shown, shift, end = parse_document(document.file, text), 0, 0
    for place in places:
        start, size = place.start + shift, len(split_lines(place.overlay.new)) if place.overlay.new else 0
        for entry in shown.entries + shown.headings:
            if start < entry.first <= start + size:
                lines = range(entry.first - start - 1, min(size, entry.last - start))
                if place.overlay.old:
                    first, last = place.start + 1, place.stop
                else:
                    first = end = max(end, place.start) + 1
                    last = first
                moved = replace(entry, first=first, last=last, end=last + entry.end - entry.last)
                yield moved, Overlaid(place.overlay, lines), place
        shift += size - (place.stop - place.start)


def _lineage(entry: Entry, overlay: Overlay, before: Lineage | None, today: date) -> Lineage:
    try:
        day = date.fromisoformat(overlay.day)
    except ValueError:
        day = today
    if before is None:
        return Lineage((Revision(day, "", entry.body, "added"),), day, "uncommitted")
    # A file's time moves on with every save, and says nothing of this wording.
    day = day if before.basis == "file-time" else max(day, before.written)
    return Lineage((*before.revisions, Revision(day, "", entry.body, "changed")), day, "uncommitted")
