"""A finding: as a row of the queue, and in full."""

from collections import Counter
from collections.abc import Mapping

from textual.content import Content

from curator.service.results import Assessment, Citation, Finding, Report
from curator.service.review import Result
from curator.service.source_lines import Surroundings
from curator.text.credentials import MASK
from curator.text.plain import shorten
from curator.text.plurals import counted
from curator.views.page import place, short_place
from curator.views.report import what_was_checked
from curator_tui.drawing.diffs import add_change, add_line_changes
from curator_tui.drawing.entries import add_evidence, add_look, add_timeline
from curator_tui.drawing.judging import add_reading, add_unread
from curator_tui.drawing.parts import add_parts, lines_covered, parts_in_words
from curator_tui.drawing.wrapped_text import BAD, GOOD, LINK, MUTED, WARY, TextBlock, literal

MOST_PROBLEMS = 10
MOST_MOVED_LINES = 12

HIDDEN_VALUE = "••••••••"
"""Stands for a credential that is still in the file, and is never shown."""

_PLACE_CELLS = 16
_CONFIDENCE = {"high": ("●●●", BAD), "medium": ("●●○", WARY), "low": ("●○○", MUTED)}
_FIXES = {
    "update": "update the entry",
    "close": "close the to-do",
    "date": "write the date out",
    "merge": "keep the other entry, and drop this one",
    "relink": "point to where the file is now",
    "enrich": "add what the source knows",
    "redact": "take the credential out",
    "archive": "move the entry to the archive",
    "move": "move these lines to {target}",
    "promote": "add this to {target}",
    "restore": "put what was lost back in its place",
}


def badge(finding: Finding, width: int = 0) -> Content:
    dots, style = _CONFIDENCE[finding.confidence]
    return literal(f"{dots} ", style) + literal(finding.check.ljust(width), f"bold {style}")


def queue_row(finding: Finding, *, one_line: bool) -> Content:
    where, entry, faulty = short_place(finding.file, finding.lines[0]), finding.entry, _faulty_lines(finding)
    body = shorten(" ".join(faulty.split()) if faulty != entry.text else entry.body, 200)
    extent = literal(f"{lines_covered(finding)} · " if finding.fix and finding.fix.parts else "", LINK)
    if one_line:
        short = literal(where.rpartition("/")[2], MUTED)
        short = short.pad_right(max(0, _PLACE_CELLS - short.cell_length))
        return badge(finding, 10) + short + " " + extent + literal(body)
    return badge(finding, 10) + literal(where, MUTED) + "\n    " + extent + literal(body)


def fix_in_words(finding: Finding) -> str:
    if finding.fix is None:
        return "none proposed; edit the entry, or set the finding aside"
    if finding.members:
        return f"{fix_in_words(finding.members[0])}, for all {len(finding.members):,}; e splits them"
    if finding.fix.parts:
        return parts_in_words(finding, finding.fix)
    return _FIXES.get(finding.fix.action, finding.fix.action).format(target=finding.fix.target)


def add_fix(block: TextBlock, finding: Finding, report: Report) -> None:
    old, fix = finding.entry.text, finding.fix
    if finding.members:
        for each in finding.members:
            why = "" if each.message in finding.message else f"  {each.message}"
            block.add(literal(short_place(each.file, each.lines[0]), LINK) + literal(why, MUTED))
            add_fix(block, each, report)
    elif fix and fix.parts:
        add_parts(block, fix)
    elif fix and fix.action == "redact":
        add_change(block, old.replace(MASK, HIDDEN_VALUE), fix.text)
    elif fix and fix.action == "promote":
        add_change(block, "", fix.text)
    elif fix is None or fix.text == old:
        block.add(literal(_faulty_lines(finding)), literal("▌  ", MUTED), literal("▌  ", MUTED))
    elif fix.action == "move" and finding.file in report.documents:
        lines = report.documents[finding.file].lines[finding.lines[0] - 1 : finding.lines[1]]
        rest = len(lines) - MOST_MOVED_LINES
        more = [f"… and {counted(rest, 'more line')}"] if rest > 0 else []
        add_change(block, "\n".join(lines[:MOST_MOVED_LINES] + more), "")
        add_change(block, "", fix.text)
    elif finding.first and fix.text:
        add_line_changes(block, old, fix.text, only_changes=True)
    else:
        add_change(block, old, fix.text)


