"""What a scan says of records that have no effect, so that none is lost silently."""

from collections.abc import Iterator

from curator.errors import Problem
from curator.hosts.reach import is_file
from curator.journal.store import ADOPTING, RECORDS, Journal, JournalError
from curator.text.plurals import counted
from curator.workspace import Workspace
from curator.workspace.files import STATE_FOLDER


def journal_problems(workspace: Workspace) -> Iterator[Problem]:
    journal = Journal(workspace)
    try:
        held, damaged = journal.count_held(), journal.count_damaged()
    except JournalError:
        # The scan has said so.
        return
    name = workspace.name_of(journal.folder)
    if held:
        message = f"came with a {journal.origin}, so {counted(held, 'record has', 'records have')} no effect"
        yield Problem(name, f"{message}; {ADOPTING}")
    if damaged:
        message = f"has {counted(damaged, 'damaged line')}, whose decisions are ignored"
        yield Problem(f"{name}/{RECORDS}", f"{message}; each line must be one JSON record, or be deleted")
    unused = workspace.root / STATE_FOLDER
    if unused != journal.folder and is_file(unused / RECORDS):
        yield Problem(STATE_FOLDER, f"is passed over for {name}; if it is your own, move it there")
