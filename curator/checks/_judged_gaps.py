"""What a judge found the memory to lack, while it is still lacking, undecided, and would reach the prompt."""

from collections.abc import Iterator
from dataclasses import replace

from curator.checks.check import CheckInput
from curator.corvin.finding import Finding, Fix
from curator.corvin.judging.gaps import as_entry, held_or_retired, is_new, would_expose
from curator.corvin.judging.opinions import source_mark
from curator.hosts import fit_files
from curator.hosts.common.layout import RECORD_SEPARATOR
from curator.retrieval.passage import Passage
from curator.text.credentials import mask
from curator.text.plain import LINE_MARKER
from curator.workspace import Workspace, WorkspaceFile
from curator.workspace.journal import Journal, JournalError
from curator.workspace.journal.decisions import field, read_decisions, standing
from curator.workspace.journal.gaps import Gap, read_gaps
from curator.workspace.loading import read_file

# Stands for the heading that a new entry may need.
_HEADING = "\n## From the diaries\n\n"


def judged_gaps(given: CheckInput, check: str) -> Iterator[Finding]:
    """Both kinds are worked out, since they share the file's room."""
    workspace, journal = given.workspace, Journal(given.workspace)
    try:
        gaps = read_gaps(journal)
        decisions = read_decisions(journal) if any(gap.check == check for gap in gaps) else None
    except JournalError:
        # The scan reports a journal that cannot be read.
        return
    if decisions is None:
        return
    accepted = {field(each.finding, "id", "") for each in standing(decisions, "edit", "overlay")}
    rejected = {field(each.finding, "id", "") for each in standing(decisions, "reject")}
    held = held_or_retired(workspace, (claim.entry for claim in given.claims), given.index)
    room = _Room(workspace)
    for gap in gaps:
        target = workspace.file(gap.file) if gap.file in given.documents else None
        notes = (
            each for each in given.index.in_file(gap.source) if source_mark(each.file, each.text) == gap.mark
        )
        note = next(notes, None)
        if not target or not note or not (finding := _finding(given, gap, note)) or finding.id in accepted:
            continue
        is_due = finding.id in rejected or (
            is_new(gap, held) and not would_expose(workspace, note, target) and room.take(target, finding)
        )
        # A rejected one is set aside later, with the other rejected findings.
        if is_due and gap.check == check:
            yield finding


def _finding(given: CheckInput, gap: Gap, note: Passage) -> Finding | None:
    text, reason = (mask(each, given.index.known_credentials) for each in (gap.text, gap.reason))
    if gap.check == "missing":
        entry = replace(as_entry(note.file, text, note.first), headings=_section(given, gap))
        fix = Fix("promote", _as_line(given, gap, text), gap.file)
    elif thin := next((claim.entry for claim in given.claims if claim.entry.id == gap.entry), None):
        marker = None if thin.form == "record" else LINE_MARKER.match(thin.text)
        entry, fix = thin, Fix("enrich", (marker[0] if marker else "") + text)
    else:
        return None
    message = f"Says {gap.model}: {reason or f'{gap.file} lacks this.'}"
    cited = note.cite(max(0, note.text.find(gap.quote)))
    return Finding(gap.check, entry, "medium", message, (cited,), fix, model=gap.model, variant=gap.mark)


def _as_line(given: CheckInput, gap: Gap, text: str) -> str:
    """A row stays one only where its section has a table that it fits."""
    if not text.startswith("|"):
        return f"- {text}"
    cells, section = [cell.strip() for cell in text.strip("|").split("|")], _section(given, gap)[-1:]
    rows = (e for e in given.documents[gap.file].entries if e.form == "row" and e.headings[-1:] == section)
    return text if any(len(row.columns) == len(cells) for row in rows) else f"- {', '.join(cells)}"


def _section(given: CheckInput, gap: Gap) -> tuple[str, ...]:
    """The innermost of its headings that names one place in the file."""
    titles = [heading.body for heading in given.documents[gap.file].headings]
    return tuple(title for title in gap.headings if titles.count(title) == 1)[-1:]


class _Room:
    """What the host would still load, if every addition so far were accepted."""

    def __init__(self, workspace: Workspace) -> None:
        self._texts = {file: read_file(file).text for file in workspace.static if file.loaded and file.limit}

    def take(self, target: WorkspaceFile, finding: Finding) -> bool:
        assert finding.fix
        if target not in self._texts:
            return True
        text, new = self._texts[target], finding.fix.text
        if finding.check == "thin":
            text += new[len(finding.entry.text) :]
        elif target.syntax == "records":
            text += RECORD_SEPARATOR + new
        else:
            text += f"{'' if finding.entry.headings else _HEADING}\n{new}\n"
        grown = self._texts | {target: text}
        if not _cut(grown) <= _cut(self._texts) - {target}:
            return False
        self._texts = grown
        return True


def _cut(texts: dict[WorkspaceFile, str]) -> set[WorkspaceFile]:
    fits = fit_files((file.limit, text) for file, text in texts.items())
    return {file for file, fit in zip(texts, fits, strict=True) if fit and fit.cut}
