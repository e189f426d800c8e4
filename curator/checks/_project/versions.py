"""Versions that an entry states, and that the project's manifests rule out."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from curator.checks._faults import Fault
from curator.checks._mentions import folder_of, is_unasserted, sentence_around
from curator.checks._project.manifests import Manifests
from curator.checks._project.pins import PIN_FILES, Numbers, Pin, key_of, numbers_of, pins_of, ranges
from curator.corvin.verdict import Confidence
from curator.workspace.claims import Claim

_STATEMENT = re.compile(
    r"(?<![\w@/.-])(?P<name>@?[A-Za-z][\w./-]{0,60}+(?<![./-])(?: [A-Za-z]{2,20}(?:\.js)?)??)"
    r"(?P<gap>[ *`:|(]{0,8}(?:version[ *`:|]{1,6})?(?:[ @(`]|(?=[>≥=^~]))(?P<sign>>=|≥|==|\^|~>?)? ?v?)"
    r"(?P<version>\d{1,3}(?:\.\d{1,4}){0,2})(?:\.[x*])?(?![\w%]|\.\w)"
    r"(?P<plus>\+|[*`]* (?:or|and) (?:later|newer|higher|above|up))?"
)
# What else follows makes it a count ("next 3 steps"), or a remark on that release ("React 18 batches").
_ENDS = re.compile(
    r"[*`]*(?:[ \t]*(?:$|[,;()|+&#—–·]|[.:](?!\S)|[-/] (?!\d))"
    r"| (?:with|and|for|via|on|in|as|is required|required|LTS|app|application|project|monorepo)\b)",
    re.MULTILINE | re.IGNORECASE,
)
_ONE_OF_SEVERAL = re.compile(r"[*`]* ?(?:[,/–-]|or|and|to|through) ?v?\d")
_ABOUT_A_RELEASE = re.compile(
    r"\b(?:since|from|in|until|before|after|than|like|unlike|of|to|under|below|for|with|on)[ *`]+$",
    re.IGNORECASE,
)
_BUILT_ON = re.compile(r"\b(?:buil[td]|written|runs?|based|made|pinned) \w+[ *`]+$", re.IGNORECASE)
_AT_LEAST = re.compile(r"\b(?:at least|min(?:imum)?|msrv|requires?|needs?)\b[^.;\n]{0,20}$", re.IGNORECASE)
# What a system or a service comes with is not the project's choice.
_OF_ANOTHER = re.compile(
    r"\b(?:ships?|bundles?|provides?|comes with|defaults to)[ *`]+$"
    r"|\w [A-Z]\w+(?: \w+){0,2} (?:is|has|uses|runs)(?: still| only)?[ *`]+$"
)
_TOOLS = frozenset({"node", "python", "ruby", "rust", "go", "bun", "pnpm", "yarn", "npm", "deno"})
_LATEST = 9999
_MAJORS_AHEAD = 2


class _Statement(NamedTuple):
    name: str
    version: str
    start: int
    is_minimum: bool


class Versions:
    def __init__(self, manifests: Manifests) -> None:
        self._manifests = manifests
        self._pins = cache(lambda path: pins_of(path, manifests.text(path)))

    def contradicted(self, claim: Claim) -> Iterator[Fault]:
        entry = claim.entry
        for match in _STATEMENT.finditer(entry.text):
            if not _ENDS.match(entry.text, match.end()) or _ONE_OF_SEVERAL.match(entry.text, match.end()):
                continue
            near = self._manifests.above(folder_of(entry), PIN_FILES)
            names = (match["name"], match["name"].rpartition(" ")[2])
            name = next((name for name in names if self._found(near, name)), "")
            start = match.end("name") - len(name)
            before = entry.text[max(0, start - 40) : start]
            if not name or (_ABOUT_A_RELEASE.search(before) and not _BUILT_ON.search(before)):
                continue
            is_minimum = bool(match["plus"] or match["sign"] in (">=", "≥") or _AT_LEAST.search(before))
            said = _Statement(name, match["version"], match.start("version"), is_minimum)
            if not _holds(said, [pin for _, pin in self._found(near, name)]) and not is_unasserted(
                entry, start, name
            ):
                yield from self._fault(claim, said, near)

    def _found(self, paths: list[str], name: str) -> list[tuple[str, Pin]]:
        return [(path, pin) for path in paths for pin in ranges(self._pins(path), name)]

    def _fault(self, claim: Claim, said: _Statement, near: list[str]) -> Iterator[Fault]:
        others = self._found(
            [path for path in self._manifests.named(PIN_FILES) if path not in near], said.name
        )
        # The entry may describe another package of the repository.
        if any(_agrees(said, pin) for pin in {pin for _, pin in others}):
            return
        against = [(path, pin) for path, pin in self._found(near, said.name) if not _holds(said, [pin])]
        changes = (
            (at, pin, self._manifests.ending(at, said.version, partial(_held, said, at)))
            for at, pin in against
        )
        path, pin, change = next((each for each in changes if each[2]), (*against[0], None))
        is_later = change and change.day and claim.written > change.day and not claim.lineage.weak
        if (not change or is_later) and not _is_plainly_a_version(claim, said, pin):
            return
        since = f"; that changed {change.when}" if change else ""
        message = f"{path} has {pin.name} {pin.wanted}, not {said.version}{'+' * said.is_minimum}{since}."
        name, number = re.escape(pin.name), re.escape(".".join(map(str, pin.numbers[0])))
        day = change.day if change else None
        evidence = self._manifests.cite(path, rf"(?i)\b{name}\b.*{number}", number, day=day)
        new = _new_version(said, [each for _, each in against])
        # Only a line that says it repeats the manifest, and did so to the letter, must follow it.
        is_copy = posixpath.basename(path) in claim.entry.text and said.version in (
            change.before if change else ""
        )
        is_proved = bool(change and change.commit and not is_later)
        is_safe = is_proved and is_copy and new == pin.wanted and claim.entry.text.count(said.version) == 1
        confidence: Confidence = "high" if is_proved else "medium"
        yield Fault(claim.entry, said.start, said.version, confidence, message, evidence, new, is_safe)


def _held(said: _Statement, path: str, text: str) -> bool:
    return any(_agrees(said, pin) for pin in ranges(pins_of(path, text), said.name))


def _is_plainly_a_version(claim: Claim, said: _Statement, pin: Pin) -> bool:
    """Without a commit to show that it once held, only a project's own instructions count."""
    is_named = key_of(said.name) in _TOOLS - {"go"} or "." in said.version + said.name
    is_title = said.name[0].isupper() and key_of(said.name) not in ("go", "next")
    # A number far above any release is a score or a count.
    is_release = numbers_of(said.version)[0] <= max(pin.numbers)[0] + _MAJORS_AHEAD
    is_prose = claim.role == "instructions" and claim.entry.form != "code"
    lead = sentence_around(claim.entry, claim.entry.text.rfind(said.name, 0, said.start))[0]
    return is_prose and is_release and (is_named or is_title) and not _OF_ANOTHER.search(lead)


