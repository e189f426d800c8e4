"""Entries that still use the package manager which a project has left."""

import posixpath
import re
from collections.abc import Iterator

from curator.checks._faults import Fault
from curator.checks._mentions import folder_of, is_counterexample, is_unasserted, sentence_around
from curator.checks._project.invocations import PACKAGE_MANAGERS, Invocation, find_invocations
from curator.checks._project.manifests import Change, Manifests, data_of, joined
from curator.workspace.claims import Claim
from curator.workspace.history import History

_LOCKFILES = {
    "npm": ("package-lock.json", "npm-shrinkwrap.json"),
    "pnpm": ("pnpm-lock.yaml",),
    "yarn": ("yarn.lock",),
    "bun": ("bun.lock", "bun.lockb"),
}
_STATED = re.compile(
    r"(?:\buses?|\busing|package manager(?: is)?)[ :*`|]+(npm|pnpm|yarn|bun)\b(?![@/-]|[ `]*v?\d| run\b)",
    re.IGNORECASE,
)
_WARNED_OF = re.compile(r"[^,:]{0,30}?\b(?:breaks?|fails?|corrupts?|(?:won't|\w+ not|doesn't) work)\b(?!`)")
_INSTALLS = ("install", "i", "ci")


def left_managers(claim: Claim, manifests: Manifests, history: History) -> Iterator[Fault]:
    entry = claim.entry
    calls = {call.start: call for call in find_invocations(entry) if _is_for_the_project(call)}
    stated = {match.start(1): match[1] for match in _STATED.finditer(entry.text)}
    for start, written in (stated | {start: call.program for start, call in calls.items()}).items():
        old, call = written.lower(), calls.get(start)
        folder = joined(folder_of(entry), call.folder or "") if call else folder_of(entry)
        if call and call.folder and joined(folder, "package.json") not in manifests.tracked.names:
            continue
        new, proof = _manager_of(manifests, folder)
        if not new or new == old or manifests.named(_LOCKFILES[old]):
            continue
        # An entry that names both offers a choice, or tells them apart.
        if re.search(rf"\b{new}\b", entry.text, re.IGNORECASE) or is_unasserted(entry, start, written):
            continue
        before, after = sentence_around(entry, start)
        is_warning = not re.search(r"\w", before) and entry.form != "code" and _WARNED_OF.match(after)
        if is_warning or is_counterexample(entry, start):
            continue
        change = _leaving(manifests, history, posixpath.dirname(proof), old)
        is_later = change and change.day and claim.written > change.day and not claim.lineage.weak
        if change and not is_later:
            message = f"The project went from {old} to {new} {change.when}."
        # Any of them can run a script, but installing with the wrong one ignores the lockfile.
        elif call and call.name in _INSTALLS and claim.role == "instructions":
            message = f"The project uses {new}, not {old}, as {proof} shows."
        else:
            continue
        evidence = manifests.cite(proof, '"packageManager"', r"\w", day=change.day if change else None)
        is_sure = change and not is_later and (not call or call.name in _INSTALLS or old != "npm")
        words = _reworded(entry.text, call, new) if call else new
        yield Fault(entry, start, written, "high" if is_sure else "medium", message, evidence, words)


def _is_for_the_project(call: Invocation) -> bool:
    """`npm install NAME` and `npm publish` are also for a project's users, and for its releases."""
    is_install = call.name in _INSTALLS and all(word.startswith("-") for word in call.arguments)
    is_bun_runtime = call.program == "bun" and "." in call.name
    return call.program in PACKAGE_MANAGERS and (is_install or call.kind != "own") and not is_bun_runtime


def _manager_of(manifests: Manifests, folder: str) -> tuple[str, str]:
    """Its name, and the file that shows it."""
    for path in manifests.above(folder, ["package.json"]):
        if name := _declared(manifests.text(path)):
            return name, path
        beside = ((name, joined(posixpath.dirname(path), f)) for name, fs in _LOCKFILES.items() for f in fs)
        if locks := {name: lock for name, lock in beside if lock in manifests.tracked.names}:
            return locks.popitem() if len(locks) == 1 else ("", "")
    return "", ""


def _declared(text: str) -> str:
    name = str(data_of("package.json", text).get("packageManager")).partition("@")[0]
    return name if name in PACKAGE_MANAGERS else ""


def _leaving(manifests: Manifests, history: History, folder: str, old: str) -> Change | None:
    for lockfile in _LOCKFILES[old]:
        if removal := history.removal_of(joined(folder, lockfile)):
            return Change(removal.commit, removal.day, "", "")
    return manifests.ending(joined(folder, "package.json"), f"{old}@", lambda text: _declared(text) == old)


def _reworded(text: str, call: Invocation, new: str) -> str:
    """Empty where flags or subcommands differ between the two."""
    between = text[call.start : call.name_start].split()[1:]
    has_flags = re.match(r" +-", text[call.name_start + len(call.name) :])
    if has_flags or between not in ([], ["run"]) or call.name in ("i", "ci"):
        return ""
    if between or call.name == "install":
        return new
    return f"{new} run" if new in ("npm", "bun") else new
