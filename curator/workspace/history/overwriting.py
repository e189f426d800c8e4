"""What a file lost when an agent wrote its view of it back over it."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from curator.hosts.common.layout import RECORD_DELIMITER
from curator.text.credentials import MASK
from curator.text.decoding import decode
from curator.text.hidden import without_hidden
from curator.text.plain import split_lines
from curator.text.remarks import LEFT_OUT, is_remark, remarks_in, without_remarks
from curator.workspace import Workspace, WorkspaceFile
from curator.workspace.entry import Document, Entry
from curator.workspace.history.history import History
from curator.workspace.journal import Journal, JournalError
from curator.workspace.journal.decisions import field, read_decisions, standing
from curator.workspace.journal.snapshots import snapshots_of
from curator.workspace.journal.views import served_views
from curator.workspace.loading import FileText

_REWORDED = 80
# One entry that goes is no pattern. Of more, nearly all must go at once, and most others stay.
_FEWEST_LEFT_OUT, _GONE, _STAYED = 2, 0.9, 0.7


class Loss(NamedTuple):
    day: date | None
    """Of the last copy of the file itself; None when there is none."""
    entries: list[Entry]
    """As that copy has them."""
    masked: int
    """How many lines now have the mask in place of a credential."""
    lines: list[str]
    """The file with both put back, and without our remarks. Unmasked: never shown or stored."""

    @property
    def text(self) -> str:
        return "\n".join(entry.text for entry in self.entries)


class Unmarked(NamedTuple):
    day: date
    text: str
    left_out: list[int]


def notice_line(lines: list[str]) -> int:
    """From 1; 0 for none. A lone correction may have been copied in, but the notice comes with the view."""
    return next((n for n, line in enumerate(lines, 1) if is_remark(line) and "a view of" in line), 0)


def unmarked_view(journal: Journal, now: FileText, known: Collection[str]) -> Unmarked | None:
    """The copy behind a view that came back without its notice: one write dropped just what that lacked."""
    with suppress(JournalError):
        for view in served_views(journal, now.file.name):
            text = "\n".join(split_lines(decode(view.data).text))
            written = now.text if view.following is None else decode(view.following).text
            if text == written:
                continue
            before, after = (now._replace(text=each).document(known) for each in (text, written))
            gone = _lost(before, after, _withdrawn(journal, now.file))
            hidden = sum(entry.first in view.left_out for entry in gone)
            lacked = sum(entry.first in view.left_out for entry in before.entries)
            shown = len(before.entries) - lacked
            if (
                hidden >= max(_FEWEST_LEFT_OUT, _GONE * lacked)
                and len(gone) - hidden <= (1 - _STAYED) * shown
            ):
                return Unmarked(view.day, text, view.left_out)
    return None


def loss_of(workspace: Workspace, history: History, now: FileText, known: Collection[str]) -> Loss:
    """For a file that a view was written over. What was written or reworded since the view stays."""
    journal, lines = Journal(workspace), _own_lines(now)
    unmarked = None if notice_line(now.text.split("\n")) else unmarked_view(journal, now, known)
    copy = (unmarked.day, unmarked.text) if unmarked else _last_copy(journal, history, now.file)
    if copy is None:
        return Loss(None, [], 0, lines)
    earlier = FileText(now.file, "\n".join(split_lines(copy[1])), [])
    known = {*known, *earlier.credentials()[1]}
    before, after = earlier.document(known), now._replace(text="\n".join(lines)).document(known)
    may_lack = unmarked or any(LEFT_OUT in each for each in remarks_in(now.text))
    lost = _lost(before, after, _withdrawn(journal, now.file)) if may_lack else []
    lost = [entry for entry in lost if not unmarked or entry.first in unmarked.left_out]
    wanted, raw = _lines_of(before, lost), earlier.text.split("\n")
    restored, masked = [], 0
    for step in Indel.opcodes(*([without_hidden(line) for line in each.lines] for each in (before, after))):
        old, new = range(step.src_start, step.src_end), lines[step.dest_start : step.dest_end]
        if step.tag == "equal":
            pairs = [(line, raw[at] if MASK in line else line) for at, line in zip(old, new, strict=True)]
            masked += sum(line != original for line, original in pairs)
            restored += [original for _, original in pairs]
        else:
            restored += [raw[at] for at in old if at + 1 in wanted] + new
    return Loss(copy[0], lost, masked, restored)


def _own_lines(now: FileText) -> list[str]:
    """Without our remarks, and the line that parts the notice from the rest."""
    lines = now.text.split("\n")
    ours = {at for at, line in enumerate(lines) if is_remark(line)}
    notices = (at for at in ours if lines[at].lstrip().startswith("[curator:") and at + 2 < len(lines))
    ours |= {at + 1 for at in notices if lines[at + 1].strip() in ("", RECORD_DELIMITER)}
    return [without_remarks(line) for at, line in enumerate(lines) if at not in ours]


def _last_copy(journal: Journal, history: History, file: WorkspaceFile) -> tuple[date, str] | None:
    def snapshots() -> Iterator[tuple[date, bytes | None]]:
        try:
            yield from ((each.day, journal.get(each.blob)) for each in snapshots_of(journal, file.name)[::-1])
        except JournalError:
            return

    copies = []
    for versions in (snapshots(), history.committed_contents(file.path)):
        texts = ((day, decode(data).text) for day, data in versions if data)
        if copy := next((each for each in texts if not remarks_in(each[1])), None):
            copies.append(copy)
    return max(copies, key=lambda copy: copy[0], default=None)


def _withdrawn(journal: Journal, file: WorkspaceFile) -> set[str]:
    """The lines that the owner chose to change or archive."""
    try:
        decisions = read_decisions(journal)
    except JournalError:
        return set()
    made = standing(decisions, "edit") + [d for d in decisions if d.kind == "overlay" and d.state != "undone"]
    texts = (field(field(d.record, "place", {}), "text", "") or d.old for d in made if d.file == file.name)
    return {line for text in texts for line in text.split("\n")}


def _lost(before: Document, after: Document, withdrawn: set[str]) -> list[Entry]:
    old, new = ({(e.body, e.occurrence) for e in document.entries} for document in (before, after))
    fresh = [entry.body for entry in after.entries if (entry.body, entry.occurrence) not in old]
    gone = [
        entry
        for entry in before.entries
        if (entry.body, entry.occurrence) not in new and not withdrawn.issuperset(entry.text.split("\n"))
    ]
    # Each new entry can be the rewording of one old one at most.
    for body in fresh:
        if match := process.extractOne(
            body, [e.body for e in gone], scorer=fuzz.ratio, score_cutoff=_REWORDED
        ):
            del gone[match[2]]
    return gone


def _lines_of(before: Document, lost: list[Entry]) -> set[int]:
    """Those of the lost entries, and the blank lines, comments and headings that went with them."""
    if not lost:
        return set()
    bodies, titles = {entry.body for entry in lost}, {title for entry in lost for title in entry.headings}
    used = {title for entry in before.entries for title in entry.headings}
    others = [entry for entry in before.entries if entry.body not in bodies]
    others += [heading for heading in before.headings if heading.body in used - titles]
    taken = {line for entry in others for line in range(entry.first, entry.last + 1)}
    return set(range(1, len(before.lines) + 1)) - taken
