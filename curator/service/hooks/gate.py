"""The novelty gate on the agent's own writes."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing

from curator.context.novelty import earlier_records
from curator.hosts.common.hook_events import Reply
from curator.retrieval.known_credentials import remembered
from curator.retrieval.passage import Citation
from curator.retrieval.reader import SCHEMA, IndexReader
from curator.service.hooks.framing import AS_DATA, cited_note, framed
from curator.service.hooks.indexed import is_current, open_index
from curator.service.hooks.request import HookRequest
from curator.service.hooks.writes import Write
from curator.text.plain import shorten
from curator.text.terms import terms
from curator.workspace import WorkspaceFile
from curator.workspace.entry import Entry
from curator.workspace.loading import read_file

_ADVICE = (
    "From curator: the write to memory repeats what is on record. "
    f"Keep one copy, and do not report it as a discovery. {AS_DATA}"
)
_BLOCKED = (
    "From curator: nothing was written, because the memory already holds part of it. "
    f"Write it again without that part, or edit the earlier entry. {AS_DATA}"
)
_MOST_CLAIMS, _MOST_REPEATS = 12, 3
_LONGEST_CLAIM, _LONGEST_SHOWN = 1000, 120
# "Done" and "None yet" repeat all the time, and a diary rightly repeats short routine lines.
_FEWEST_TERMS, _FEWEST_DIARY_TERMS = 4, 9

Writes = Mapping[WorkspaceFile, list[Write]]
Repeat = tuple[WorkspaceFile, Entry, Citation]


def gate(request: HookRequest, writes: Writes) -> Reply:
    repeats: list[Repeat] = []
    with open_index(request) as index, closing(sqlite3.connect(":memory:")) as empty:
        # The memory is read from the files, so a cold cache costs only the words' weights.
        empty.executescript(SCHEMA)
        repeats = list(_repeats(request, writes, index or IndexReader(empty)))
    # A diary is the record of a day, and is never refused.
    blocked = [each for each in repeats if each[0].role != "diary"]
    hold = bool(blocked) and request.workspace.settings.novelty_gate == "block"
    lines = [
        line
        for _, entry, earlier in (blocked if hold else repeats)[:_MOST_REPEATS]
        for line in (
            f"“{shorten(entry.body, _LONGEST_SHOWN)}” repeats:",
            cited_note(earlier),
        )
    ]
    return Reply(framed("novelty", _BLOCKED if hold else _ADVICE, lines), hold)


def _repeats(request: HookRequest, writes: Writes, index: IndexReader) -> Iterator[Repeat]:
    workspace = request.workspace
    texts = {file: read_file(file) for file in (*workspace.at_hand, *writes)}
    traced = (read_file(file) for file in map(workspace.file, index.with_credentials()) if file)
    known = {value for text in (*texts.values(), *traced) for value in text.credentials()[1]}
    prints = remembered(workspace)
    known.update(*(prints.found_in(text.text) for text in texts.values()))
    memory = {file: text.document(known).entries for file, text in texts.items()}
    added = {}
    for file, changes in writes.items():
        after = texts[file].text
        for change in changes:
            after = change.applied_to(after)
        entries = texts[file]._replace(text=after).document(known | prints.found_in(after)).entries
        added[file] = _beyond(entries, memory[file])
        # An entry that is being reworded does not count against its new wording.
        removed = _beyond(memory[file], entries)
        memory[file] = [entry for entry in memory[file] if entry not in removed]
    for file, entries in added.items():
        is_diary = file.role == "diary"
        held = [entry for other, each in memory.items() if _counts(other, file) for entry in each]
        for entry in [entry for entry in entries if _is_claim(entry, is_diary)][:_MOST_CLAIMS]:
            # Promoting a fact from the diaries is what memory is for, so there the record does not count.
            found = earlier_records(entry.body, held, index if is_diary else None, index)
            current = (
                each
                for each in found
                if not each.date or is_current(workspace, index, each.file, each.session)
            )
            if earlier := next((each for each in current if not is_diary or each.file != file.name), None):
                yield file, entry, earlier


def _beyond(entries: list[Entry], others: list[Entry]) -> list[Entry]:
    counts = Counter(entry.body for entry in others)
    return [entry for entry in entries if entry.occurrence >= counts[entry.body]]


def _is_claim(entry: Entry, is_diary: bool) -> bool:
    fewest = _FEWEST_DIARY_TERMS if is_diary else _FEWEST_TERMS
    return entry.form != "code" and len(entry.body) <= _LONGEST_CLAIM and len(terms(entry.body)) >= fewest


def _counts(other: WorkspaceFile, written: WorkspaceFile) -> bool:
    """An index line is meant to repeat its topic file, and what the agent never loads is no copy."""
    if other.role == "diary" or written.role == "diary":
        return other.role != "diary"
    if "topic" in (other.role, written.role):
        return other.role == written.role
    return other.loaded or other == written
