"""Symbols, settings and environment variables that the code no longer has."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from curator.checks._absent_symbols import absent_symbol_faults
from curator.checks._faults import Fault
from curator.checks._mentions import around, is_history, is_named_after, is_unasserted
from curator.checks._symbols import Symbol, find_symbols, spellings
from curator.checks.check import CheckInput
from curator.corvin.verdict import Confidence
from curator.errors import Problem
from curator.retrieval.passage import Citation, quote_of
from curator.text.credentials import mask
from curator.workspace.claims import Claim
from curator.workspace.code_search import names_in_code
from curator.workspace.git import GitFailedError, GitTooSlowError
from curator.workspace.history.dropped_names import Replaced

_DECLARES = (
    r"\b(?:def|fn|func|function|fun|sub|class|struct|enum|trait|interface|type|module|const|let|var|val"
    r"|static|define|export|readonly)\s+(?:\([^()]*\)\s*|self\.|mut\s+|\*\s*)?{0}\b"
    r"|^\s*(?:[a-z]+\s+){{0,3}}[\"']?{0}[\"']?\s*(?:\??:(?!:)|:?=(?!=)|\(.*\{{\s*$)"
)
_COMMENT = re.compile(r"\s*(?:#(?!define)|//|/?\*|--|<!--)")
_TEST = re.compile(r"(?i)(?:^|[/._-])(?:tests?|specs?|fixtures?|examples?|vendor|node_modules)[/._-]")
# The keys of these files are another program's.
_FOREIGN_SETTINGS = re.compile(
    r"(?i)(?:^|/)(?:\.github/.*|[^/]*compose[^/]*|(?:examples?|fixtures?)/.*)\.ya?ml$"
)
_WORD = re.compile(r"\w+")
_COMMON_VALUE = re.compile(r"\b(?:\d{1,2}|true|false|null|nil|none)\b", re.IGNORECASE)
_LONGEST_LINE = 400


class _Drop(NamedTuple):
    """How the code lost a name."""

    version: Replaced
    line: int
    text: str
    is_own: bool
    """The code declared it, and did not only use a library's."""
    new_name: str


def symbol_faults(given: CheckInput) -> Iterator[Fault]:
    named = [(claim, symbol) for claim in given.claims for symbol in find_symbols(claim.entry)]
    if not named or not given.tracked.names:
        return
    names = {symbol.name for _, symbol in named}
    try:
        lost = _lost(given, names)
        dead = [(c, s) for c, s in named if s.name in lost and not is_unasserted(c.entry, s.start, s.name)]
        holders = given.history.last_holders({symbol.name for _, symbol in dead}, given.tracked)
    except GitFailedError as error:
        why = "took too long" if isinstance(error, GitTooSlowError) else "could not read it"
        given.problems.append(Problem(".git", f"was not searched for symbols and settings: git {why}"))
        return
    quotable = given.tracked.quotable({version.path for found in holders.values() for version in found})
    drops = {
        name: _drop(given, name, [version for version in found if version.path in quotable])
        for name, found in holders.items()
    }
    untraced = [(claim, symbol) for claim, symbol in dead if not holders[symbol.name]]
    yield from absent_symbol_faults(given, named, lost, untraced)
    for claim, symbol in dead:
        if (drop := drops[symbol.name]) and drop.new_name not in _WORD.findall(
            around(claim.entry, symbol.start)
        ):
            yield _fault(given, claim, symbol, drop)


def _lost(given: CheckInput, names: set[str]) -> set[str]:
    spelled = {name: spellings(name) for name in names}
    present = names_in_code(given.tracked, set().union(*spelled.values()))
    present |= {path.rpartition("/")[2].partition(".")[0] for path in given.tracked.names}
    return {name for name in names if present.isdisjoint(spelled[name])}


def _drop(given: CheckInput, name: str, versions: list[Replaced]) -> _Drop | None:
    word, declares = re.compile(rf"\b{name}\b"), re.compile(_DECLARES.format(name))
    found = []
    for version in versions:
        before, after = given.history.text_of(version.blob), given.history.text_of(version.successor)
        if word.search(after):
            # No commit took it out: the change is not committed, or the file is not checked out.
            return None
        lines = {
            number: line.strip()
            for number, line in enumerate(mask(before, given.index.known_credentials).split("\n"), 1)
            if name in line and len(line) <= _LONGEST_LINE and word.search(line)
        }
        new_name = _new_name(name, list(lines.values()), before, after)
        for number, line in lines.items():
            is_declared = not _COMMENT.match(line) and (name.isupper() or bool(declares.search(line)))
            is_own = is_declared and not _FOREIGN_SETTINGS.search(version.path)
            found.append(_Drop(version, number, line, is_own, new_name))
    best = max(
        found, key=lambda d: (d.is_own, not _TEST.search(d.version.path), bool(d.new_name)), default=None
    )
    if best and best.new_name and best.new_name not in _WORD.findall(given.tracked.text(best.version.path)):
        return best._replace(new_name="")
    return best


def _new_name(name: str, lines: list[str], before: str, after: str) -> str:
    """The one new word that stands where the name stood, in lines that are otherwise the same."""
    old_words, added = set(_WORD.findall(before)), {line.strip() for line in after.split("\n")}
    successors: set[str] = set()
    for line in lines:
        parts = re.split(rf"\b{name}\b", line)
        # `NAME,` or `const NAME = 1` would fit any neighbour.
        if len(_WORD.findall(_COMMON_VALUE.sub("", "".join(parts)))) >= 2:
            same = re.compile(r"(\w+)".join(map(re.escape, parts)))
            successors.update(match[1] for match in map(same.fullmatch, added) if match)
    successors -= old_words
    return successors.pop() if len(successors) == 1 else ""


def _fault(given: CheckInput, claim: Claim, symbol: Symbol, drop: _Drop) -> Fault:
    version, day = drop.version, date.fromisoformat(drop.version.day)
    what = f"was renamed to {drop.new_name} in" if drop.new_name else "was removed from"
    message = f"{symbol.name} {what} {version.path} on {day} (commit {version.commit})."
    cited = Citation(f"{version.commit}~:{version.path}", (drop.line, drop.line), quote_of(drop.text), day)
    confidence = _confidence(claim, symbol, drop, day)
    return Fault(claim.entry, symbol.start, symbol.name, confidence, message, (cited,), drop.new_name)


def _confidence(claim: Claim, symbol: Symbol, drop: _Drop, day: date) -> Confidence:
    # Whoever named it after it had left probably knew that.
    is_later = is_named_after(claim, symbol.name, day)
    if is_history(claim) or not drop.is_own or (is_later and not symbol.owner):
        return "low"
    return "high" if symbol.is_code and drop.new_name and not is_later else "medium"
