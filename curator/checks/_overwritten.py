"""Files that an agent replaced with the view that it was given."""

from collections.abc import Iterator

from curator.checks.check import CheckInput
from curator.corvin.finding import Finding, Fix
from curator.retrieval.passage import Citation, quote_of
from curator.text.plurals import counted
from curator.text.remarks import remarks_in
from curator.workspace.entry import Entry
from curator.workspace.history.overwriting import Loss, loss_of, notice_line, unmarked_view
from curator.workspace.journal import Journal
from curator.workspace.loading import read_file

_MOST_CITED = 8


def overwritten(given: CheckInput) -> Iterator[Finding]:
    journal, known = Journal(given.workspace), given.index.known_credentials
    for file in given.workspace.static:
        name, lines, now = file.name, given.documents[file.name].lines, read_file(file)
        number = notice_line(lines)
        if not number and not (now.text and unmarked_view(journal, now, known)):
            continue
        loss = loss_of(given.workspace, given.history, now, known)
        cited = tuple(Citation(name, (e.first, e.last), quote_of(e.body), loss.day) for e in loss.entries)
        fix = Fix("restore", loss.text) if loss.day else None
        if number:
            (notice,) = remarks_in(lines[number - 1])
            entry = Entry(name, number, number, "paragraph", lines[number - 1], notice, end=number)
            yield Finding("missing", entry, "high", _message(name, loss), cited[:_MOST_CITED], fix)
        elif loss.entries:
            # No line is at fault, so the entry is an empty one at the top.
            entry = Entry(name, 1, 0, "paragraph", "", f"A view of {name} from {loss.day}")
            count = counted(len(loss.entries), "entry", "entries")
            message = f"A view seems to have been written over {name}: {count} that it left out went at once."
            yield Finding("missing", entry, "medium", message, cited[:_MOST_CITED], fix, last=1)


def _message(name: str, loss: Loss) -> str:
    opening = f"A view of {name} was written over the file"
    if loss.day is None:
        return f"{opening}, and neither git nor a snapshot has an earlier copy."
    counts = ((len(loss.entries), "entry", "entries"), (loss.masked, "credential", "credentials"))
    lost = " and ".join(counted(count, one, many) for count, one, many in counts if count)
    return f"{opening}, which lost {lost or 'nothing'} that it held on {loss.day}."
