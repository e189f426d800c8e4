"""Add to a report what judges have proposed for whole blocks, as far as it still stands."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from textwrap import dedent, indent

from curator.corvin import blocks
from curator.corvin.blocks import Block, Why
from curator.corvin.finding import Finding
from curator.corvin.judging.fix_checks import leaving
from curator.corvin.judging.standing_blocks import standing_blocks
from curator.corvin.report import Report
from curator.retrieval.passage import Citation
from curator.text.credentials import mask
from curator.text.plain import LINE_MARKER
from curator.workspace.entry import Document, Entry
from curator.workspace.history.store import digest
from curator.workspace.journal.decisions import Decision
from curator.workspace.journal.opinions import UNTRUE
from curator.workspace.journal.reorganisations import Member, Reorganisation
from curator.workspace.markdown import parse_blocks
from curator.workspace.topics import new_topic

_HASHES = re.compile(r"(?m)^#{1,6}(?= )")


def with_reorganisations(
    report: Report, proposals: list[Reorganisation], decisions: list[Decision]
) -> Report:
    claims = [each.claim for each in report.entries if each.claim.entry not in report.overlaid]
    for proposal, block in standing_blocks(proposals, claims, decisions):
        # A move whose section has gone lapses, for one.
        with suppress(ValueError):
            finding = _finding(report, proposal, [claim.entry for claim in block])
            report = replace(report, findings=[*report.findings, finding])
    return report


def _finding(report: Report, proposal: Reorganisation, entries: list[Entry]) -> Finding:
    document, known = report.documents[proposal.file], report.known_credentials
    stretches, text = _stretches(document, entries), mask(proposal.text, known)
    evidence: tuple[Citation, ...] = ()
    if proposal.fault in UNTRUE and proposal.fault != "expired":
        untrue = (
            f for f in report.findings if f.entry in entries and f.check in UNTRUE and f.confidence != "low"
        )
        if not (evidence := next((found.evidence for found in untrue), ())):
            raise ValueError("the note that showed it untrue has changed")
    message = f"Says {proposal.model}: {mask(proposal.reason, known) or 'these lines belong together.'}"
    if proposal.way in ("condense", "merge") and (gone := leaving(entries, text, report.as_of)):
        message += f" Only the archive will have: {', '.join(gone)}."
    why = Why(
        proposal.fault or "untidy",
        "high" if proposal.sure else "medium",
        message,
        evidence,
        proposal.model,
    )
    pieces = list(_pieces(report, proposal, stretches, text, why))
    first = pieces[0]
    parts = tuple(part for piece in pieces if piece.fix for part in piece.fix.parts)
    fix = first.fix and replace(first.fix, parts=parts)
    if fix and proposal.way == "merge":
        fix = replace(fix, action="merge")
    # The same while entries inside it are mended, so that a rejection holds.
    return replace(first, fix=fix, variant=digest(proposal.way, proposal.old)[:8])


def _pieces(
    report: Report, proposal: Reorganisation, stretches: list[Block], text: str, why: Why
) -> Iterator[Finding]:
    """One for each stretch. That with the new text comes first."""
    if proposal.way == "move":
        heading = _heading(stretches[0].document, tuple(proposal.to))
        runs = blocks.runs(stretches[0].document, [entry for each in stretches for entry in each.entries])
        yield from (blocks.moving(run, heading, why) for run in runs)
        return
    home = next((each for each in stretches if each.heading and _HASHES.match(text)), stretches[0])
    if proposal.way == "topic" and (file := report.workspace.file(proposal.file)):
        title = home.heading.body if home.heading else "".join(home.items[0].headings[-1:])
        taken = {each.fix.target for each in report.findings if each.fix}
        name, link = new_topic(report.workspace, file, title, taken)
        about = " ".join(LINE_MARKER.sub("", text).split())
        yield blocks.filing(home, name, _fitted(f"- {about} ([{link}]({link}))", home), why)
    else:
        yield blocks.condensing(home, text and _fitted(text, home), why)
    yield from (blocks.archiving(each, why) for each in stretches if each is not home)


def _stretches(document: Document, entries: list[Entry]) -> list[Block]:
    """With the heading of each section that they fill, but for the file's title."""
    chosen = set(entries)
    for section in blocks.sections(document):
        is_title = section.heading is document.headings[0] and section.text.startswith("# ")
        if section.entries and chosen.issuperset(section.entries) and not is_title:
            chosen.update(section.items)
    runs = (tuple(run) for is_in, run in groupby(blocks.items_of(document), chosen.__contains__) if is_in)
    stretches = []
    for run in runs:
        # The end of one section and the whole of the next are two, since only one has a heading to give up.
        cut = next((at for at, item in enumerate(run) if item.form == "heading"), 0)
        stretches += [Block(document, items) for items in (run[:cut], run[cut:]) if items]
    return stretches


def _heading(document: Document, titles: tuple[str, ...]) -> Entry:
    for heading in document.headings:
        if Member.of(replace(heading, headings=(*heading.headings, heading.body))).headings == titles:
            return heading
    raise ValueError("its section has gone")


def _fitted(text: str, block: Block) -> str:
    """A packet shows how deep a heading lies and not its level, so the file's own is put back."""
    top, lines = block.items[0], text.split("\n")
    levels = _heading_levels(lines)
    if not block.heading:
        # A heading amid a section would claim the entries below it.
        if list(levels) == [0] and len(lines) > 1:
            text = "\n".join(lines[1:]).lstrip()
        else:
            text = "\n".join(
                _HASHES.sub("-", line) if at in levels else line for at, line in enumerate(lines)
            )
        return indent(dedent(text), top.text[: len(top.text) - len(top.text.lstrip())])
    own = _HASHES.match(top.text)
    level = own.end() if own else len(top.headings) + 1
    opens = 0 in levels
    shift = level + (not opens) - min(levels.values(), default=0)
    for at, old in levels.items():
        lines[at] = _HASHES.sub("#" * min(6, old + shift), lines[at])
    return "\n".join(lines if opens else [top.text, "", *lines])


def _heading_levels(lines: list[str]) -> dict[int, int]:
    """By the line's index. A comment in a code block is no heading."""
    tokens, _ = parse_blocks(list(lines))
    starts = (token.map[0] for token in tokens if token.type == "heading_open" and token.map)
    return {at: hashes.end() for at in starts if (hashes := _HASHES.match(lines[at]))}
