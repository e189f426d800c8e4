"""Entries that name a file which was deleted or moved."""

import os
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from curator.checks._paths import Locator, Loss, Mention, find_mentions
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.finding import ARCHIVE, Finding, Fix
from curator.corvin.verdict import Confidence
from curator.text.clauses import analyse, title
from curator.text.credentials import mask
from curator.text.plain import plain
from curator.workspace.claims import Claim
from curator.workspace.entry import Entry

_KNOWN_GONE = frozenset({"removed", "change"})
_NOT_HERE = frozenset({"plan", "past", "negation"})
_JUST_BEFORE = 40


@dataclass(frozen=True, slots=True)
class LostPath(Finding):
    cause: str = ""
    """The same for all that left one folder on one day, so that a report can group them."""


def _run(given: CheckInput) -> Iterator[Finding]:
    locator = Locator(given.workspace.root, given.history)
    for claim in given.claims + given.headings:
        named = find_mentions(claim.entry)
        folder = "" if claim.entry.file.startswith(("~/", "/")) else posixpath.dirname(claim.entry.file)
        found = (locator.loss(mention, folder) for mention in named)
        losses = {loss: _confidence(claim, loss) for loss in found if loss and not _is_meant(claim, loss)}
        if losses:
            yield _finding(claim.entry, losses, given.index.known_credentials)
        elif link := _missing_topic(given, claim, named):
            fix = ARCHIVE if len(named) == 1 and claim.entry.end <= claim.entry.last else None
            message = f"The index links to {link.path}, which does not exist."
            yield Finding("dead-ref", claim.entry, "high", message, fix=fix)


def _missing_topic(given: CheckInput, claim: Claim, named: list[Mention]) -> Mention | None:
    """An index points to topic files, which git seldom holds."""
    file = given.workspace.file(claim.entry.file)
    if not file or not file.is_index or claim.entry.form == "code":
        return None
    links = (m for m in named if m.form == "link" and m.path.endswith(".md") and m.path[0] not in "/~")
    folders = (file.path.parent, given.workspace.root)
    return next((m for m in links if not any(os.path.lexists(at / m.path) for at in folders)), None)


def _is_meant(claim: Claim, loss: Loss) -> bool:
    """The entry knows that the path is gone, or does not say that it is here."""
    entry, mention = claim.entry, loss.mention
    if loss.removal.moved_to and loss.removal.moved_to in entry.text.replace(mention.text, "").replace(
        "\\", "/"
    ):
        return True
    # A name that is still right misleads only where it stands for the whole path.
    keeps_name = loss.match != "exact" and f"/{loss.removal.moved_to}".endswith(
        f"/{mention.path.rstrip('/')}"
    )
    if keeps_name:
        return True
    if "removed" in title(entry.context).kinds:
        return True
    text = entry.body
    if entry.form == "code":
        text = plain(entry.text.split("\n")[entry.text.count("\n", 0, mention.start)])
    at = max(0, text.find(mention.text))
    near = (cue for cue in analyse(text).clause_at(at).cues if not at <= cue.start < at + len(mention.text))
    return any(
        cue.kinds & _KNOWN_GONE or (0 <= at - cue.end <= _JUST_BEFORE and cue.kinds & _NOT_HERE)
        for cue in near
    )


def _confidence(claim: Claim, loss: Loss) -> Confidence:
    removal = loss.removal
    is_history = claim.kind == "event" and claim.dated is not None
    # Whoever named it after it was deleted probably meant a copy somewhere else.
    is_later = claim.written > removal.day and not claim.lineage.weak
    if is_history or (is_later and not removal.moved_to):
        return "low"
    return "high" if loss.match == "exact" and removal.commit and not is_later else "medium"


def _finding(entry: Entry, losses: dict[Loss, Confidence], known: frozenset[str]) -> Finding:
    worst = min(losses, key=lambda loss: get_args(Confidence).index(losses[loss]))
    shown = [loss for loss in losses if losses[loss] != "low" or losses[worst] == "low"]
    removal = worst.removal
    what = f"moved to {removal.moved_to}" if removal.moved_to else "was deleted"
    when = f"on {removal.day} (commit {removal.commit})" if removal.commit else "since the last commit"
    slash = "/" * worst.mention.path.endswith("/")
    others = len({loss.removal.path for loss in shown}) - 1
    more = f", and {others} more of its paths {'is' if others == 1 else 'are'} gone" if others else ""
    message = mask(f"{removal.path}{slash} {what} {when}{more}.", known)
    folder = f"{removal.path.partition('/')[0]}/" if "/" in removal.path + slash else "the top folder"
    cause = mask(f"{'moved' if removal.moved_to else 'deleted'} from {folder} on {removal.day}", known)
    return LostPath("dead-ref", entry, losses[worst], message, fix=_fix(entry, shown, known), cause=cause)


def _fix(entry: Entry, losses: list[Loss], known: frozenset[str]) -> Fix | None:
    text = entry.text
    for loss in reversed(losses):
        start, old = loss.mention.start, loss.mention.text
        if loss.new_text and loss.mention.form != "tree":
            text = text[:start] + mask(loss.new_text, known) + text[start + len(old) :]
    if text != entry.text:
        return Fix(
            "relink", text, is_safe=all(loss.match == "exact" and loss.removal.commit for loss in losses)
        )
    # Only an entry that is about nothing but the deleted file can go with it.
    is_alone = entry.form in ("item", "row", "field") and entry.end <= entry.last
    is_only_subject = len(find_mentions(entry)) == len(losses) and len(analyse(entry.body).clauses) == 1
    return ARCHIVE if is_alone and is_only_subject and entry.body.startswith(losses[0].mention.text) else None


def _example(title: str, memory: str, moved_to: str = "", flagged: str = "") -> Example:
    script = "print('resizing')\n"
    later: dict[str, str | None] = {"bin/resize.py": None, **({moved_to: script} if moved_to else {})}
    first = {"MEMORY.md": memory, "bin/resize.py": script}
    return Example(title, {"2026-03-02": first, "2026-03-09": later}, flagged, moved_to)


CHECK = Check(
    name="dead-ref",
    summary="names a file that was deleted or moved",
    explanation=(
        "An agent that is told where a script lives will try to run it there. This check reports paths that "
        "git once held in the workspace and that are gone from the disk, whether they are written in full, "
        "as a bare name, in a code block or as an absolute or Windows path. When the file moved, the fix "
        "writes its new path. It also reports links in Claude Code's index to topic files that do not "
        "exist.\n\n"
        "A path that git never held may be on another machine or ignored, so it is left alone. So are "
        "templates, dated history, files that come and go, and entries which say that the file is gone."
    ),
    run=_run,
    examples=(
        _example("A file that moved", "- Shrink photos with `bin/resize.py`.\n", "img/shrink.py", "Shrink"),
        _example("A file that was deleted", "- Shrink photos with `bin/resize.py`.\n", flagged="Shrink"),
        _example("A file that is named as deleted", "- We deleted `bin/resize.py`; use the web form.\n"),
        _example("A path on another machine", "- The printer runs `pi@shelf:bin/resize.py`.\n"),
    ),
)
