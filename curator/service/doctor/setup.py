"""Whether everything is in place, and the command for what is not."""

import shlex
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import date
from pathlib import Path

from curator.context.prompt.host_view import host_fits
from curator.corvin.report import Report
from curator.hosts import HOSTS, host_named, trust_of
from curator.hosts.common.reach import is_file
from curator.retrieval.reader import index_path
from curator.service.background.run_state import run_state_of
from curator.service.background.schedulers import working_scheduler
from curator.service.background.timing import local_time
from curator.service.doctor.formats import changed_format, latest_first
from curator.service.doctor.hooks import Hooks, Installation
from curator.service.doctor.item import Item
from curator.service.doctor.stranded import stranded_memory
from curator.service.doctor.usage import Usage
from curator.service.doctor.versions import newer_version
from curator.text.credentials import mask
from curator.text.decoding import UnreadableError, read_bytes
from curator.workspace.journal import JournalError

_RECENT_DAYS = 7
_TRUST = {
    "untrusted": (
        "OpenClaw no longer trusts {0}, and leaves it out of the prompt. That is its guard against poisoned "
        "memory, which curator does not reset. Check what got into the file."
    ),
    "edited": (
        "{0} was changed from outside since the agent wrote it, so OpenClaw will stop loading it after the "
        "agent's next edit. Put back what the agent wrote; if curator changed it, undo that."
    ),
}


def check_setup(report: Report, hooks: Hooks, usage: Usage, started_in: Path | None = None) -> list[Item]:
    """Problems first. With its memory stranded, the folder `started_in` may have led to another workspace."""
    folders = dict.fromkeys(filter(None, [report.workspace.root, started_in]))
    stranded = {item.command: item for folder in folders for item in stranded_memory(folder)}
    items = [
        *_hooks(report, hooks, usage),
        *stranded.values(),
        *_releases(report),
        *_cuts(report),
        *_groups(report, hooks),
        *_trust(report),
        *_index(report),
        *_runs(report),
        _transcripts(report, usage),
        Item("history", "note", report.weak_dates)
        if report.weak_dates
        else Item("history", "ok", "Git holds the history of the memory files."),
    ]
    return sorted(items, key=lambda item: ("problem", "note", "ok").index(item.status))


def _command(report: Report, *words: str) -> str:
    """It works from the folder where doctor was run."""
    root = report.workspace.root
    with suppress(OSError):
        if root.samefile("."):
            return shlex.join(["curator", *words])
    return shlex.join(["curator", *words, "--workspace", str(root)])


def _hooks(report: Report, hooks: Hooks, usage: Usage) -> Iterator[Item]:
    if not hooks.installations:
        message = "This workspace's host has no hooks. Have it load the file that this writes."
        yield Item("hooks", "note", message, _command(report, "prompt", "--output", "PROMPT.txt"))
    if hooks.is_paused:
        yield Item("hooks", "problem", "The hooks are paused.", "curator resume")
    last_turn = max((day.day for day in usage.days if day.turns), default=None)
    for installation in hooks.installations:
        # With two hosts, a conversation need not have been with this one.
        yield _installed(installation, hooks, last_turn if len(report.workspace.hosts) == 1 else None)
    recent = [call for call in hooks.calls if (report.as_of - call.day).days < _RECENT_DAYS]
    if failed := [call for call in recent if call.error]:
        message = (
            f"{len(failed):,} of the last week's {len(recent):,} hook runs failed, "
            f"last on {failed[-1].day}: {mask(failed[-1].error)}."
        )
        if recent[-1].error:
            advice = "This rebuilds what they read, or shows why it cannot."
            yield Item("hooks", "problem", f"{message} {advice}", _command(report, "prompt"))
        else:
            yield Item("hooks", "note", f"{message} They have worked since.")


def _installed(installation: Installation, hooks: Hooks, last_turn: date | None) -> Item:
    host, state, detail, command = installation
    fired = max((call.day for call in hooks.calls if call.host == host and call.chokepoint), default=None)
    if state == "unreadable":
        message = f"The settings of {host} cannot be read: {mask(detail)}. Mend that file first."
    elif state == "missing" and fired:
        message = f"The hooks last fired on {fired}, but your settings for {host} do not list them now."
    elif state == "missing":
        message = f"No hooks are installed for {host}, so the agent gets no corrections and no recall."
    elif state == "different":
        message = f"The hooks for {host} are out of date, or belong to another workspace or copy of curator."
    elif not fired:
        message = f"The hooks for {host} are installed, but have not fired here yet. {detail}"
        return Item("hooks", "note", message)
    elif last_turn and (last_turn - fired).days > 1 and not hooks.is_paused:
        message = f"The hooks for {host} last fired on {fired}, but the agent ran on {last_turn}. {detail}"
    else:
        return Item("hooks", "ok", f"The hooks for {host} are installed, and last fired on {fired}.")
    return Item("hooks", "problem", message, command)


def _releases(report: Report) -> Iterator[Item]:
    """Signs that a host has moved on since curator was tested with it."""
    transcripts = latest_first(report.workspace.transcripts().values())
    for host in HOSTS:
        own = [each for each in transcripts if each.host == host.name]
        if own or host.name in report.workspace.hosts:
            yield from newer_version(host, own)
            yield from changed_format(host, own)


