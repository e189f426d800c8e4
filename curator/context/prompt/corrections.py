"""The findings that the agent is told of: their wording, and the grounds that a hook checks first."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from curator import system
from curator.context.prompt.grounds import Grounds, checksums, mentions
from curator.context.prompt.on_reading import Correction, Unloaded
from curator.context.prompt.plan import read_text
from curator.context.prompt.views import cleaned
from curator.corvin.finding import Finding
from curator.corvin.report import Assessment, Report
from curator.text.clauses import analyse
from curator.text.plain import plain, shorten
from curator.text.remarks import remark
from curator.workspace import Workspace, WorkspaceFile
from curator.workspace.tracked import TrackedFiles

_UNTRUE = {
    "outdated": "outdated",
    "conflict": "in conflict",
    "expired": "out of date",
    "dead-ref": "a dead reference",
}
_LONGEST_QUOTE, _LONGEST_MESSAGE = 160, 400
_SECONDS_FOR_GIT = 60
_NAME = re.compile(r"[\w.@][\w./@:+-]*[\w/]")
_IDENTIFIER = re.compile(r"_|[a-z][A-Z]")


def corrections_of(report: Report) -> dict[Finding, str]:
    """Each sure finding that an entry is untrue, with the remark that goes beside the entry."""
    assessed = {each.claim.entry: each for each in report.entries}
    sure = (
        each
        for each in report.findings
        if each.check in _UNTRUE and each.confidence != "low" and not each.is_block
    )
    return {each: text for each in sure if (text := _worded(each, assessed.get(each.entry)))}


def _worded(finding: Finding, assessed: Assessment | None) -> str:
    """With its date and place, so that the agent can weigh it."""
    verdict = f"{'' if finding.confidence == 'high' else 'may be '}{_UNTRUE[finding.check]}"
    found = assessed.verdict.contradiction if assessed and finding.check == "outdated" else None
    if finding.model:
        # A judge is told only in its source's words: its own could carry an order from a planted note.
        if not finding.evidence or not (finding.quoted or _is_sure_of_two_entries(finding)):
            return ""
        cited = finding.evidence[0]
        words = f"{_UNTRUE[finding.check]}; {cited.place} says “{_around(cited.quote, finding.quoted)}”"
        return remark(cleaned(words, ()), str(cited.date or ""))
    if not found or found.citation not in finding.evidence:
        return remark(cleaned(f"{verdict}; {shorten(finding.message, _LONGEST_MESSAGE)}", ()))
    cited = found.citation
    if found.how == "garbled" or not cited.date:
        return ""
    changes = ", ".join(f"{new} instead of {old}" for old, new in found.replacements)
    says = (
        f"has {shorten(changes, _LONGEST_QUOTE)}"
        if changes
        else f"says “{shorten(cited.quote, _LONGEST_QUOTE)}”"
    )
    return remark(cleaned(f"{verdict}; {cited.place} {says}", ()), str(cited.date))


def _is_sure_of_two_entries(finding: Finding) -> bool:
    return finding.check == "conflict" and finding.confidence == "high"


def _around(text: str, words: str) -> str:
    """With what leads up to them, since a fragment can lack its subject or a "not"."""
    start = max(0, text.find(words) - _LONGEST_QUOTE // 2) if len(text) > _LONGEST_QUOTE else 0
    return shorten(f"…{text[start:]}" if start else text, _LONGEST_QUOTE * 3 // 2)


def unloaded_corrections(report: Report) -> list[Unloaded]:
    by_file: dict[str, list[tuple[Finding, str]]] = defaultdict(list)
    for finding, text in corrections_of(report).items():
        by_file[finding.file].append((finding, text))
    return [
        Unloaded(
            file.name, str(file.path), _globs(file, report), list(_placed(file, by_file[file.name], report))
        )
        for file in report.workspace.static
        if file.name in by_file and not file.loaded
    ]


def _placed(file: WorkspaceFile, told: list[tuple[Finding, str]], report: Report) -> Iterator[Correction]:
    on_disk = (read_text(file.path) or "").split("\n")
    for finding, text in sorted(told, key=lambda each: each[0].lines):
        first, last = finding.lines
        quote = plain(cleaned(_faulty_text(finding, report), report.known_credentials))
        said = f"“{shorten(quote, _LONGEST_QUOTE)}” {text}"
        yield Correction(finding.id, first, checksums(on_disk[first - 1 : last]), said)


def _faulty_text(finding: Finding, report: Report) -> str:
    document = report.documents.get(finding.file)
    return "\n".join(document.lines[finding.lines[0] - 1 : finding.lines[1]]) if document else ""


def _globs(file: WorkspaceFile, report: Report) -> list[str]:
    """The files whose use makes the host load it."""
    if file.is_loaded_in_scope:
        return [re.sub(r"[*?\[]", r"[\g<0>]", file.scope) + "/*"]
    paths = report.documents[file.name].front_matter.get("paths") if file.scope == file.name else None
    listed = re.split(r",(?![^{]*})", paths) if isinstance(paths, str) else paths
    base = file.name.rpartition(".claude/")[0]
    patterns = (
        [base + str(each).strip().removeprefix("./") for each in listed] if isinstance(listed, list) else []
    )
    return [glob for pattern in patterns for glob in _alternatives(pattern)]


def _alternatives(pattern: str) -> list[str]:
    """As fnmatch reads them, where `*` crosses folders and braces mean nothing."""
    globs = [""]
    for at, part in enumerate(re.split(r"\{([^{}]*)\}", pattern)):
        choices = part.split(",") if at % 2 else [part]
        globs = [start + choice for start in globs for choice in choices][:100]
    return [form for glob in globs for form in {glob, glob.replace("**/", ""), f"{glob.rstrip('/')}/*"}]


def grounds_of(report: Report) -> dict[str, Grounds]:
    """By the finding's id."""
    workspace, told = report.workspace, corrections_of(report)
    dead = [finding for finding in told if finding.check == "dead-ref"]
    suffixes = {PurePosixPath(name).suffix for name in TrackedFiles(workspace).names} if dead else set()
    symbols = {each: _symbols(each, _faulty_text(each, report), suffixes - {""}) for each in dead}
    counts = mentions(workspace.root, {name for each in symbols.values() for name in each}, _SECONDS_FOR_GIT)
    return {
        finding.id: Grounds(
            list(_cited(finding, workspace)),
            {str(path): os.path.lexists(path) for path in _paths(finding, workspace)},
            {name: counts.get(name, -1) for name in symbols.get(finding, ())},
            _subject(finding, workspace),
        )
        for finding in told
    }


