"""Bring the index up to date with the files, reading only those that changed."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from datetime import date
from functools import lru_cache

from curator.evidence.index import Index
from curator.evidence.reader import FIELD_SEPARATOR, file_stamp
from curator.history import History
from curator.text.plain import plain
from curator.text.terms import terms
from curator.workspace import Workspace
from curator.workspace.dating import written_days
from curator.workspace.entry import CredentialSite, Document, Entry
from curator.workspace.loading import FileText, read_file
from curator.workspace.selection import MOVED_FROM

Progress = Callable[[str, int, int], None]

# Chat logs and pasted output run on for pages; a citation should point at the line.
_MOST_LINES = {"code": 12}
_MOST_PROSE_LINES = 4
_LONGEST_CONTEXT = 160


def refresh_index(
    database: sqlite3.Connection, workspace: Workspace, history: History, progress: Progress
) -> Index:
    """Static files are listed for their credentials only: a memory cannot confirm itself."""
    files = {file.name: file for file in (*workspace.static, *workspace.sources)}
    static = {file.name for file in workspace.static}
    stamps = {name: f"{file_stamp(file.path)} {name in static}" for name, file in files.items()}
    with database:
        database.execute("BEGIN IMMEDIATE")
        stored = {
            name: (stamp, json.loads(traces))
            for name, stamp, traces in database.execute("SELECT name, stamp, traces FROM files")
        }
        changed = {name for name in files if name not in stored or stored[name][0] != stamps[name]}
        # Only the places of credentials are stored, so their values are read again each time.
        texts = {name: read_file(files[name]) for name in files if name in changed or stored[name][1]}
        found = {name: text.credentials() for name, text in texts.items()}
        known = frozenset().union(*(values for _, values in found.values()))
        fresh = frozenset().union(*(found[name][1] for name in changed))
        for name in _holding(database, fresh) & files.keys() - changed:
            changed.add(name)
            texts[name] = read_file(files[name])
            found[name] = texts[name].credentials()
        for name in (stored.keys() - files.keys()) | (changed & stored.keys()):
            _forget(database, name)
        for done, name in enumerate(sorted(changed)):
            progress("Indexing the record", done, len(changed))
            file_id = _add_file(database, texts[name], stamps[name], *found[name])
            if name not in static:
                _add_passages(
                    database, file_id, texts[name].document(known), history.file_days(files[name].path)[1]
                )
        # A file's first day can change while the file does not, when it is committed.
        days = [(history.file_days(file.path)[0].toordinal(), file.name) for file in workspace.sources]
        database.executemany("UPDATE files SET day = ?1 WHERE name = ?2 AND day IS NOT ?1", days)
    return Index(database, known)


def _holding(database: sqlite3.Connection, values: frozenset[str]) -> set[str]:
    """Files indexed before these values were known to be credentials."""
    if not values:
        return set()
    sql = (
        "SELECT DISTINCT name FROM passages p JOIN files f ON f.id = p.file, json_each(?) v"
        " WHERE instr(p.text, v.value)"
    )
    return {name for (name,) in database.execute(sql, (json.dumps(sorted(values)),))}


def _forget(database: sqlite3.Connection, name: str) -> None:
    file = "(SELECT id FROM files WHERE name = ?)"
    database.execute(
        f"DELETE FROM terms WHERE rowid IN (SELECT id FROM passages WHERE file = {file})", (name,)
    )
    database.execute(f"DELETE FROM passages WHERE file = {file}", (name,))
    database.execute("DELETE FROM files WHERE name = ?", (name,))


def _add_file(
    database: sqlite3.Connection, text: FileText, stamp: str, sites: list[CredentialSite], values: set[str]
) -> int:
    row = (text.file.name, stamp, json.dumps(sites), json.dumps(bool(values)))
    sql = "INSERT INTO files (name, stamp, problems, sites, traces) VALUES (?, ?, '[]', ?, ?)"
    return database.execute(sql, row).lastrowid or 0


def _add_passages(database: sqlite3.Connection, file_id: int, document: Document, last_saved: date) -> None:
    key = database.execute("SELECT coalesce(max(id), 0) FROM passages").fetchone()[0]
    passages, term_rows = [], []
    for entry, day in zip(
        document.entries + document.headings, written_days(document, last_saved), strict=True
    ):
        context = tuple(part[:_LONGEST_CONTEXT] for part in entry.context)
        around = " ".join(map(_context_terms, context + entry.columns))
        place = FIELD_SEPARATOR.join(context), FIELD_SEPARATOR.join(entry.columns), day and day.toordinal()
        for first, last, text in _pieces(entry):
            key += 1
            form = "moved" if MOVED_FROM in document.front_matter else entry.form
            passages.append((key, file_id, first, last, form, text, *place))
            term_rows.append((key, " ".join(terms(text)), around))
    database.executemany("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", passages)
    database.executemany("INSERT INTO terms (rowid, body, context) VALUES (?, ?, ?)", term_rows)
    problems = json.dumps([problem.message for problem in document.problems])
    database.execute("UPDATE files SET problems = ? WHERE id = ?", (problems, file_id))


@lru_cache(maxsize=256)
def _context_terms(text: str) -> str:
    return " ".join(terms(text))


def _pieces(entry: Entry) -> Iterator[tuple[int, int, str]]:
    most = _MOST_LINES.get(entry.form, _MOST_PROSE_LINES)
    if entry.last - entry.first < most:
        yield entry.first, entry.last, entry.body
        return
    lines = entry.text.split("\n")
    for at in range(0, len(lines), most):
        piece = lines[at : at + most]
        yield entry.first + at, entry.first + at + len(piece) - 1, plain("\n".join(piece))
