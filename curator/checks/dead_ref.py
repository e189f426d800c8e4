"""Entries that name a file which was deleted or moved."""

import os
from collections.abc import Iterator

from curator.checks._faults import Fault, line_findings
from curator.checks._mentions import folder_of, is_history, is_unasserted
from curator.checks._paths import Locator, Loss, Mention, find_mentions
from curator.checks.check import Check, CheckInput, Example
from curator.corvin.finding import Finding
from curator.corvin.verdict import Confidence
from curator.text.clauses import analyse
from curator.workspace.claims import Claim
from curator.workspace.entry import Entry


def _run(given: CheckInput) -> Iterator[Finding]:
    faults = [
        *_path_faults(given),
    ]
    return line_findings(faults, given.index.known_credentials)


def _path_faults(given: CheckInput) -> Iterator[Fault]:
    locator = Locator(given.workspace.root, given.history)
    for claim in given.claims + given.headings:
        named = find_mentions(claim.entry)
        found = (locator.loss(mention, folder_of(claim.entry)) for mention in named)
        losses = [loss for loss in found if loss and not _is_meant(claim, loss)]
        for loss in losses:
            yield _fault(claim, loss, len(named) == len(losses) and _is_only_subject(claim.entry, loss))
        if not losses and (link := _missing_topic(given, claim, named)):
            is_whole = len(named) == 1 and claim.entry.end <= claim.entry.last
            message = f"The index links to {link.path}, which does not exist."
            yield Fault(claim.entry, link.start, link.text, "high", message, is_whole=is_whole)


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
    return keeps_name or is_unasserted(entry, mention.start, mention.text)


def _confidence(claim: Claim, loss: Loss) -> Confidence:
    removal = loss.removal
    # Whoever named it after it was deleted probably meant a copy somewhere else.
    is_later = claim.written > removal.day and not claim.lineage.weak
    if is_history(claim) or (is_later and not removal.moved_to):
        return "low"
    return "high" if loss.match == "exact" and removal.commit and not is_later else "medium"


def _fault(claim: Claim, loss: Loss, is_whole: bool) -> Fault:
    mention, removal = loss.mention, loss.removal
    what = f"moved to {removal.moved_to}" if removal.moved_to else "was deleted"
    when = f"on {removal.day} (commit {removal.commit})" if removal.commit else "since the last commit"
    slash = "/" * mention.path.endswith("/")
    folder = f"{removal.path.partition('/')[0]}/" if "/" in removal.path + slash else "the top folder"
    return Fault(
        claim.entry,
        mention.start,
        mention.text,
        _confidence(claim, loss),
        f"{removal.path}{slash} {what} {when}.",
        new="" if mention.form == "tree" else loss.new_text,
        is_safe=loss.match == "exact" and bool(removal.commit),
        is_whole=is_whole,
        cause=f"{'moved' if removal.moved_to else 'deleted'} from {folder} on {removal.day}",
    )


def _is_only_subject(entry: Entry, loss: Loss) -> bool:
    """Only an entry that is about nothing but the deleted file can go with it."""
    is_alone = entry.form in ("item", "row", "field") and entry.end <= entry.last
    return is_alone and len(analyse(entry.body).clauses) == 1 and entry.body.startswith(loss.mention.text)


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