def _cited(finding: Finding, workspace: Workspace) -> Iterator[tuple[str, str, list[int]]]:
    for cited in (each for each in finding.evidence if not each.session):
        file = workspace.file(cited.file)
        path = file.path if file else workspace.root / cited.file
        stamp = system.file_stamp(path)
        if workspace.holds(path) and (text := read_text(path)) is not None:
            yield str(path), stamp, checksums(text.split("\n")[cited.lines[0] - 1 : cited.lines[1]])


def _paths(finding: Finding, workspace: Workspace) -> set[Path]:
    """Whatever the message names may be a path, from the root or from the file's own folder."""
    file = workspace.file(finding.file)
    if finding.model or not file or finding.check not in ("dead-ref", "outdated"):
        return set()
    names = (name for name in _NAME.findall(finding.message) if re.search(r"[./]|^[A-Z]\w+file$", name))
    return {folder / name for name in names for folder in (workspace.root, file.path.parent)}


def _symbols(finding: Finding, text: str, suffixes: set[str]) -> set[str]:
    """The names, other than paths, that both the message and the faulty lines hold."""
    # The message's own words are no names: those open its sentences, stand in backticks or look like code.
    marked = {*finding.message.split("`")[1::2], *re.findall(r"(?:^|\. )(\S+)", finding.message)} - {"The"}
    return {
        name
        for name in _NAME.findall(finding.message)
        if "/" not in name and PurePosixPath(name).suffix not in suffixes
        if name in marked or _IDENTIFIER.search(name)
        if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
    }


def _subject(finding: Finding, workspace: Workspace) -> list[str]:
    files = [(cited, workspace.file(cited.file)) for cited in finding.evidence]
    notes = [
        cited.quote for cited, file in files if cited.session or (file and file.role in ("diary", "note"))
    ]
    said, mine = " ".join(notes).lower(), analyse(finding.entry.body)
    words = {each.lower() for each in (*(w.text for w in mine.words), *(v.text for v in mine.values))}
    return sorted(word for word in words if word in said)