def _faulty_lines(finding: Finding) -> str:
    """The entry, or those of its lines that are at fault."""
    start, lines = finding.entry.first, finding.entry.text.split("\n")
    part = lines[finding.lines[0] - start : finding.lines[1] - start + 1] if finding.first >= start else []
    return "\n".join(part or lines)


def evidence_of(finding: Finding) -> list[Citation]:
    """Without the entry itself, unless that is a line of the record."""
    own = finding.file, finding.lines[0]
    is_shown = not (finding.fix and finding.fix.action == "promote")
    return [cited for cited in finding.evidence if not (is_shown and (cited.file, cited.lines[0]) == own)]


def draw_finding(
    finding: Finding,
    assessment: Assessment | None,
    report: Report,
    around: Mapping[Citation, Surroundings],
    *,
    tight: bool,
) -> TextBlock:
    """What the owner decides on comes first: the reason, the change and the evidence."""
    block = TextBlock(tight=tight).add(literal(finding.message, "bold"))
    block.heading("Fix", literal(fix_in_words(finding), MUTED))
    add_fix(block, finding, report)
    add_evidence(block, evidence_of(finding), around)
    if finding.absorbed:
        block.heading("It settles")
        for each in finding.absorbed:
            block.add(literal(each.message), literal(f"{each.lines[0]:>4} ", MUTED) + badge(each) + " ")
    if assessment and not tight:
        add_timeline(block, assessment)
        block.add()
    if assessment:
        add_reading(block, assessment)
    return block


def finding_title(finding: Finding) -> Content:
    where = literal(short_place(finding.file, finding.lines[0]), LINK)
    under = "".join(f" · under {shorten(part, 40)}" for part in finding.entry.context[-1:])
    return where + literal(f" · {finding.confidence} confidence{under}", MUTED)


def left_alone(unsafe: int) -> str:
    fixes = counted(unsafe, "fix", "fixes")
    return f"Left alone: {fixes} that cannot be proved right. Read each, and accept it with a."


def draw_batch(findings: list[Finding], unsafe: int, trial: Result, report: Report) -> TextBlock:
    """What accepting all of these would do, as a dry run found."""
    outcomes = {outcome.id: outcome for outcome in trial.outcomes}
    block = TextBlock().add(literal("One undo takes all of them back.", MUTED))
    if unsafe:
        block.add(literal(left_alone(unsafe), WARY))
    for finding in findings:
        where = literal(f" {place(finding.file, finding.lines[0])}  ", LINK)
        block.add().add(badge(finding) + where + literal(fix_in_words(finding), MUTED))
        outcome = outcomes.get(finding.id)
        if outcome and outcome.status == "refused":
            block.add(literal(f"Left out: {outcome.message}", WARY), literal("!  ", f"bold {WARY}"))
        else:
            add_fix(block, finding, report)
    for note in trial.notes:
        block.add().add(literal(note, WARY))
    return block


def draw_empty(report: Report, checks: list[str], *, filtered: int, doubtful: int) -> TextBlock:
    """What was checked and what was not, so that an empty queue does not read as "all true"."""
    block = TextBlock()
    if filtered:
        block.add(literal("No finding matches the filter.", "bold"))
        block.add(literal(f"Press Escape to see the {counted(filtered, 'other')}.", MUTED))
    elif report.unread:
        block.add(literal("Nothing to review yet.", "bold"))
    else:
        block.add(literal("✓ Nothing to review.", f"bold {GOOD}"))
    add_unread(block, report)
    if not filtered and (stalest := report.worth_a_look):
        block.heading("Worth a look", literal("press w to go to one", MUTED))
        for each in stalest:
            add_look(block.add(), each)
    block.add().add(literal(what_was_checked(report)))
    block.add(literal(f"Looked for: {', '.join(checks)}.", MUTED))
    if aside := Counter(each.why for each in report.set_aside):
        tally = ", ".join(f"{number:,} {why}" for why, number in aside.items())
        block.add().add(literal(f"Set aside by your decisions: {tally}."))
    if doubtful:
        block.add().add(literal(f"{counted(doubtful, 'finding')} of low confidence hidden: press l."))
    warnings = [f"{problem.file}: {problem.message}" for problem in report.problems[:MOST_PROBLEMS]]
    if not report.sources and not report.transcripts.turns:
        warnings.append("With no diaries or notes, entries can be compared only with each other.")
    if report.weak_dates:
        warnings.append(report.weak_dates)
    if warnings:
        block.heading("Limits")
    for warning in warnings:
        block.add(literal(warning), literal("! ", f"bold {WARY}"))
    return block
