"""The full build: a scan's report as the prompt, and as the plan that the hooks serve from."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from curator.context.prompt import plan as plans
from curator.context.prompt.blocks import FAULTY, NEW, RULE, SOUND, Block, Mark
from curator.context.prompt.corrections import grounds_of, unloaded_corrections
from curator.context.prompt.fitting import title_of
from curator.context.prompt.marking import marks_of
from curator.context.prompt.on_reading import save_triggers
from curator.context.prompt.plan import Audience, Plan
from curator.context.prompt.serving import decisions_of
from curator.context.prompt.views import Knowledge, View, served_from, views_of
from curator.corvin.report import Report
from curator.hosts import Limit
from curator.hosts.common.limits import utf16_units
from curator.settings import FILE_NAME, user_settings_path
from curator.text.dated_names import date_in_name
from curator.workspace import Workspace, WorkspaceFile
from curator.workspace.git import signs_of_work
from curator.workspace.journal.overlays import read_overlays
from curator.workspace.journal.store import Bookmark, Journal, JournalError

# What OpenClaw gives a session that follows a reset.
_DIARY_DAYS, _DIARY_CHARS = 2, 1_200


class PromptEntry(NamedTuple):
    file: str
    lines: tuple[int, int]
    """In the file; (0, 0) for one that only an overlay holds."""
    text: str
    section: str
    kept: bool
    why: str
    correction: str


class PromptFile(NamedTuple):
    name: str
    content: str
    changed: bool
    size: int
    """In the host's units."""
    budget: int | None
    entries: list[PromptEntry]


@dataclass(frozen=True, slots=True)
class Prompt:
    as_of: date
    audience: Audience
    files: list[PromptFile]
    """In load order. All text is masked."""

    @property
    def omitted(self) -> list[PromptEntry]:
        return [entry for file in self.files for entry in file.entries if not entry.kept]

    @property
    def text(self) -> str:
        filled = (file for file in self.files if file.content.strip())
        return "\n".join(f"=== {file.name} ===\n{file.content.rstrip()}\n" for file in filled)


class Inputs(NamedTuple):
    """Taken before a scan, so that whatever changes during it leaves the plan behind."""

    watched: list[str]
    stamps: str
    journal: str
    bookmark: Bookmark
    decisions: list[str]
    began: int
    note_folders: list[str]


class _ExactLimit(Limit):
    """Counts every character, in UTF-16 units, so that it holds however a launcher counts."""

    def size(self, text: str) -> int:
        return utf16_units(text)


def build_prompt(report: Report, audience: Audience, memory_chars: int | None, diaries: bool) -> Prompt:
    files = [
        file._replace(limit=_ExactLimit(memory_chars))
        if memory_chars is not None and file.role == "memory"
        else file
        for file in report.workspace.static
    ]
    texts = plans.loaded_texts([*files, *(_recent_diaries(report) if diaries else ())])
    views = views_of(texts, _knowledge(report, texts), audience)
    return Prompt(report.as_of, audience, [_described(view) for view in views])


def inputs_of(workspace: Workspace) -> Inputs:
    files = [file.path for file in (*workspace.static, *workspace.sources)]
    # A new file shows in the stamp of its folder.
    folders = {workspace.root / "memory", *(path.parent for path in files)}
    settings = (workspace.root / FILE_NAME, user_settings_path())
    watched = sorted(map(str, {*files, *folders, *settings, *signs_of_work(workspace.root)}))
    notes = sorted(map(str, {workspace.root / "memory", *(file.path.parent for file in workspace.sources)}))
    began = time.time_ns()
    stamps, journal = plans.stamp_of(*watched), plans.journal_stamp(workspace)
    bookmark = Bookmark()
    with suppress(JournalError):
        bookmark = Journal(workspace).bookmark()
    decisions = [each.id for each in decisions_of(workspace)]
    return Inputs(watched, stamps, journal, bookmark, decisions, began, notes)


