"""Findings, as a linter prints them."""

from collections import Counter, defaultdict
from collections.abc import Collection

from rich.text import Text

from curator.service.results import Finding, Fix, LostPath
from curator.text.terminal import printable_line
from curator.views.changes import compare, excerpt
from curator.views.page import Page, literal, place

MOST_QUOTES = 2
LONGEST_RUN = 5
SHOWN_OF_A_RUN = 3
MOST_PLACES = 12
MOST_CAUSES = 3
# Each of these says something untrue, and needs its own decision.
NEVER_FOLDED = ("outdated", "conflict")

_COLOURS = {"high": "bold red", "medium": "bold yellow", "low": "bold blue"}


def headline(finding: Finding) -> Text:
    return Text.assemble(
        (place(finding.file, finding.lines[0]), "bold"),
        ": ",
        (finding.check, _COLOURS[finding.confidence]),
        f": {printable_line(finding.message)}",
        ("" if finding.confidence == "high" else f" ({finding.confidence} confidence)", "dim"),
    )


def print_finding(page: Page, finding: Finding) -> None:
    fix = finding.fix
    if fix and fix.parts:
        _print_block(page, finding, fix)
        return
    change = compare(finding.entry.text, fix.text) if fix and fix.text and fix.action != "promote" else None
    page.paragraph(headline(finding))
    page.field("entry", change.before if change else excerpt(literal(finding.entry.text)))
    for cited in finding.evidence[:MOST_QUOTES]:
        if (cited.file, cited.lines[0]) != (finding.file, finding.lines[0]):
            page.citation("see", cited)
    if fix and fix.action == "promote":
        page.field("fix", f"promote: add this to {printable_line(fix.target)}")
        page.field("", excerpt(literal(fix.text)))
    elif fix and change and fix.text != finding.entry.text:
        page.field("fix", f"{fix.action}: {change.summary}" if change.summary else f"{fix.action}:")
        page.field("", change.after)
    elif fix:
        page.field("fix", _in_words(fix))
    page.field("id", Text.assemble(finding.id, ("  the fix is safe" * finding.is_safe, "dim")))
    page.print()


def _print_block(page: Page, finding: Finding, fix: Fix) -> None:
    page.paragraph(headline(finding))
    if any(each.file != finding.file for each in finding.members):
        page.field("at", _some([place(each.file, each.lines[0]) for each in finding.members]))
    else:
        page.field("lines", _some([f"{a}–{b}" if b > a else str(a) for a, b in sorted(set(finding.spans))]))
    if finding.members and fix.text and fix.action != "redact":
        for part in fix.parts:
            change = compare(part.old, part.new)
            page.field("entry", change.before)
            page.field("", change.after)
    else:
        page.field("text", excerpt(literal(finding.text)))
    for cited in finding.evidence[:MOST_QUOTES]:
        page.citation("see", cited)
    page.field("fix", _block_in_words(finding, fix))
    for part in fix.parts if finding.is_block else ():
        if part.new not in ("", part.old) and not part.under:
            page.field("", excerpt(literal(part.new, "green")))
    if held := finding.members or finding.absorbed:
        named = [each.id if finding.members else f"{each.id} ({each.check})" for each in held]
        page.field("holds", literal(_some(named), "dim"))
    page.field("id", Text.assemble(finding.id, ("  the fix is safe" * finding.is_safe, "dim")))
    page.print()


def _some(names: list[str]) -> str:
    return ", ".join(names[:MOST_PLACES]) + ", …" * (len(names) > MOST_PLACES)


def _block_in_words(finding: Finding, fix: Fix) -> str:
    if finding.members:
        return f"{_in_words(fix)}, for all {len(finding.members)}"
    if heading := next((part.under for part in fix.parts if part.under), None):
        return f"move under “{printable_line(heading.body)}”"
    return "merge into one section" if fix.action == "merge" else _in_words(fix)


def long_runs(findings: list[Finding], files: Collection[str]) -> list[list[Finding]]:
    """A run is one check in one of `files`, or in all other files together."""
    runs: defaultdict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in findings:
        runs[finding.check, finding.file if finding.file in files else ""].append(finding)
    return [run for (check, _), run in runs.items() if len(run) > LONGEST_RUN and check not in NEVER_FOLDED]


def print_folded(page: Page, findings: list[Finding], files: Collection[str]) -> None:
    """Print the start of each long run of like findings, and only the places of the rest."""
    rest_after = {id(run[SHOWN_OF_A_RUN - 1]): run[SHOWN_OF_A_RUN:] for run in long_runs(findings, files)}
    hidden = {id(finding) for rest in rest_after.values() for finding in rest}
    for finding in findings:
        if id(finding) not in hidden:
            print_finding(page, finding)
        if id(finding) in rest_after:
            _print_rest(page, rest_after[id(finding)])


def _print_rest(page: Page, rest: list[Finding]) -> None:
    check, files = rest[0].check, {finding.file for finding in rest}
    spots = sorted((finding.file, finding.lines[0]) for finding in rest)
    where = printable_line(rest[0].file) if len(files) == 1 else f"{len(files)} files"
    places = [str(line) if len(files) == 1 else place(file, line) for file, line in spots]
    page.paragraph(
        Text.assemble(
            (f"… and {len(rest):,} more {check} findings in {where}.", "bold"),
            (f" List them with --check {check}.", "dim"),
        )
    )
    causes = Counter(finding.cause for finding in rest if isinstance(finding, LostPath))
    for cause, number in causes.most_common(MOST_CAUSES):
        if number > 1:
            page.field("cause", f"{number:,} name files that were {printable_line(cause)}")
    page.field("lines" if len(files) == 1 else "at", _some(places))
    page.print()


def _in_words(fix: Fix) -> str:
    if fix.action == "merge":
        return "merge: keep the other entry, and drop this one"
    if fix.action == "move":
        return f"move to {printable_line(fix.target)}" if fix.target else "move"
    return fix.action
