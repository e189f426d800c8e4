"""The owner's own changes to an entry or section, as findings that no check reported."""

from collections.abc import Callable
from dataclasses import replace

from curator.corvin import blocks
from curator.corvin.finding import ARCHIVE, Finding, Fix
from curator.corvin.report import Report
from curator.edits.targets import BY_HAND
from curator.errors import CuratorError
from curator.workspace.entry import Entry

_CHOSEN = blocks.Why(BY_HAND, "high", "Changed by choice.")
_ARCHIVED = _CHOSEN._replace(message="Archived by choice.")


def text_of(report: Report, entry: Entry) -> str:
    if entry.form != "heading" or entry in report.overlaid:
        return entry.text
    return blocks.block_of(report.documents[entry.file], entry).text


def with_entries_under(report: Report, entries: list[Entry]) -> list[Entry]:
    """A heading gives way to the entries of its section."""
    found = []
    for entry in entries:
        is_section = entry.form == "heading"
        found += blocks.block_of(report.documents[entry.file], entry).entries if is_section else [entry]
    return list(dict.fromkeys(found))


def archiving(report: Report, entry: Entry) -> Finding:
    if entry.form != "heading":
        return Finding(BY_HAND, entry, "high", _ARCHIVED.message, fix=ARCHIVE)
    return _over_block(report, entry, lambda block: blocks.archiving(block, _ARCHIVED))


def editing(report: Report, entry: Entry, text: str) -> Finding:
    if not text.strip():
        return archiving(report, entry)
    if entry.form != "heading":
        return Finding(BY_HAND, entry, "high", _CHOSEN.message, fix=Fix("update", text.rstrip()))
    found = _over_block(report, entry, lambda block: blocks.condensing(block, text, _CHOSEN))
    return replace(found, fix=found.fix and replace(found.fix, action="update"))


def moving(report: Report, entry: Entry, heading: Entry) -> Finding:
    return _over_block(report, entry, lambda block: blocks.moving(block, heading, _CHOSEN))


def filing(report: Report, entry: Entry, topic_file: str, pointer: str) -> Finding:
    title = entry.body if entry.form == "heading" else next(reversed(entry.headings), "More")
    pointer = pointer or f"- {title}: see [{topic_file}]({topic_file})"
    if entry.form == "heading" and not pointer.startswith("#"):
        pointer = f"{entry.text}\n\n{pointer}"
    return _over_block(report, entry, lambda block: blocks.filing(block, topic_file, pointer, _CHOSEN))


def _over_block(report: Report, entry: Entry, make: Callable[[blocks.Block], Finding]) -> Finding:
    try:
        return make(blocks.block_of(report.documents[entry.file], entry))
    except ValueError as error:
        raise CuratorError(f"{entry.file}:{entry.first} stays as it is: {error}.") from error