def leave_plan(report: Report, inputs: Inputs) -> None:
    texts = plans.loaded_texts(report.workspace.static)
    knowledge, served = _knowledge(report, texts), {}
    for audience in ("private", "group"):
        files, corrections, past_cut, _ = served_from(texts, knowledge, audience)
        served[str(audience)] = [file.content for file in files], corrections, past_cut
    marks = {file.name: [list(mark) for mark in knowledge.marks[file.name]] for file in texts}
    places = [list(place) for place in _credential_places(report)]
    grounds, files_read_later = grounds_of(report), unloaded_corrections(report)
    unloaded = {
        file.name: (file.path, file.corrections, {c.finding: grounds[c.finding] for c in file.corrections})
        for file in files_read_later
    }
    told = (one for file in texts for mark in knowledge.marks[file.name] for one in mark.finding.split())
    loaded = {finding: grounds[finding] for finding in told}
    day, digest = report.as_of.isoformat(), plans.digest_of(texts)
    plans.save_plan(report.workspace, Plan(day, digest, *inputs, served, marks, places, loaded, unloaded))
    save_triggers(report.workspace, files_read_later)


def _knowledge(report: Report, texts: Mapping[WorkspaceFile, str]) -> Knowledge:
    """With a mark for every block, so that later only what is really new goes without one."""
    overlays = read_overlays(decisions_of(report.workspace))
    knowledge = Knowledge(marks_of(report), overlays, report.known_credentials)
    unlimited = {file._replace(limit=None): text for file, text in texts.items()}
    marks = {
        view.file.name: [
            _completed(block, line, view, report) for block, line in zip(view.blocks, view.lines, strict=True)
        ]
        for view in views_of(unlimited, knowledge, "private")
    }
    return knowledge._replace(marks=marks)


def _completed(block: Block, line: int, view: View, report: Report) -> Mark:
    mark, scanned = block.mark, report.documents.get(view.file.name)
    if mark.tier != NEW:
        return mark
    if not line:
        return mark._replace(tier=RULE, why="an accepted fix")
    if scanned is None:
        return mark._replace(tier=SOUND, weight=-line, why="a recent note")
    if scanned.lines[line - 1 : line] != mark.text.split("\n")[:1]:
        return mark
    if mark.text.lstrip().startswith("<!--"):
        return mark._replace(tier=FAULTY, why="a comment")
    return mark._replace(tier=SOUND, weight=1.0, why="holds no entry")


def _recent_diaries(report: Report) -> Iterator[WorkspaceFile]:
    for file in report.workspace.sources:
        day = date_in_name(file.name) if file.role == "diary" else None
        if day and 0 <= (report.as_of - day).days < _DIARY_DAYS:
            yield file._replace(loaded=True, limit=_ExactLimit(_DIARY_CHARS))


def _described(view: View) -> PromptFile:
    entries = []
    for at, (block, line) in enumerate(zip(view.blocks, view.lines, strict=True)):
        if not block.is_frame or block.mark.correction:
            lines, mark = (line, line and line + block.stop - block.first - 1), block.mark
            kept = at in view.kept
            why = mark.why if kept else f"over budget; {mark.why}"
            entries.append(
                PromptEntry(view.file.name, lines, mark.text, title_of(block), kept, why, mark.correction)
            )
    return PromptFile(view.file.name, view.content, view.changed, view.size, view.room, entries)


def _credential_places(report: Report) -> Iterator[tuple[str, str, int, int]]:
    wanted = set(report.known_credentials)
    # Diaries first: they change least.
    for file in (*report.workspace.sources, *report.workspace.static):
        if not wanted:
            return
        stamp, text = plans.stamp_of(file.path), plans.read_text(file.path) or ""
        for value in sorted(value for value in wanted if value in text):
            wanted.remove(value)
            yield str(file.path), stamp, text.index(value), text.index(value) + len(value)
