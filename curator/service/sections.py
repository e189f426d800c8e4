"""What a review needs to know of sections, and of the findings that cover several entries."""

from dataclasses import replace

from curator.corvin import blocks
from curator.corvin.finding import Finding, Fix, Part
from curator.corvin.report import Report
from curator.edits import by_hand
from curator.workspace.entry import Entry
from curator.workspace.topics import new_topic


def entries_under(report: Report, entry: Entry) -> list[Entry]:
    """Those of a heading's section, or else the entry itself."""
    return by_hand.with_entries_under(report, [entry])


def entries_covered(report: Report, finding: Finding) -> list[Entry]:
    if finding.members:
        return [each.entry for each in finding.members]
    if not (finding.fix and finding.fix.parts):
        return [finding.entry]
    spans, entries = finding.spans, report.documents[finding.file].entries
    return [entry for entry in entries if any(first <= entry.first <= last for first, last in spans)]


def part_to_reword(fix: Fix) -> Part | None:
    """The part for which the owner's own text would stand, if there is just one."""
    worded = [part for part in fix.parts if part.new] or fix.parts
    return worded[0] if len(worded) == 1 else None


def archiving_instead(finding: Finding) -> Finding:
    """The same finding, with a fix that archives its lines. Of twins, the one that was to stay still does."""
    fix = finding.fix
    assert fix
    parts = [part for part in fix.parts if part.old and not (fix.action == "merge" and part.new)]
    return replace(finding, fix=Fix("archive", "", parts=tuple(part._replace(new="") for part in parts)))


def other_headings(report: Report, entry: Entry) -> list[Entry]:
    """Those of its file under which this entry or section could be moved."""
    document = report.documents[entry.file]
    own = blocks.block_of(document, entry).items if entry.form == "heading" else ()
    above = [each for each in document.headings if each.first < entry.first]
    home = [each for each in above if len(each.headings) < len(entry.headings)][-1:]
    return [heading for heading in document.headings if heading not in (*own, *home)]


def topic_for(report: Report, entry: Entry) -> tuple[str, str]:
    """A free name for a topic file that would hold this entry or section, and the line that points there."""
    title = entry.body if entry.form == "heading" else next(reversed(entry.headings), "More")
    file = report.workspace.file(entry.file)
    assert file
    name, link = new_topic(report.workspace, file, title)
    return name, f"- {title}: see [{link}]({link})"
