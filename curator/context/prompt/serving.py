"""The prompt as a hook serves it: the files as they are now, and the last plan. Standard library only."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from curator.context.prompt.grounds import checksums, shaken
from curator.context.prompt.plan import (
    Addition,
    Audience,
    CacheState,
    Plan,
    Served,
    ServedFile,
    digest_of,
    journal_stamp,
    load_plan,
    loaded_texts,
    read_text,
    stamp_of,
)
from curator.hosts import Limit
from curator.workspace import Workspace, WorkspaceFile

if TYPE_CHECKING:
    from curator.workspace.journal.decisions import Decision

__all__ = [
    "Addition",
    "Audience",
    "CacheState",
    "Served",
    "ServedFile",
    "serve",
    "serve_under",
    "serve_unloaded",
]


def serve(workspace: Workspace, day: date, audience: Audience = "private") -> Served:
    """Never text older than the files. It writes nothing, and starts nothing."""
    texts, plan = loaded_texts(workspace.at_hand), load_plan(workspace)
    if plan is None:
        return _served_afresh(workspace, texts, plan, audience)
    is_current = _is_current(workspace, plan, day)
    doubted = shaken(workspace, plan, plan.grounds, not is_current) if audience == "private" else set()
    if doubted or plan.texts != digest_of(texts) or _has_new_decisions(workspace, plan):
        return _served_afresh(workspace, texts, plan, audience, doubted)
    contents, corrections, past_cut = plan.served["private" if audience == "private" else "group"]
    return Served(
        [
            ServedFile(file.name, file.path, file.host, content, content != text)
            for (file, text), content in zip(texts.items(), contents, strict=True)
        ],
        [Addition(*each) for each in corrections],
        [Addition(*each) for each in past_cut],
        "warm" if is_current else "behind",
    )


def serve_unloaded(workspace: Workspace, names: Collection[str]) -> tuple[list[Addition], CacheState]:
    """The corrections for files that are not loaded at the start, at the lines where they stand now."""
    if (plan := load_plan(workspace)) is None:
        return [], "cold"
    files = {name: plan.unloaded[name] for name in sorted(names) if name in plan.unloaded}
    is_current = _is_current(workspace, plan, date.today())
    grounds = {finding: each for _, _, own in files.values() for finding, each in own.items()}
    withheld = shaken(workspace, plan, grounds, not is_current)
    if _has_new_decisions(workspace, plan):
        withheld |= _dismissed(decisions_of(workspace), plan)
    found = []
    for name, (path, corrections, _) in files.items():
        lines = checksums((read_text(Path(path)) or "").split("\n"))
        for finding, line, faulty, text in corrections:
            places = [at + 1 for at in range(len(lines)) if lines[at : at + len(faulty)] == faulty]
            if places and finding not in withheld:
                found.append(Addition(name, line if line in places else places[0], text))
    return found, "warm" if is_current and not withheld else "behind"


def serve_under(workspace: Workspace, limits: Mapping[str, Limit]) -> Served:
    """With other limits for some files, by name. It is slower than a warm `serve`."""
    files = (file._replace(limit=limits.get(file.name, file.limit)) for file in workspace.at_hand)
    return _served_afresh(workspace, loaded_texts(files), load_plan(workspace), "private")


def decisions_of(workspace: Workspace) -> "list[Decision]":
    """As a scan does, it goes on without a journal that cannot be used."""
    from curator.workspace.journal import Journal, JournalError
    from curator.workspace.journal.decisions import read_decisions

    try:
        return read_decisions(Journal(workspace))
    except JournalError:
        return []


def _is_current(workspace: Workspace, plan: Plan, day: date) -> bool:
    is_same = plan.day == day.isoformat() and plan.stamps == stamp_of(*plan.watched)
    return is_same and not _has_new_opinions(workspace, plan)


def _dismissed(decisions: "list[Decision]", plan: Plan | None) -> set[str]:
    """The findings that the owner has rejected or snoozed since the plan was made."""
    from curator.workspace.journal.decisions import field, standing

    seen = set(plan.decisions if plan else ())
    recent = (each for each in standing(decisions, "reject", "snooze") if each.id not in seen)
    return {field(each.finding, "id", "") for each in recent}


def _has_new_decisions(workspace: Workspace, plan: Plan) -> bool:
    if plan.journal == journal_stamp(workspace):
        return False
    from curator.workspace.journal.decisions import may_have_new_decisions
    from curator.workspace.journal.store import Bookmark, Journal, JournalError

    with suppress(JournalError):
        if not may_have_new_decisions(Journal(workspace), Bookmark(*plan.bookmark)):
            return False
    return plan.decisions != [each.id for each in decisions_of(workspace)]


def _has_new_opinions(workspace: Workspace, plan: Plan) -> bool:
    if plan.journal == journal_stamp(workspace):
        return False
    from curator.workspace.journal.store import Bookmark, Journal, JournalError

    with suppress(JournalError):
        return Journal(workspace).may_have_gained(Bookmark(*plan.bookmark), "answered")
    return False


def _served_afresh(
    workspace: Workspace,
    texts: Mapping[WorkspaceFile, str],
    plan: Plan | None,
    audience: Audience,
    doubted: Collection[str] = (),
) -> Served:
    # Imported here, because compiling their patterns would double the time of a warm start.
    from curator.context.prompt.blocks import PINNED, SOUND, Mark
    from curator.context.prompt.views import Knowledge, served_from
    from curator.workspace.journal.decisions import pins
    from curator.workspace.journal.overlays import read_overlays

    decisions = decisions_of(workspace)
    dismissed = _dismissed(decisions, plan).union(doubted)
    pinned = {(pin.file, pin.text) for pin in pins(decisions)}

    def as_decided(name: str, mark: Mark) -> Mark:
        if not dismissed.isdisjoint(mark.finding.split()):
            mark = mark._replace(correction="", tier=min(mark.tier, SOUND))
        return mark._replace(tier=PINNED) if (name, mark.text) in pinned else mark

    saved = plan.marks if plan else {}
    marks = {name: [as_decided(name, Mark(*mark)) for mark in each] for name, each in saved.items()}
    knowledge = Knowledge(marks, read_overlays(decisions), _credentials(workspace, texts, plan))
    return served_from(texts, knowledge, audience)._replace(cache="behind" if plan else "cold")


def _credentials(workspace: Workspace, texts: Mapping[WorkspaceFile, str], plan: Plan | None) -> set[str]:
    """The values that are labelled in one place, and must be masked in the others too."""
    from curator.retrieval.known_credentials import remembered
    from curator.text.credentials import find_credentials, traced_values

    unread = set(texts.values())
    values = remembered(workspace).found_in("\n".join(unread))
    holders: dict[str, str] = {}
    for path, stamp, start, end in plan.credentials if plan else ():
        if path not in holders:
            holders[path] = read_text(Path(path)) or ""
        if stamp == stamp_of(path):
            values.add(holders[path][start:end])
        else:
            unread.add(holders[path])
    return values.union(*(traced_values(text, find_credentials(text)) for text in unread)) - {""}
