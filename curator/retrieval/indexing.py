"""Bring the index up to date with the files, reading only those that changed."""

import json
import sqlite3
from collections.abc import Callable, Collection
from datetime import date
from functools import lru_cache
from itertools import count

from curator.retrieval.credential_tracking import Learning
from curator.retrieval.index import Index
from curator.retrieval.passage import id_range
from curator.retrieval.reader import FIELD_SEPARATOR
from curator.retrieval.rows import Row, remove_rows, replace_rows
from curator.retrieval.transcripts import index_transcripts
from curator.system import file_stamp
from curator.text.credentials.fingerprints import Known
from curator.text.dated_names import date_in_name
from curator.text.plain import plain
from curator.workspace import Workspace, WorkspaceFile
from curator.workspace.dating import doubt_about, file_day, written_days
from curator.workspace.entry import CredentialSite, Document, Entry
from curator.workspace.history import History
from curator.workspace.loading import load_document, read_file
from curator.workspace.selection import MOVED_FROM

Progress = Callable[[str, int, int], None]

# Chat logs and pasted output run on for pages; a citation should point at the line.
_MOST_LINES = {"code": 12}
_MOST_PROSE_LINES = 4
_LONGEST_CONTEXT = 160
_CACHE_KIB = 32_000


def refresh_index(
    database: sqlite3.Connection, workspace: Workspace, history: History, progress: Progress
) -> Index:
    """Static files and archives are listed for their credentials only: a memory cannot confirm itself."""
    memory = (*workspace.static, *workspace.archives)
    files = {file.name: file for file in (*memory, *workspace.sources)}
    static = {file.name for file in memory}
    stamps = {name: file_stamp(file.path) for name, file in files.items()}
    days = {name: history.file_days(file.path) for name, file in files.items()}
    for name in files:
        # A commit can change the day on which a note was last saved, and so the days of its passages.
        stamps[name] += " static" if name in static else f" {date_in_name(name) or days[name][1]}"
    database.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    with database:
        database.execute("BEGIN IMMEDIATE")
        learning = Learning(database, workspace)
        stored = {
            name: (stamp, json.loads(traces))
            for name, stamp, traces in database.execute(
                "SELECT name, stamp, traces FROM files WHERE session = ''"
            )
        }
        changed = {name for name in files if name not in stored or stored[name][0] != stamps[name]}
        # Only the places of credentials are stored, so their values are read again each time.
        texts = {name: read_file(files[name]) for name in files if name in changed or stored[name][1]}
        found = {name: text.credentials() for name, text in texts.items()}
        for value in set().union(*(values for _, values in found.values())):
            learning.masker.learn(value)
        sql = "INSERT OR IGNORE INTO files (name) VALUES (?)"
        database.executemany(sql, [(name,) for name in sorted(changed)])
        # Before the notes, which may repeat what a conversation labels.
        index_transcripts(database, workspace, learning, progress)
        prints = learning.masker.everywhere
        if learning.has_news_for_files:
            texts |= {name: read_file(files[name]) for name in files.keys() - texts.keys()}
        held = {name: prints.found_in(text.text) for name, text in texts.items()}
        for name in texts.keys() - changed if learning.has_news_for_files else ():
            if held[name]:
                changed.add(name)
                found[name] = texts[name].credentials()
        known = Known(set().union(*held.values()), prints)
        for name in stored.keys() - files.keys():
            _forget(database, name)
        for done, name in enumerate(sorted(changed)):
            progress("Indexing the record", done, len(changed))
            file_id = _put_file(database, name, stamps[name], found[name][0], held[name])
            rows = (
                []
                if name in static
                else _rows(
                    database,
                    file_id,
                    texts[name].document(known, bool(found[name][0])),
                    days[name][1],
                )
            )
            replace_rows(database, file_id, rows)
        _date_files(database, workspace, days)
        learning.save()
    learning.finish()
    return Index(database, known)


def passages_written(file: WorkspaceFile, known: Collection[str]) -> list[str]:
    """Every text that could be cited from the file as it is now."""
    document = load_document(file, known)
    entries = document.entries + document.headings
    return [text for entry in entries for text in {entry.body, *(text for _, _, text in _pieces(entry))}]


def _forget(database: sqlite3.Connection, name: str) -> None:
    (file_id,) = database.execute("SELECT id FROM files WHERE session = '' AND name = ?", (name,)).fetchone()
    database.execute("DELETE FROM files WHERE id = ?", (file_id,))
    remove_rows(database, *id_range(file_id))


def _put_file(
    database: sqlite3.Connection, name: str, stamp: str, sites: list[CredentialSite], values: set[str]
) -> int:
    sql = "UPDATE files SET stamp = ?, problems = '[]', sites = ?, traces = ? WHERE session = '' AND name = ?"
    database.execute(sql, (stamp, json.dumps(sites), json.dumps(bool(values)), name))
    return int(
        database.execute("SELECT id FROM files WHERE session = '' AND name = ?", (name,)).fetchone()[0]
    )


def _date_files(
    database: sqlite3.Connection, workspace: Workspace, days: dict[str, tuple[date, date]]
) -> None:
    """A file's first day can change while the file does not, when it is committed."""
    sql = "UPDATE files SET day = ?1 WHERE session = '' AND name = ?2 AND day IS NOT ?1"
    begun = min((days[file.name][0] for file in workspace.static), default=date.max)
    for file in workspace.sources:
        day = date_in_name(file.name) or file_day(file.name, days[file.name][0], begun)
        database.execute(sql, (day.toordinal(), file.name))


def _rows(database: sqlite3.Connection, file_id: int, document: Document, last_saved: date) -> list[Row]:
    days = list(written_days(document, last_saved))
    problems = json.dumps([problem.message for problem in document.problems] + doubt_about(document, days))
    database.execute("UPDATE files SET problems = ? WHERE id = ?", (problems, file_id))
    # Headings are numbered apart, so that a line added at the end moves no other id.
    low, high = id_range(file_id)
    ids = {False: count(low), True: count((low + high) // 2)}
    rows, is_moved = [], MOVED_FROM in document.front_matter
    for entry, day in zip(document.entries + document.headings, days, strict=True):
        context, columns = _joined(entry.headings, entry.parents, entry.columns)
        form, number = "moved" if is_moved else entry.form, day.toordinal() if day else None
        for first, last, text in _pieces(entry):
            key = next(ids[entry.form == "heading"])
            rows.append(Row(key, file_id, first, last, form, text, context, columns, number))
    return rows


@lru_cache(maxsize=64)
def _joined(headings: tuple[str, ...], parents: tuple[str, ...], columns: tuple[str, ...]) -> tuple[str, str]:
    context = [part[:_LONGEST_CONTEXT] for part in headings + parents]
    return FIELD_SEPARATOR.join(context), FIELD_SEPARATOR.join(columns)


def _pieces(entry: Entry) -> list[tuple[int, int, str]]:
    most = _MOST_LINES.get(entry.form, _MOST_PROSE_LINES)
    if entry.last - entry.first < most:
        return [(entry.first, entry.last, entry.body)]
    lines = entry.text.split("\n")
    pieces = ((entry.first + at, lines[at : at + most]) for at in range(0, len(lines), most))
    return [(first, first + len(piece) - 1, plain("\n".join(piece))) for first, piece in pieces]