def _runs(report: Report) -> Iterator[Item]:
    try:
        runs = run_state_of(report.workspace, report.as_of)
    except JournalError as error:
        yield Item("runs", "note", f"The record of runs cannot be read: {error}.")
        return
    last = (
        f"The last success was at {local_time(runs.last_success)}."
        if runs.last_success
        else "None has succeeded yet."
    )
    if runs.last_status == "failed":
        message = " ".join(["The last run failed.", *runs.errors[:1]])
        yield Item("runs", "problem", message, _command(report, "run"))
    elif runs.is_overdue:
        mend = _command(report, "install", "schedule") if working_scheduler() else _command(report, "watch")
        yield Item("runs", "problem" if runs.is_scheduled else "note", f"Runs are overdue. {last}", mend)
    elif runs.last_status == "degraded":
        yield Item("runs", "note", " ".join(["The last run was degraded.", *runs.errors[:1]]))
    elif runs.is_scheduled:
        yield Item("runs", "ok", f"Runs are scheduled. {last}")


def _cuts(report: Report) -> Iterator[Item]:
    over = {name: fit for name, fit in host_fits(report.workspace).items() if fit.cut or fit.size > fit.room}
    fixes = {found.file: found.id for found in report.findings if found.check == "unloaded" and found.fix}
    for name, fit in over.items():
        if fit.cut:
            fate = "is cut" if fit.certain else "is cut to a digest"
            message = f"{name} {fate} from line {fit.cut[0]} to {fit.cut[-1]}: {fit.reason}."
        else:
            message = f"{name} has {fit.size:,} characters, and its host refuses writes past {fit.room:,}."
        if name in fixes:
            yield Item("files", "problem", message, _command(report, "apply", fixes[name]))
        else:
            yield Item("files", "problem", f"{message} Shorten it.", _command(report, "review"))
    for problem in report.workspace.unread_settings:
        yield Item("files", "note", mask(f"{problem.file}: {problem.message}."))
    if (
        not over
        and not report.workspace.unread_settings
        and any(file.loaded for file in report.workspace.static)
    ):
        yield Item("files", "ok", "The host loads every file whole.")


def _groups(report: Report, hooks: Hooks) -> Iterator[Item]:
    """Where a host gives USER.md to a group by itself."""
    installed = {each.host: each for each in hooks.installations}
    for file in report.workspace.static:
        document = report.documents.get(file.name)
        if file.role != "user" or not file.loaded or not document or not document.entries:
            continue
        host = host_named(file.host)
        if not host.can_hide_user_file:
            message = f"The host loads {file.name} in any group chat too, and no hook can take it out."
            yield Item("files", "note", f"{message} Keep it to what a group may read.")
        elif hooks.is_paused or installed[file.host].state != "installed":
            message = f"{host.title} gives {file.name} to group chats. curator's plugin takes it out."
            mend = "curator resume" if hooks.is_paused else installed[file.host].command
            yield Item("files", "note", message, mend)
        else:
            message = f"The plugin keeps {file.name} out of group chats."
            yield Item("files", "ok", f"{message} {host.title} still gives it to anyone in a direct chat.")


def _trust(report: Report) -> Iterator[Item]:
    for file in (file for file in report.workspace.static if "trust" in host_named(file.host).parts):
        try:
            trust = trust_of(report.workspace.root, file.name, read_bytes(file.path))
        except UnreadableError:
            continue
        if trust == "trusted":
            yield Item("trust", "ok", f"OpenClaw trusts {file.name}.")
        elif trust == "unreadable":
            yield Item("trust", "note", f"OpenClaw's record of whether it trusts {file.name} cannot be read.")
        elif trust:
            words = ("scan", "--check", "untrusted") if trust == "untrusted" else ("log",)
            yield Item("trust", "problem", _TRUST[trust].format(file.name), _command(report, *words))


def _index(report: Report) -> Iterator[Item]:
    folder = report.workspace.cache_dir
    if not is_file(index_path(folder)):
        message = f"The index cannot be saved in {folder}, so every run rebuilds it and recall is silent."
        yield Item("index", "problem", message, 'export XDG_CACHE_HOME="$HOME/.curator-cache"')
    elif not _is_sound(index_path(folder)):
        message = "The index is damaged. It is rebuilt once it has been deleted."
        yield Item("index", "problem", message, shlex.join(["rm", "-r", str(folder)]))
    elif report.passages:
        yield Item("index", "ok", f"The index is sound and up to date. Passages: {report.passages:,}.")
    else:
        yield Item("index", "note", "The index is empty: there is no diary, note or transcript to search.")
    if problems := [each for each in report.problems if each not in report.workspace.unread_settings]:
        first, more = problems[0], len(problems) - 1
        message = f"{first.file}: {first.message}." + (f" A scan lists {more:,} more." if more else "")
        yield Item("index", "note", mask(message), _command(report, "scan") if more else None)


def _is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as database:
            return bool(database.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname.startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))


def _transcripts(report: Report, usage: Usage) -> Item:
    counts = report.transcripts
    if not counts.sessions:
        return Item(
            "transcripts", "note", "No transcripts were found. If you have some, add --transcripts PATH."
        )
    message = f"Transcripts reach back to {usage.transcripts_since}. Sessions: {counts.sessions:,}."
    if counts.unknown or counts.torn:
        skipped = f"Records that were skipped: {counts.unknown:,} unknown, {counts.torn:,} torn."
        return Item("transcripts", "note", f"{message} {skipped}")
    return Item("transcripts", "ok", message)
