"""Scripts and targets that an entry says to run, and that no manifest defines."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from curator.checks._faults import Fault
from curator.checks._mentions import (
    folder_of,
    is_history,
    is_of_another_project,
    is_placeholder,
    is_unasserted,
)
from curator.checks._project.invocations import Invocation, find_invocations, is_own_command
from curator.checks._project.manifests import Change, Manifests, data_of, is_broken, joined, table
from curator.checks._project.targets import RUNNERS, Runner, Targets, targets_of
from curator.checks.check import CheckInput
from curator.errors import Problem
from curator.workspace.claims import Claim


def dead_commands(given: CheckInput) -> Iterator[Fault]:
    manifests = Manifests(given)
    project = _Project(manifests)
    missing, sound, consulted = [], defaultdict(set), set()
    for claim in given.claims:
        for call in find_invocations(claim.entry):
            if call.kind == "own" or not (paths := project.meant_by(call, folder_of(claim.entry))):
                continue
            consulted.update(paths)
            # A shallow clone has no other proof, so there the whole file counts.
            section = () if manifests.is_shallow else claim.entry.headings[:2]
            place = (claim.entry.file, section, paths[0])
            if project.may_run(call, paths):
                sound[place].add(call.name)
            elif not is_history(claim) and not is_unasserted(claim.entry, call.name_start, call.name):
                missing.append((claim, call, paths, place))
    given.problems.extend(
        Problem(path, "does not parse, so the commands that run from it were not checked")
        for path in sorted(consulted)
        if is_broken(path, manifests.text(path))
    )
    undefined = defaultdict(list)
    for claim, call, paths, place in missing:
        if project.is_elsewhere(call, claim):
            continue
        if fault := project.removed(claim, call, paths):
            yield fault
        elif fault := project.undefined(claim, call, paths[0]):
            undefined[place].append(fault)
    for place, faults in undefined.items():
        # Without a commit, only the sound commands beside them show that this project is meant.
        if len({fault.old for fault in faults}) <= len(sound[place]):
            yield from faults


class _Project:
    def __init__(self, manifests: Manifests) -> None:
        self._manifests = manifests
        self._targets = cache(partial(targets_of, manifests))
        self._data = cache(lambda path: data_of(path, manifests.text(path)))

    def meant_by(self, call: Invocation, folder: str) -> list[str]:
        """The manifests that the command may run from, likeliest first. None if that is not known."""
        files = RUNNERS[call.program].files
        if call.package:
            return [path for path in self._manifests.named(files) if self._is_package(path, call.package)]
        if call.folder is None:
            return self._manifests.above(folder, files)
        paths = (joined(base, call.folder, name) for base in dict.fromkeys((folder, "")) for name in files)
        return [path for path in paths if path in self._manifests.tracked.names]

    def may_run(self, call: Invocation, paths: list[str]) -> bool:
        """A manifest that does not parse proves nothing."""
        found = (self._targets(RUNNERS[call.program], path) for path in paths)
        return any(targets is None or targets.has(call.name) for targets in found)

    def is_elsewhere(self, call: Invocation, claim: Claim) -> bool:
        """Prose may have told the reader to go to another package first, and make can build a file."""
        runner, names = RUNNERS[call.program], self._manifests.tracked.names
        folder = joined(folder_of(claim.entry), call.folder or "")
        is_source = any(joined(folder, call.name + end) in names for end in (".c", ".cpp", ".sh"))
        if (call.program == "make" or call.kind == "either") and ("." in call.name or is_source):
            return True
        is_on_its_line = (
            "\n" not in claim.entry.text[claim.entry.text.rfind("cd ", 0, call.start) : call.start]
        )
        # Yarn finds a name with a colon in any package.
        is_placed = call.package or (call.folder is not None and is_on_its_line)
        if is_placed and not (call.program == "yarn" and ":" in call.name):
            return False
        found = (self._targets(runner, path) for path in self._manifests.named(runner.files))
        return any(targets and call.name in targets.bodies for targets in found)

    def removed(self, claim: Claim, call: Invocation, paths: list[str]) -> Fault | None:
        runner = RUNNERS[call.program]
        for path in paths:
            change = self._manifests.ending(path, call.name, partial(_defines, runner, path, call.name))
            today = self._targets(runner, path)
            if not change or not today:
                continue
            before = runner.read(path, change.before) or Targets()
            is_computed = not today.is_complete and call.name in self._manifests.text(path)
            if is_computed or (call.kind == "either" and self._is_program(call, paths, before)):
                return None
            new = _new_name(call.name, before, runner.read(path, change.after) or Targets(), today)
            return self._fault(claim, call, path, change, new, today.is_complete)
        return None

    def undefined(self, claim: Claim, call: Invocation, path: str) -> Fault | None:
        runner = RUNNERS[call.program]
        targets = self._targets(runner, path)
        is_sure = call.kind == "target" and targets and targets.is_complete and not is_placeholder(call.name)
        is_sure = is_sure and not is_of_another_project(claim.entry, call.start)
        if not is_sure or len(call.name) == 1 or call.name.isupper() or call.name.isdigit():
            return None
        message = f"{path} has no {runner.noun} `{call.name}`."
        evidence = self._manifests.cite(path, runner.listing, r"\S")
        return Fault(claim.entry, call.name_start, call.name, "medium", message, evidence)

    def _fault(
        self, claim: Claim, call: Invocation, path: str, change: Change, new: str, sure: bool
    ) -> Fault:
        runner = RUNNERS[call.program]
        what = f"renamed to `{new}` in" if new else "removed from"
        message = f"The {runner.noun} `{call.name}` was {what} {path} {change.when}."
        defining = [rf"(?<![\w:-]){re.escape(new)}(?:\"?\]|\"? *[:=]| .*:$)"] if new else []
        evidence = self._manifests.cite(path, *defining, runner.listing, r"\S", day=change.day)
        # `npm test` cannot become `npm check`, nor `pnpm release` become `pnpm publish`.
        if "run" not in claim.entry.text[call.start : call.name_start].split() and (
            call.program in ("npm", "mise") or is_own_command(call.program, new)
        ):
            new = new and f"run {new}"
        is_later = change.day is not None and claim.written > change.day and not claim.lineage.weak
        is_proved = sure and bool(change.commit) and not is_later
        return Fault(
            claim.entry,
            call.name_start,
            call.name,
            "high" if is_proved else "medium",
            message,
            evidence,
            new,
            is_safe=is_proved and bool(new),
        )

    def _is_package(self, path: str, package: str) -> bool:
        name, folder = str(self._data(path).get("name", "")), posixpath.dirname(path)
        return package in (name, name.rpartition("/")[2]) or joined(package) == folder

    def _is_program(self, call: Invocation, paths: list[str], before: Targets) -> bool:
        """`pnpm vitest` works without a script of that name, for as long as vitest is installed."""
        kinds = ("dependencies", "devDependencies")
        installed = {name for path in paths for kind in kinds for name in table(self._data(path), kind)}
        is_server = call.name == "start" and bool(self._manifests.named(["server.js"]))
        return is_server or call.name in installed or before.bodies[call.name].split()[:1] == [call.name]


def _defines(runner: Runner, path: str, name: str, text: str) -> bool:
    return name in (runner.read(path, text) or Targets()).bodies


def _new_name(old: str, before: Targets, after: Targets, today: Targets) -> str:
    """The one name that came, in the same commit, to do exactly the same."""
    body = before.bodies[old]
    same = [name for name, does in after.bodies.items() if does == body and name not in before.bodies]
    is_plain = len(same) == 1 and re.fullmatch(r"\w[\w:.-]*", same[0])
    return same[0] if body and is_plain and today.has(same[0]) else ""
