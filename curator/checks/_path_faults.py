"""Paths that git once held, and that are gone."""

import os
import posixpath
from collections.abc import Iterator

from curator.checks._absent_paths import absent_path_faults
from curator.checks._faults import Fault
from curator.checks._mentions import around, folder_of, is_history, is_named_after, is_unasserted
from curator.checks._paths import Locator, Loss, Mention, find_mentions
from curator.checks.check import CheckInput
from curator.corvin.verdict import Confidence
from curator.errors import Problem
from curator.retrieval.passage import Citation, quote_of
from curator.text.clauses import analyse
from curator.text.credentials import mask
from curator.workspace.claims import Claim
from curator.workspace.entry import Entry
from curator.workspace.git import GitFailedError
from curator.workspace.history import Removal


def path_faults(given: CheckInput) -> Iterator[Fault]:
    locator = Locator(given.workspace.root, given.history)
    lost: list[tuple[Claim, Loss, bool]] = []
    others: list[tuple[Claim, Mention]] = []
    for claim in given.claims + given.headings:
        named = {each: locator.loss(each, folder_of(claim.entry)) for each in find_mentions(claim.entry)}
        losses = [loss for loss in named.values() if loss and not _is_meant(claim, loss)]
        lost += [(claim, loss, len(named) == len(losses)) for loss in losses]
        if not losses and (link := _missing_topic(given, claim, list(named))):
            is_whole = len(named) == 1 and claim.entry.end <= claim.entry.last
            message = f"The index links to {link.path}, which does not exist."
            yield Fault(claim.entry, link.start, link.text, "high", message, is_whole=is_whole)
        else:
            others += [(claim, mention) for mention, loss in named.items() if not loss]
    ignored: set[str] = set()
    try:
        # A file that git stopped tracking and now ignores is built, or kept on each machine.
        paths = {loss.removal.path for _, loss, _ in lost if not loss.removal.moved_to}
        ignored = given.tracked.ignored(paths | {f"{path}/" for path in paths})
        yield from absent_path_faults(given, others)
    except GitFailedError:
        given.problems.append(Problem(".git", "was not asked about every path: git failed or took too long"))
    for claim, loss, is_all in lost:
        if ignored.isdisjoint((loss.removal.path, f"{loss.removal.path}/")):
            yield _fault(given, claim, loss, is_all and _is_only_subject(claim.entry, loss))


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
    # As in "`docs/` holds `api/` and `guides/`".
    new_parent = (loss.removal.moved_to or "").removesuffix(mention.path.rstrip("/"))
    if new_parent.endswith("/") and new_parent in {each.path for each in find_mentions(entry)}:
        return True
    rest = around(entry, mention.start).replace(mention.text, "").replace("\\", "/")
    if loss.removal.moved_to and loss.removal.moved_to in rest:
        return True
    # A name that is still right misleads only where it stands for the whole path.
    keeps_name = loss.match != "exact" and f"/{loss.removal.moved_to}".endswith(
        f"/{mention.path.rstrip('/')}"
    )
    return keeps_name or is_unasserted(entry, mention.start, mention.text)


def _confidence(claim: Claim, loss: Loss) -> Confidence:
    removal = loss.removal
    # Whoever named it after it was deleted probably meant a copy somewhere else.
    is_later = is_named_after(claim, loss.mention.text, removal.day)
    # Memory that is kept outside the repository speaks of other projects too.
    is_vague = "/" not in loss.mention.path and loss.match == "name" and claim.entry.file.startswith("~/")
    if is_vague or is_history(claim) or (is_later and not removal.moved_to):
        return "low"
    return "high" if loss.match == "exact" and removal.commit and not is_later else "medium"


def _fault(given: CheckInput, claim: Claim, loss: Loss, is_whole: bool) -> Fault:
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
        _commit_cited(given, removal),
        new=_new_leaf(loss) if mention.form == "tree" else loss.new_text,
        is_safe=loss.match == "exact" and bool(removal.commit),
        is_whole=is_whole,
        cause=f"{'moved' if removal.moved_to else 'deleted'} from {folder} on {removal.day}",
    )


def _new_leaf(loss: Loss) -> str:
    """A tree can be mended in place only where the name changed and the folder did not."""
    (folder, _), (new_folder, name) = map(posixpath.split, (loss.removal.path, loss.removal.moved_to or ""))
    is_leaf = name and folder == new_folder and "/" not in loss.mention.text.rstrip("/")
    return name + "/" * loss.mention.text.endswith("/") if is_leaf else ""


def _commit_cited(given: CheckInput, removal: Removal) -> tuple[Citation, ...]:
    if not removal.commit:
        return ()
    subject = mask(given.history.subject_of(removal.commit), given.index.known_credentials)
    return (Citation(f"commit {removal.commit}", (0, 0), quote_of(subject), removal.day),)


def _is_only_subject(entry: Entry, loss: Loss) -> bool:
    """Only an entry that is about nothing but the deleted file can go with it."""
    is_alone = entry.form in ("item", "row", "field") and entry.end <= entry.last
    return is_alone and len(analyse(entry.body).clauses) == 1 and entry.body.startswith(loss.mention.text)
