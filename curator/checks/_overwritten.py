"""Files that an agent replaced with the view that it was given."""

from collections.abc import Iterator

from curator.checks.check import Audit
from curator.checks.finding import Finding, Fix
from curator.evidence.passage import Citation, quote_of
from curator.history.overwriting import Loss, loss_of
from curator.text.plurals import counted
from curator.text.remarks import is_remark, remarks_in
from curator.workspace.entry import Entry
from curator.workspace.loading import read_file

_MOST_CITED = 8


def overwritten(audit: Audit) -> Iterator[Finding]:
    for name, document in audit.documents.items():
        # A lone correction may have been copied in. The notice comes only with the whole view.
        notices = (n for n, line in enumerate(document.lines, 1) if is_remark(line) and "a view of" in line)
        if (number := next(notices, 0)) and (file := audit.workspace.file(name)):
            loss = loss_of(audit.workspace, audit.history, read_file(file), audit.index.known_credentials)
            (notice,) = remarks_in(document.lines[number - 1])
            entry = Entry(name, number, number, "paragraph", document.lines[number - 1], notice, end=number)
            cited = (Citation(name, (e.first, e.last), quote_of(e.body), loss.day) for e in loss.entries)
            fix = Fix("restore", loss.text) if loss.day else None
            yield Finding("missing", entry, "high", _message(name, loss), tuple(cited)[:_MOST_CITED], fix)


def _message(name: str, loss: Loss) -> str:
    opening = f"A view of {name} was written over the file"
    if loss.day is None:
        return f"{opening}, and neither git nor a snapshot has an earlier copy."
    counts = ((len(loss.entries), "entry", "entries"), (loss.masked, "credential", "credentials"))
    lost = " and ".join(counted(count, one, many) for count, one, many in counts if count)
    return f"{opening}, which lost {lost or 'nothing'} that it held on {loss.day}."
