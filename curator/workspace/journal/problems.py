"""What a scan says of the journal, so that nothing in it is lost or published silently."""

from collections.abc import Iterator

from curator.errors import Problem
from curator.hosts.common.reach import is_file
from curator.text.plurals import counted
from curator.workspace import Workspace
from curator.workspace.files import STATE_FOLDER
from curator.workspace.git import is_tracked
from curator.workspace.journal.store import RECORDS, Journal, JournalError

_WORDS_FOR_A_PROMPT = ("overlay", "opinion", "proposal", "gap", "reorganisation")


def journal_problems(workspace: Workspace) -> Iterator[Problem]:
    journal = Journal(workspace)
    try:
        damaged = journal.count_damaged()
    except JournalError:
        # The scan has said so.
        return
    name = workspace.name_of(journal.folder)
    if is_file(journal.folder / RECORDS) and is_tracked(journal.folder):
        advice = "if it is not your own, remove it, and otherwise untrack it with `git rm -r --cached`"
        yield Problem(name, f"is tracked by git, which can publish what it records of your memory; {advice}")
    elif journal.records(*_WORDS_FOR_A_PROMPT) != journal.own_records(*_WORDS_FOR_A_PROMPT):
        yield Problem(name, "came through git, so the overlays, opinions and proposals in it are ignored")
    if damaged:
        message = f"has {counted(damaged, 'damaged line')}, whose decisions are ignored"
        yield Problem(f"{name}/{RECORDS}", f"{message}; each must be one JSON record in UTF-8, or be deleted")
    unused = workspace.root / STATE_FOLDER
    if unused != journal.folder and is_file(unused / RECORDS):
        yield Problem(STATE_FOLDER, f"is passed over for {name}; if it is your own, move it there")
