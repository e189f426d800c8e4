"""A fix that covers a section or a run of entries, as one diff."""

from curator.service.results import Finding, Fix
from curator.text.plain import shorten
from curator.text.plurals import counted
from curator_tui.drawing.diffs import add_change, add_line_changes
from curator_tui.drawing.wrapped_text import LINK, MUTED, TextBlock, literal

_LONGEST_HEADING = 40


def lines_covered(finding: Finding) -> str:
    if finding.members:
        return counted(len(finding.members), "entry", "entries")
    return counted(sum(last - first + 1 for first, last in finding.spans), "line")


def parts_in_words(finding: Finding, fix: Fix) -> str:
    lines = lines_covered(finding)
    if under := next((part.under for part in fix.parts if part.under), None):
        return f"move {lines} under “{shorten(under.body, _LONGEST_HEADING)}”"
    match fix.action:
        case "archive":
            return f"move {lines} to the archive"
        case "move":
            return f"move {lines} to {fix.target}, and point there"
        case "merge":
            return "merge the two; the archive keeps what leaves"
        case "condense":
            left = sum(len(part.new.split("\n")) for part in fix.parts if part.new)
            return f"condense {lines} to {left:,}; the archive keeps what leaves"
    return f"rewrite {lines}"


def add_parts(block: TextBlock, fix: Fix) -> None:
    """What will stand comes before what only leaves, since that is what the owner must check."""
    for part in sorted(fix.parts, key=lambda part: (not part.new, part.first)):
        lines = f"line {part.first}" if part.first == part.last else f"lines {part.first}–{part.last}"
        if part.under:
            block.add(literal(f"under {shorten(part.under.body, _LONGEST_HEADING)}", LINK))
        elif len(fix.parts) > 1:
            block.add(literal(f"{lines}, unchanged" if part.old == part.new else lines, LINK))
        if fix.action in ("condense", "move") and part.old != part.new:
            old, new = part.old.split("\n"), part.new.split("\n")
            while old and new and old[0] == new[0]:
                block.add(literal(old.pop(0), MUTED), literal("   "))
                del new[0]
            add_change(block, "", "\n".join(new))
            add_change(block, "\n".join(old), "")
        else:
            add_line_changes(block, part.old, part.new)