def _holds(said: _Statement, pins: list[Pin]) -> bool:
    stated = numbers_of(said.version)
    used, floors = [pin for pin in pins if not pin.is_floor], [pin for pin in pins if pin.is_floor]
    if any(_agrees(said, pin) for pin in pins):
        return True
    if not said.is_minimum:
        return any(_overlaps(stated, pin) for pin in used or floors)
    # "18+" is wrong if 18 is refused, or if what is used is older. Asking for more than the floor is not.
    is_refused = floors and all(stated < min(pin.numbers)[: len(stated)] for pin in floors)
    is_too_new = used and not any(_overlaps(stated, pin) or max(pin.numbers) > stated for pin in used)
    return not is_refused and not is_too_new


def _agrees(said: _Statement, pin: Pin) -> bool:
    """It repeats the pin's own number, or is within what is used."""
    stated = numbers_of(said.version)
    is_lowest = min(pin.numbers)[: len(stated)] == stated
    return (is_lowest or not pin.is_floor) and _overlaps(stated, pin)


def _overlaps(stated: Numbers, pin: Pin) -> bool:
    """Whether the pin allows any release that starts with these numbers. If so, it allows one at an edge."""
    edges = [stated, (*stated, _LATEST, _LATEST)[:3], *pin.numbers]
    return any(pin.allows(edge) for edge in edges if edge[: len(stated)] == stated)


def _new_version(said: _Statement, pins: list[Pin]) -> str:
    """As exact as the entry was. Empty where the manifests leave a choice."""
    length = len(numbers_of(said.version))
    lowest = {min(pin.numbers)[:length] for pin in pins}
    is_allowed = all(_overlaps(numbers, pin) for numbers in lowest for pin in pins)
    return ".".join(map(str, lowest.pop())) if len(lowest) == 1 and is_allowed else ""
